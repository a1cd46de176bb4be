import type { ServerResponse } from "node:http";
import type { GraphQLFormattedError } from "graphql";
import { publicError } from "../graphql/errors.js";

interface Http {
  status: number;
  headers?: Record<string, string>;
}

const byCode = new Map<unknown, Http>([
  ["UNAUTHENTICATED", { status: 401, headers: { "www-authenticate": "Bearer" } }],
  ["METHOD_NOT_ALLOWED", { status: 405, headers: { allow: "POST" } }],
  ["NOT_ACCEPTABLE", { status: 406 }],
  ["INTERNAL_SERVER_ERROR", { status: 500 }],
  ["UNAVAILABLE", { status: 503, headers: { "retry-after": "1" } }],
]);

/** The HTTP side of an error that stopped a whole request. */
export function httpOf({ extensions }: GraphQLFormattedError, otherwise: number): Http {
  const wait = extensions?.retryAfterSeconds;
  return (
    byCode.get(extensions?.code) ??
    (wait ? { status: 429, headers: { "retry-after": `${wait}` } } : { status: otherwise })
  );
}

/** For an error met while a request was being admitted and read, where a limit with no time to wait is one on its size. */
export function httpOfUnread(error: GraphQLFormattedError): Http {
  return httpOf(error, error.extensions?.code === "LIMIT_EXCEEDED" ? 413 : 400);
}

export function sendText(
  response: ServerResponse,
  status: number,
  text: string,
  headers?: Record<string, string>,
): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store", ...headers });
  response.end(`${text}\n`);
}

export function sendError(response: ServerResponse, error: unknown): void {
  const formatted = publicError(error);
  const { status, headers } = httpOf(formatted, formatted.extensions?.code === "FORBIDDEN" ? 403 : 400);
  sendText(response, status, formatted.message, headers);
}
