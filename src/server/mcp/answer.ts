import type { IncomingMessage, ServerResponse } from "node:http";
import {
  classifyInboundRequest,
  createMcpHandler,
  type JSONRPCRequest,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { refuse } from "../../errors/refusal.js";
import { callTool, findTool } from "../../mcp/call-tool.js";
import type { Connection } from "../../mcp/connection.js";
import { sdkServer, serverInfo } from "../../mcp/sdk-server.js";
import { describeSize, KiB, MiB } from "../../util/sizes.js";
import { releaseBody } from "../http/read-body.js";
import { dropIfUnread } from "../http/unread.js";
import { changesBus } from "./notifications.js";

/** Any of them may be answered with the largest file, and together they must fit in one reply. */
const LARGEST_BATCH = 5;
const LONGEST_LISTEN = 64 * KiB;
const MODERN_REVISION = "2026-07-28";
const MODERN_RESULT = { resultType: "complete", _meta: { [SERVER_INFO_META_KEY]: serverInfo } };

/** Answers a POST. The SDK says which era of the protocol it speaks. */
export async function answer(
  connection: Connection,
  request: IncomingMessage,
  body: unknown,
  response: ServerResponse,
): Promise<void> {
  if (Array.isArray(body) && body.length > LARGEST_BATCH) {
    refuse("LIMIT_EXCEEDED", `A batch may hold ${LARGEST_BATCH} messages at most. Send them one by one.`);
  }
  const header = (name: string) => request.headers[name]?.toString();
  const [revision, methodHeader, nameHeader] = ["mcp-protocol-version", "mcp-method", "mcp-name"].map(header);
  const route = classifyInboundRequest({
    httpMethod: "POST",
    protocolVersionHeader: revision,
    mcpMethodHeader: methodHeader,
    body,
  });

  // An SDK server and its web streams cost many times what a tool does, so a call that is in good order skips them.
  const { id, method, params } = (body ?? {}) as Partial<JSONRPCRequest>;
  const tool = method === "tools/call" && id !== undefined ? findTool(params?.name) : undefined;
  const isInOrder =
    route.kind === "modern"
      ? revision === MODERN_REVISION && methodHeader === method && nameHeader === tool?.name
      : route.kind === "legacy" && (revision === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(revision));
  if (tool && isInOrder) {
    const result = await callTool(connection, tool.name, params?.arguments);
    return sendJson(response, 200, {
      jsonrpc: "2.0",
      id,
      result: route.kind === "modern" ? { ...result, ...MODERN_RESULT } : result,
    });
  }

  // A stream keeps its request for as long as it is open.
  if (method === "subscriptions/listen" && JSON.stringify(body).length > LONGEST_LISTEN) {
    refuse("LIMIT_EXCEEDED", `A request to listen is over its limit of ${describeSize(LONGEST_LISTEN)}.`);
  }
  const bus = method === "subscriptions/listen" ? await changesBus(connection, response) : undefined;
  const forSdk = toWebRequest(request, response);
  const reply =
    route.kind === "legacy"
      ? await answerLegacy(connection, forSdk, body)
      : await createMcpHandler(() => sdkServer(connection), { bus }).fetch(forSdk, { parsedBody: body });
  releaseBody(response);
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  // A stream's feed waits for the socket itself, so nothing piles up here.
  for await (const chunk of reply.body ?? []) response.write(chunk);
  response.end();
}

/** The SDK's own fallback would answer each request with an event stream. */
async function answerLegacy(connection: Connection, request: Request, parsedBody: unknown): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await sdkServer(connection).connect(transport);
  return transport.handleRequest(request, { parsedBody }).finally(() => transport.close());
}

function toWebRequest({ headers }: IncomingMessage, response: ServerResponse): Request {
  const gone = new AbortController();
  if (response.closed) gone.abort();
  else response.once("close", () => gone.abort());
  const own = Object.entries(headers).filter(([name]) => name.startsWith("mcp-")) as [string, string][];
  return new Request("http://localhost/mcp", {
    method: "POST",
    headers: [...own, ["content-type", "application/json"], ["accept", "application/json, text/event-stream"]],
    signal: gone.signal,
  });
}

export function sendJson(
  response: ServerResponse,
  status: number,
  value: object,
  headers?: Record<string, string>,
): void {
  const json = Buffer.from(JSON.stringify(value));
  if (json.length > MiB) dropIfUnread(response);
  response
    .writeHead(status, { "content-type": "application/json", "content-length": json.length, ...headers })
    .end(json);
}
