import type { ServerResponse } from "node:http";
import { finished } from "node:stream";
import type { Caller } from "../../access/caller.js";
import { ServiceError } from "../../errors/service-error.js";
import { connectionQuota } from "../admission/quotas.js";

/** Counts an event stream against its caller's connections until the response is over. Throws if there is no room. */
export function holdStream(caller: Caller, response: ServerResponse): void {
  // Node never tells a reply that is waiting behind another that its connection has closed.
  if (!response.socket)
    throw new ServiceError("INVALID_INPUT", "An event stream cannot be pipelined behind a request.");
  finished(response, connectionQuota.take(caller));
}
