import type { IncomingMessage, Server } from "node:http";

/**
 * Takes the base path off each request that has it, before anything else reads the address. One without it is served
 * too: a proxy may have taken it off already, and health checks and local commands never send it.
 */
export function acceptBasePath(server: Server, basePath: string): void {
  if (!basePath) return;
  const strip = (request: IncomingMessage) => {
    if (!request.url?.startsWith(basePath)) return;
    const rest = request.url.slice(basePath.length);
    if (/^($|[/?])/.test(rest)) request.url = rest.replace(/^\/?/, "/");
  };
  server.prependListener("request", strip).prependListener("upgrade", strip);
}
