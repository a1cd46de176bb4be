import WebSocket from "ws";
import { Caller } from "../kit/caller.js";
import { connectSocket, transports } from "../kit/connection.js";
import { useServer } from "../kit/server.js";

const server = useServer({ own: true });
const VIEWER = "{ viewer { project user role } }";
const ROOT = { project: "default", user: "admin", role: "ADMIN" };

test("the root token is the admin of the default project", async () => {
  expect(await server.root.query(VIEWER)).toEqual({ viewer: ROOT });
});

test.each([
  ["no token", {}],
  ["an unknown token", { authorization: "Bearer unknown" }],
  ["an empty token", { authorization: "Bearer" }],
])("a request with %s gets 401", async (_, headers) => {
  const response = await fetch(server.url, {
    method: "POST",
    headers: { ...headers, "content-type": "application/json" },
    body: JSON.stringify({ query: VIEWER }),
  });
  expect(response.status).toBe(401);
  expect(await response.json()).toEqual({
    errors: [{ message: expect.stringMatching(/token/i), extensions: { code: "UNAUTHENTICATED" } }],
  });
});

test("an SSE subscription with no token gets 401", async () => {
  const response = await fetch(`${server.url}?query=subscription{agentsChanged{deleted}}`, {
    headers: { accept: "text/event-stream" },
  });
  expect([response.status, await response.text()]).toEqual([401, expect.stringContaining("UNAUTHENTICATED")]);
});

test("a query sent by GET needs a token too", async () => {
  const url = `${server.url}?query=${encodeURIComponent(VIEWER)}`;
  expect((await fetch(url)).status).toBe(401);
  expect(await (await fetch(url, { headers: server.root.headers })).json()).toEqual({ data: { viewer: ROOT } });
});

test.each([
  ["no token", undefined],
  ["an unknown token", { authorization: "Bearer unknown" }],
  ["a token that is not text", { authorization: 7 }],
])("a socket with %s is closed with 4403", async (_, connectionParams) => {
  const stream = connectSocket(server.url, { connectionParams }).subscribe(VIEWER);
  expect(await stream.ended()).toEqual({ codes: [4403], unread: [] });
});

test("a socket takes the token as a connection parameter or as a header", async () => {
  class WithHeader extends WebSocket {
    constructor(url, protocols) {
      super(url, protocols, { headers: server.root.headers });
    }
  }
  expect(await server.root.connect().subscribe(VIEWER).next()).toEqual(ROOT);
  expect(await connectSocket(server.url, { webSocketImpl: WithHeader }).subscribe(VIEWER).next()).toEqual(ROOT);
});

describe.each(transports)("over %s", (transport) => {
  test("a revoked token loses its subscriptions, and its user's other token does not", async () => {
    const admin = await server.newProject();
    const [revoked, kept] = [await admin.invite("ada"), await admin.invite("ada", "EDITOR", { name: "spare" })];
    await revoked.register("bot");
    const connection = revoked.connect(transport);
    const after = await admin.cursor();
    const events = connection.skillChanged({ after });
    const keptEvents = kept.connect(transport).skillChanged({ after }, "version { id }");
    await admin.create("project/before");
    await events.next();
    const memory = await connection.memory("bot");

    await admin.succeed("revokeToken", { tokenId: revoked.tokenId });
    await admin.create("project/after");

    expect((await events.ended()).unread).toEqual([]);
    expect((await memory.stream.ended()).unread).toEqual([]);
    expect((await revoked.post(VIEWER)).status).toBe(401);
    expect(await keptEvents.take(2)).toEqual([
      { version: { id: "project/before@1" } },
      { version: { id: "project/after@1" } },
    ]);
  });

  test("a token that expires loses its subscriptions", async () => {
    const admin = await server.newProject();
    await (await admin.invite("ada")).register("bot");
    const expiresAt = new Date(Date.now() + 2000);
    const brief = await admin.invite("ada", "READER", { name: "brief", expiresAt });
    const memory = await brief.connect(transport).memory("bot");

    await memory.stream.ended();

    expect(Date.now()).toBeGreaterThanOrEqual(expiresAt.getTime());
    expect((await brief.post(VIEWER)).status).toBe(401);
  });
});

test("a token that expires years from now keeps its subscriptions", async () => {
  const admin = await server.newProject();
  const ada = await admin.invite("ada", "EDITOR", { expiresAt: new Date(Date.now() + 1e11) });
  await ada.register("bot");
  const memory = await ada.connect().memory("bot");
  await ada.create("project/tea");
  await memory.next();
  expect(memory.blocks.skills).toContain("project/tea");
});

test("tokens never reach the server's output", async () => {
  const admin = await server.newProject();
  const mistyped = new Caller(server, `${admin.token}x`);
  await mistyped.post(VIEWER);
  await mistyped.connect().subscribe(VIEWER).ended();
  await admin.connect().subscribe(VIEWER).next();
  await admin.request("{ broken");
  expect([admin.token, server.rootToken].filter((token) => server.output.includes(token))).toEqual([]);
});
