import { hash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { once } from "es-toolkit/function";
import { graphiqlOptions, renderGraphiQL } from "./graphiql.js";
import { dropIfUnread } from "./unread.js";

/** Anyone may ask for these megabytes, so they are made once and every reply shares them. */
const page = once(async () => {
  const plain = Buffer.from(await renderGraphiQL(graphiqlOptions));
  return { plain, zipped: await promisify(gzip)(plain), etag: `W/"${hash("sha256", plain)}"` };
});

export function wantsGraphiQL({ method, headers }: IncomingMessage): boolean {
  return method === "GET" && Boolean(headers.accept?.includes("text/html"));
}

export async function serveGraphiQL({ headers }: IncomingMessage, response: ServerResponse): Promise<void> {
  const { plain, zipped, etag } = await page();
  const caching = { etag, "cache-control": "no-cache", vary: "accept, accept-encoding" };
  if (headers["if-none-match"] === etag) return void response.writeHead(304, caching).end();
  const body = /\bgzip\b(?!;\s*q=0(?![.\d]*[1-9]))/.test(headers["accept-encoding"] ?? "") ? zipped : plain;
  if (body === zipped) response.setHeader("content-encoding", "gzip");
  dropIfUnread(response);
  response.writeHead(200, { ...caching, "content-type": "text/html; charset=utf-8", "content-length": body.length });
  response.end(body);
}
