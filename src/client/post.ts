import { attempt } from "es-toolkit/util";
import { fetchFailure } from "../errors/connection-failures.js";
import type { Endpoint } from "./endpoint.js";
import { CODE_BY_STATUS, droppedToken, foreignReply } from "./proxy-replies.js";
import { onAbort } from "./retry.js";
import { fromReply, type ReplyError, SkillwireError } from "./skillwire-error.js";

/** One try at posting JSON. Resolves to the reply's field of that name. */
export async function post(endpoint: Endpoint, body: string, field: string, closed: AbortSignal): Promise<unknown> {
  const { response, text } = await exchange(endpoint, body, closed);
  const { status } = response;
  const dropped = droppedToken(endpoint.url, status, text);
  if (dropped) throw dropped;
  const [, reply] = attempt((): Record<string, unknown> | null => JSON.parse(text));
  const [error] = Array.isArray(reply?.errors) ? (reply.errors as ReplyError[]) : [];
  if (error) throw fromReply(error);
  if (reply?.jsonrpc && reply.error) {
    throw new SkillwireError(CODE_BY_STATUS[status] ?? "INVALID_INPUT", (reply.error as ReplyError).message);
  }
  if (reply?.[field]) return reply[field];
  throw foreignReply(endpoint.url, response);
}

async function exchange({ url, token, headers, timeoutMs }: Endpoint, body: string, closed: AbortSignal) {
  const authorization = `Bearer ${token()}`;
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(new Error(`no reply in ${timeoutMs / 1000} s`)), timeoutMs);
  const stopListening = onAbort(closed, () => stop.abort());
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization, "content-type": "application/json", ...headers },
      body,
      redirect: "manual",
      signal: stop.signal,
    });
    return { response, text: await response.text() };
  } catch (error) {
    closed.throwIfAborted();
    throw networkError(url, error as Error);
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}

/** Browsers do not say which failure it was, so there a request may always have been sent. */
function networkError({ origin }: URL, error: Error): SkillwireError {
  const { reason, advice, neverSent } = fetchFailure(error);
  return neverSent
    ? new SkillwireError("UNREACHABLE", `Cannot reach ${origin}: ${reason}. ${advice}`, { cause: error })
    : new SkillwireError("CONNECTION_LOST", `The connection to ${origin} failed: ${reason}. ${advice}`, {
        cause: error,
      });
}
