import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { onCleanup } from "../kit/cleanup.js";
import { whileFrozen } from "../kit/expiry.js";
import { upTo } from "../kit/samples.js";
import { useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";
import { cappedOptions, KiB, MiB, overLimit } from "./capped-server.js";

const { store, env } = cappedOptions();
const SMALL_LIMITS = new URL("small-limits.js", import.meta.url).href;
const server = useServer({ store, env: { NODE_OPTIONS: `${env.NODE_OPTIONS} --import ${SMALL_LIMITS}` } });

const QUERY = JSON.stringify({ query: "{ cursor }" });
const WATCH = "subscription { skillChanged { cursor } }";
const init = (payload) => JSON.stringify({ type: "connection_init", payload });
const operation = (query, variables?, id = 1) =>
  JSON.stringify({ id: `${id}`, type: "subscribe", payload: { query, variables } });
const nested = (levels) => upTo(levels).reduce((inner) => ({ inner }), {});
const closed = (socket) => new Promise((resolve) => socket.once("close", resolve));

async function dial() {
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => {});
  onCleanup(() => socket.destroy());
  await once(socket, "connect");
  return socket.resume();
}

async function openSocket(caller?) {
  const socket = new WebSocket(server.url.replace("http", "ws"), "graphql-transport-ws");
  onCleanup(() => socket.terminate());
  await once(socket, "open");
  if (caller) await ask(socket, init(caller.headers));
  return socket;
}

async function ask(socket, message) {
  socket.send(message);
  return JSON.parse((await once(socket, "message"))[0]);
}

/** A request whose body the test writes. It is chunked unless the headers give a length. */
function begin(caller, headers = {}, path = "/graphql", method = "POST") {
  const pending = request(new URL(path, server.url), {
    method,
    agent: false,
    headers: { ...caller.headers, "content-type": "application/json", ...headers },
  }).on("error", () => {});
  onCleanup(() => pending.destroy());
  const response = new Promise((resolve) => pending.once("response", (reply) => resolve(reply.resume())));
  return Object.assign(pending, { response, status: response.then(({ statusCode }) => statusCode) });
}

describe("a stranger", () => {
  test("may send 8 KiB on a WebSocket, and no more, whole or in part", async () => {
    const [within, whole, part] = [await openSocket(), await openSocket(), await openSocket()];
    expect(await ask(within, init(server.root.headers).padEnd(8 * KiB - 8))).toEqual({ type: "connection_ack" });
    whole.send(init(server.root.headers).padEnd(8 * KiB + 1));
    part.send(" ".repeat(9 * KiB), { fin: false });
    expect(await Promise.all([closed(whole), closed(part)])).toEqual([1009, 1009]);
  });

  test("is dropped for silence, slow headers or an endless refused body", async () => {
    const [silent, slow, endless, socket] = [await dial(), await dial(), await dial(), await openSocket()];
    slow.write("GET /healthz HTTP/1.1\r\nHost: x\r\n");
    endless.write(`POST /mcp HTTP/1.1\r\nHost: x\r\nContent-Length: ${90 * MiB}\r\n\r\n`);
    const sent = new Promise((resolve) => endless.write(Buffer.alloc(90 * MiB - 1), resolve));
    const [code] = await Promise.all([socket, silent, slow, endless].map(closed));
    expect(code).toBe(4408);
    await sent;
    expect(endless.errored).toBeTruthy();
  });

  test("gives way to a newcomer when the room is full, and pushes out nobody who signed in", async () => {
    const member = await openSocket(server.root);
    const strangers = [];
    for (const _ of upTo(21)) strangers.push(await dial());
    await eventually(async () => expect(strangers[0].destroyed).toBe(true));
    // One that timed out would have been sent a 408.
    expect([strangers[0].bytesRead, strangers[1].destroyed]).toEqual([0, false]);
    expect(await begin(server.root).end(QUERY).status).toBe(200);
    expect((await ask(member, operation("{ cursor }"))).type).toBe("next");
  });

  test("gets GraphiQL compressed, and only once", async () => {
    const first = await fetch(server.url, { headers: { accept: "text/html" } });
    await first.body?.cancel();
    const headers = { accept: "text/html", "if-none-match": first.headers.get("etag") };
    expect([first.headers.get("content-encoding"), (await fetch(server.url, { headers })).status]).toEqual([
      "gzip",
      304,
    ]);
  });

  test("is logged with the end of X-Forwarded-For, at each door", async () => {
    const from = (address) => ({ "x-forwarded-for": address.padStart(500, "x") });
    await begin({}, from("192.0.2.1")).end(QUERY).status;
    const socket = new WebSocket(server.url.replace("http", "ws"), "graphql-transport-ws", {
      headers: from("192.0.2.2"),
    });
    await closed(socket.on("open", () => socket.send(init({}))));
    await eventually(async () => expect(server.output.match(/"forwardedFor":"x{91}192.0.2.[12]"/g)).toHaveLength(2));
  });

  test("is counted, and logged at a limited rate without the token", async () => {
    const guesser = { headers: { authorization: "Bearer sw_made-up" } };
    const before = server.output.length;
    for (const _ of upTo(4)) await Promise.all(upTo(10).map(() => begin(guesser, {}, "/mcp").end("{}").status));
    const text = await (await fetch(new URL("/metrics", server.url), { headers: server.root.headers })).text();
    const count = (name) => Number(text.split(`\nskillwire_${name} `)[1]?.split("\n")[0]);
    expect(count('refused_tokens_total{door="mcp",reason="invalid"}')).toBe(40);
    expect(count('requests_total{door="mcp"}')).toBeGreaterThanOrEqual(40);
    expect(count('errors_total{code="UNAUTHENTICATED"}')).toBeGreaterThanOrEqual(40);
    expect(server.output.slice(before).match(/refused a token/g).length).toBeLessThan(40);
    expect(server.output).not.toContain("made-up");
  });
});

test("a stall of the server is not blamed on a body or a connection_init that came meanwhile", async () => {
  const pending = begin(server.root);
  pending.write(" ");
  await server.root.cursor();
  const socket = await openSocket();
  const answer = Promise.race([once(socket, "message").then(String), closed(socket)]);
  await whileFrozen(server, () => {
    pending.end(QUERY);
    socket.send(init(server.root.headers));
    return sleep(2000);
  });
  expect([await pending.status, await answer]).toEqual([200, expect.stringContaining("connection_ack")]);
  socket.close();
  await closed(socket);
});

test("JSON is refused by its shape in a URL and on a WebSocket", async () => {
  const get = (levels) =>
    fetch(
      `${server.url}?${new URLSearchParams({ query: "{ cursor }", variables: JSON.stringify(nested(levels - 1)) })}`,
      {
        headers: server.root.headers,
      },
    );
  expect([(await get(100)).status, (await get(101)).status]).toEqual([200, 413]);
  const socket = await openSocket(server.root);
  expect((await ask(socket, operation("{ cursor }", nested(97)))).type).toBe("next");
  socket.send(operation("{ cursor }", nested(98), 2));
  expect(await closed(socket)).toBe(1009);
});

describe("bytes in flight", () => {
  test.each([
    ["with a length", { "content-length": 96 * MiB }],
    ["in chunks", {}],
  ])("stalled bodies sent %s hold up only their own project, until they are dropped", async (_, headers) => {
    const [stalling, other] = [await server.newProject(), await server.newProject()];
    const order = [];
    const stalled = upTo(2).map(() => begin(stalling, headers));
    for (const one of stalled) {
      one.write(Buffer.alloc(5 * MiB, " "));
      one.status.then((status) => order.push(status));
    }
    await stalling.cursor();
    order.push(await begin(other).end(QUERY.padEnd(5 * MiB)).status);
    await Promise.all(stalled.map(({ status }) => status));
    expect(order).toEqual([200, 503, 503]);
    expect(await begin(stalling).end(QUERY.padEnd(5 * MiB)).status).toBe(200);
  });

  test("more chunked bodies than the budget holds are all answered", async () => {
    const pending = upTo(12).map(() => begin(server.root));
    for (const one of pending) one.write(QUERY.padEnd(3 * MiB));
    for (const one of pending) one.end(" ".repeat(2 * MiB));
    expect(await Promise.all(pending.map(({ status }) => status))).toEqual(Array(12).fill(200));
  });

  test("a slow body gets through, while a trickle and a stalled WebSocket message do not", async () => {
    const [slow, trickle, socket] = [begin(server.root), begin(server.root), await openSocket(server.root)];
    const dropped = closed(socket);
    socket.send(" ".repeat(MiB), { fin: false });
    for (const _ of upTo(16)) {
      slow.write(" ".repeat(16 * KiB));
      trickle.write(" ");
      await sleep(200);
    }
    expect([await slow.end(QUERY).status, await trickle.status, await dropped]).toEqual([200, 503, 1006]);
  });

  test("large WebSocket messages give their reservations back", async () => {
    const socket = await openSocket(server.root);
    let answers = 0;
    socket.on("message", (message) => (answers += Number(message.includes('"next"'))));
    for (const id of upTo(30)) socket.send(operation("{ cursor }", {}, id).padEnd(300 * KiB));
    await eventually(async () => expect(answers).toBe(30));
  });
});

test("sockets and streams are limited together, for a token, a project and the node", async () => {
  const [admin, other] = [await server.newProject(), await server.newProject()];
  const ada = await admin.invite("ada");
  const sse = (caller) => begin(caller, { accept: "text/event-stream" }).end(JSON.stringify({ query: WATCH }));
  const mcp = (caller) => begin(caller, { accept: "text/event-stream" }, "/mcp", "GET").end();
  const refusal = async (caller) => (await ask(await openSocket(caller), operation(WATCH))).payload;
  await openSocket(admin);
  const streams = [sse(admin), mcp(admin)];
  expect(await Promise.all(streams.map(({ status }) => status))).toEqual([200, 200]);

  for (const open of [sse, mcp])
    expect(await open(admin).response).toMatchObject({ statusCode: 429, headers: { "retry-after": "30" } });
  const extra = closed(await openSocket(admin));
  expect(await refusal(admin)).toMatchObject(overLimit("token is at its limit of 3", { thrown: true }));
  expect(await sse(ada).status).toBe(200);
  expect(await refusal(ada)).toMatchObject(overLimit("project is at its limit of 4", { thrown: true }));
  expect([await sse(other).status, await sse(other).status]).toEqual([200, 200]);
  expect(await refusal(other)).toMatchObject(overLimit("node is at its limit of 6", { thrown: true }));
  expect(await extra).toBe(4429);

  for (const stream of streams) stream.destroy();
  for (const _ of streams) await eventually(async () => expect(await sse(admin).status).toBe(200));
});
