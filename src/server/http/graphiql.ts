import { hash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { once } from "es-toolkit/function";
import type { GraphiQLOptions } from "graphql-yoga";
import { dropIfUnread } from "./unread.js";

const graphiqlOptions: GraphiQLOptions = {
  title: "Skillwire",
  credentials: "omit",
  // A pasted token would otherwise stay in the browser after signing out.
  shouldPersistHeaders: false,
  defaultEditorToolsVisibility: "headers",
  defaultQuery: `# Sign in to the dashboard, and
# reload this page. Or put this in Headers,
# below, and press Re-fetch, on the left:
# {"Authorization": "Bearer YOUR_TOKEN"}
{
  skills {
    nodes {
      id
      description
    }
  }
}
`,
};

/** Sends the dashboard's token, to this server only, unless the Headers pane gives another. */
const SHARE_SIGN_IN = `<script>
  const plainFetch = fetch;
  globalThis.fetch = (resource, options) => {
    const request = new Request(resource, options);
    const token = localStorage.getItem("skillwire.token" + location.pathname.slice(0, -"/graphql".length));
    if (token && new URL(request.url).origin === location.origin && !request.headers.has("authorization")) {
      request.headers.set("authorization", "Bearer " + token);
    }
    return plainFetch(request);
  };
</script>`;

/** Anyone may ask for these megabytes, so they are made once and every reply shares them. */
const page = once(async () => {
  // The page carries all its own scripts, so it is loaded only if someone opens it.
  const { renderGraphiQL } = await import("@graphql-yoga/render-graphiql");
  const plain = Buffer.from(renderGraphiQL(graphiqlOptions).replace("<head>", `<head>${SHARE_SIGN_IN}`));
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
