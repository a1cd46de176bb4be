import { cacheExchange } from "@urql/exchange-graphcache";
import { Client as Cache, subscriptionExchange } from "urql";
import type { Client } from "../../client/create-client.js";

/** Anything without an id, such as a page or a warning, is kept inside its parent. */
const keys = new Proxy({}, { get: () => (data: { id?: string }) => data.id ?? null });

/** The reads that the server has yet to answer. */
const reading = new Set<{ key: number }>();

/** urql's own `stale` cannot say this: it stays set when the cache drops a read to avoid a loop between two queries. */
export function isBeingRead(operationKey: number | undefined): boolean {
  return [...reading].some(({ key }) => key === operationKey);
}

/** A normalised cache over the client library, which brings its retries and its errors with it. */
export function createCache(client: Client): Cache {
  const overClient = subscriptionExchange({
    enableAllOperations: true,
    forwardSubscription: ({ query = "", variables }, { key }) => ({
      subscribe(sink) {
        const read = { key };
        reading.add(read);
        const reply = client.request<Record<string, unknown>>(query, variables).finally(() => reading.delete(read));
        reply.then(
          (data) => {
            sink.next({ data });
            sink.complete();
          },
          (error) => sink.error(error),
        );
        return { unsubscribe() {} };
      },
    }),
  });
  return new Cache({
    url: "/graphql",
    exchanges: [cacheExchange({ keys }), overClient],
    requestPolicy: "cache-and-network",
  });
}
