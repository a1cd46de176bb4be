import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { WebSocketServer } from "ws";
import { createClient } from "../../dist/client/index.js";
import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { envOf, startCli } from "../kit/cli.js";
import { via } from "../kit/nginx.js";
import { useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";

const server = useServer({ own: true });
const WATCH = "subscription { skillChanged { cursor } }";

/** Answers new connections with the status in `upgrades` or `requests`, and passes them on while that is unset. */
async function startFlakyProxy(settings = {}) {
  const sockets = new Set();
  const proxy = { ...settings, cut: () => [...sockets].map((socket) => socket.destroy()) };
  const listener = createServer((near) => {
    sockets.add(near.on("error", () => {}));
    near.once("data", (head) => {
      const status = head.includes("websocket") ? proxy.upgrades : proxy.requests?.shift();
      if (status) return near.end(`HTTP/1.1 ${status} No\r\nConnection: close\r\n\r\n`);
      const far = connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => near.destroy());
      far.write(head);
      near
        .on("close", () => far.destroy())
        .pipe(far)
        .pipe(near);
    });
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  onCleanup(proxy.cut);
  return Object.assign(proxy, { url: `http://127.0.0.1:${listener.address().port}` });
}

function clientOf({ url }) {
  const client = createClient({ url, token: server.rootToken });
  onCleanup(() => client.close());
  return client;
}

/** What a subscription reports, in order. */
function follow(proxy) {
  const heard = [];
  const options = { onConnect: () => heard.push("connected"), onRetry: ({ code }) => heard.push(code) };
  clientOf(proxy)
    .subscribe(WATCH, {}, options)
    .next()
    .catch(() => heard.push("ended"));
  return heard;
}

test("a subscription outlasts a dead node's 502, and a proxy that stops passing WebSockets", async () => {
  const [balancer, broken] = [await startFlakyProxy({ upgrades: 502 }), await startFlakyProxy()];
  const [behindBalancer, behindBroken] = [follow(balancer), follow(broken)];
  await eventually(async () => expect(behindBroken).toEqual(["connected"]));
  broken.upgrades = 400;
  broken.cut();
  await eventually(async () => expect(behindBroken).toContain("NO_WEBSOCKET"));
  // Three quick failures are not yet proof.
  expect(behindBroken.indexOf("NO_WEBSOCKET")).toBeGreaterThan(4);
  balancer.upgrades = broken.upgrades = undefined;
  await eventually(async () =>
    expect([behindBalancer.at(-1), behindBroken.at(-1)]).toEqual(["connected", "connected"]),
  );
  expect(behindBalancer).not.toContain("NO_WEBSOCKET");
});

test("a 408 is tried again, even for a mutation that is not repeatable, and so is a 4408", async () => {
  await server.root.create("project/tea");
  const client = clientOf(await startFlakyProxy({ requests: [408] }));
  const archive = 'mutation { archiveSkill(input: { skillId: "project/tea" }) { userErrors { code } } }';
  expect(await client.request(archive)).toEqual({ archiveSkill: { userErrors: [] } });

  const impatient = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on("connection", (socket) =>
    socket.close(4408),
  );
  onCleanup(() => impatient.close());
  await once(impatient, "listening");
  const heard = follow({ url: `http://127.0.0.1:${impatient.address().port}` });
  await eventually(async () => expect(heard.slice(0, 2)).toEqual(["CONNECTION_LOST", "CONNECTION_LOST"]));
});

test("sync --watch goes back from polling to a WebSocket", async () => {
  const [admin, folder, proxy] = [
    await server.newProject(),
    temporaryFolder(),
    await startFlakyProxy({ upgrades: 400 }),
  ];
  await admin.create("project/tea");
  const sync = startCli(["sync", folder, "--watch"], { env: envOf(via(proxy.url, admin)) });
  await sync.printed("Watching");
  proxy.upgrades = undefined;
  await sync.printed("pushed again");
  await admin.edit("project/tea", "Boil", "Heat");
  await eventually(async () => expect(readFileSync(`${folder}/tea/SKILL.md`, "utf8")).toContain("Heat"));
});
