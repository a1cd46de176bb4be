import type { ServerResponse } from "node:http";
import { publicError } from "../graphql/errors.js";
import { httpOf } from "./status.js";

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
