import { once } from "node:events";
import WebSocket from "ws";
import { onCleanup } from "../kit/cleanup.js";
import { upTo } from "../kit/samples.js";
import { eventually } from "../kit/wait.js";
import { overLimit, useCappedServer } from "./capped-server.js";

const server = useCappedServer();
const query = "subscription { skillChanged { cursor } }";

/** Opens a socket with this many subscriptions, and resolves once the server has dealt with them all. */
async function subscribe(caller, count, variables?) {
  const socket = new WebSocket(server.url.replace("http", "ws"), "graphql-transport-ws");
  onCleanup(() => socket.terminate());
  const send = (message) => socket.send(JSON.stringify(message));
  await once(socket, "open");
  send({ type: "connection_init", payload: caller.headers });
  await once(socket, "message");
  for (const id of upTo(count)) send({ id: `${id}`, type: "subscribe", payload: { query, variables } });
  send({ id: "last", type: "subscribe", payload: { query: "{ cursor }" } });
  const errors = [];
  await new Promise((resolve) =>
    socket.on("message", (text) => {
      const { type, payload } = JSON.parse(text);
      if (type === "error") errors.push(...payload);
      if (type === "complete") resolve(undefined);
    }),
  );
  return { socket, errors };
}

test("a token may hold 40,000 subscriptions, a project 50,000 and a node 80,000, and no more", async () => {
  const [admin, other] = [await server.newProject(), await server.newProject()];
  for (const [caller, thousands, limit] of [
    [admin, 40, "token is at its limit of 40,000"],
    [await admin.invite("ada"), 10, "project is at its limit of 50,000"],
    [other, 30, "node is at its limit of 80,000"],
  ]) {
    for (const _ of upTo(thousands)) expect((await subscribe(caller, 1000)).errors).toEqual([]);
    expect((await subscribe(caller, 1)).errors).toMatchObject(overLimit(limit, { thrown: true }));
  }
}, 120_000);

test("a long subscription counts as several, until its socket closes", async () => {
  const admin = await server.newProject();
  const long = { padding: "a".repeat(2048 * 2000 - 100) };
  await eventually(async () => {
    const metrics = await fetch(new URL("/metrics", server.url), { headers: server.root.headers });
    expect(await metrics.text()).toContain("\nskillwire_subscribers 0\n");
  });
  const { socket, errors } = await subscribe(admin, 20, long);
  expect(errors).toEqual([]);
  expect((await subscribe(admin, 1)).errors).toMatchObject(overLimit("40,000", { thrown: true }));
  socket.terminate();
  await eventually(async () => expect((await subscribe(admin, 1)).errors).toEqual([]));
});
