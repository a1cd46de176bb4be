import { type ClientOptions, type Endpoint, endpointOf } from "./endpoint.js";
import { post } from "./post.js";
import { makeRepeatable } from "./repeatable.js";
import { withRetries } from "./retry.js";
import { hasCode, isTransient, SkillwireError } from "./skillwire-error.js";
import { type SubscribeOptions, Subscriptions } from "./subscriptions.js";
import type { TypedDocument } from "./typed-document.js";

type AnyVariables = Record<string, unknown>;

/** Runs any operation. The named methods are built on it. */
export interface Transport {
  /** Resolves to the reply's data, or throws a SkillwireError. Repeats the request only where that is safe. */
  request<Data = unknown, Variables extends AnyVariables = AnyVariables>(
    document: TypedDocument<Data, Variables>,
    variables?: NoInfer<Variables>,
  ): Promise<Data>;
  /** Starts at the first `next()`, and reconnects through any outage. A function for `variables` is read again each time. */
  subscribe<Data = unknown, Variables extends AnyVariables = AnyVariables>(
    document: TypedDocument<Data, Variables>,
    variables?: NoInfer<Variables | (() => Variables)>,
    options?: SubscribeOptions,
  ): AsyncIterableIterator<Data>;
  /** Ends every subscription, and fails requests in flight with CLOSED. */
  close(): void;
}

export function createTransport(options: ClientOptions): Transport {
  const endpoint = endpointOf(options);
  const closing = new AbortController();
  const subscriptions = new Subscriptions(endpoint, closing.signal);
  return {
    async request<Data>(query: string, given: AnyVariables = {}) {
      const { variables, repeatable } = makeRepeatable(query, given);
      return (await send(endpoint, { query, variables }, "data", repeatable, closing.signal)) as Data;
    },
    subscribe<Data>(query: string, variables: AnyVariables | (() => AnyVariables) = {}, options = {}) {
      const current = typeof variables === "function" ? variables : () => variables;
      return subscriptions.open(query, current, options) as AsyncIterableIterator<Data>;
    },
    close: () => closing.abort(new SkillwireError("CLOSED", "The client has been closed.")),
  };
}

/** A message that is not repeatable is sent again only if it never left. */
export function send(endpoint: Endpoint, message: object, field: string, repeatable: boolean, signal: AbortSignal) {
  const body = JSON.stringify(message);
  return withRetries(() => post(endpoint, body, field, signal), {
    mayRetry: (error): error is SkillwireError => (repeatable ? isTransient(error) : hasCode(error, "UNREACHABLE")),
    forMs: endpoint.retryForMs,
    signal,
  });
}
