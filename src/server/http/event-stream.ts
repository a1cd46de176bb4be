import type { ServerResponse } from "node:http";
import { finished } from "node:stream";
import { tokenRefused } from "../../access/authenticate.js";
import type { Caller } from "../../access/caller.js";
import { watchSession } from "../../access/sessions.js";
import { ServiceError } from "../../errors/service-error.js";
import { connectionQuota } from "../admission/quotas.js";
import { drained } from "../backpressure.js";
import { publicErrors } from "../graphql/errors.js";
import type { Subscription } from "../graphql/subscription.js";

const KEEP_ALIVE_MS = 12_000;
const HEADERS = { "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" };
const COMMENT = ":\n\n";

/** An event names no subscriber, so all who share a reply share its event too. */
const events = new WeakMap<Buffer, Buffer>();

function eventOf(json: Buffer): Buffer {
  if (!events.has(json))
    events.set(json, Buffer.concat([Buffer.from("event: next\ndata: "), json, Buffer.from("\n\n")]));
  return events.get(json) as Buffer;
}

/** Sends a subscription as GraphQL over server-sent events, in the protocol's "distinct connections" mode. */
export async function streamEvents(
  subscription: Subscription,
  caller: Caller,
  response: ServerResponse,
): Promise<void> {
  const send = (json: Buffer) => response.write(eventOf(json));
  const fail = (error: unknown) => send(Buffer.from(JSON.stringify({ errors: publicErrors(error) })));

  startEventStream(response);
  const stopWatching = watchSession({
    caller,
    end(reason) {
      subscription.end();
      // Clients take "complete" as final, and a dropped connection as a reason to reconnect.
      if (reason === "restart") response.destroy();
      else fail(tokenRefused());
    },
  });
  if (response.closed) subscription.end();
  else response.once("close", () => subscription.end());

  await subscription.pipeTo({ send, drained: () => drained(response) }).catch(fail);
  stopWatching();
  response.end("event: complete\ndata:\n\n");
}

/** Counts an event stream against its caller's connections until the response is over. Throws if there is no room. */
export function holdStream(caller: Caller, response: ServerResponse): void {
  // Node never tells a reply that is waiting behind another that its connection has closed.
  if (!response.socket)
    throw new ServiceError("INVALID_INPUT", "An event stream cannot be pipelined behind a request.");
  finished(response, connectionQuota.take(caller));
}

/** Answers with server-sent events, and keeps proxies from closing the stream while it is quiet. */
export function startEventStream(response: ServerResponse): void {
  if (response.closed) return;
  // The first comment pushes the headers out, so the client knows that it is subscribed.
  response.writeHead(200, HEADERS).write(COMMENT);
  const keepAlive = setInterval(() => {
    if (!response.writableEnded && !response.writableNeedDrain) response.write(COMMENT);
  }, KEEP_ALIVE_MS);
  response.once("close", () => clearInterval(keepAlive));
}
