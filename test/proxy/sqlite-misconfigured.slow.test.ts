import { readdirSync, readFileSync } from "node:fs";
import { connectAgent, createClient } from "../../dist/client/index.js";
import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { envOf, runCli, startCli } from "../kit/cli.js";
import { describeWithNginx, startProxy, via } from "../kit/nginx.js";
import { skillMd, writeFiles } from "../kit/samples.js";
import { useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";

const server = useServer({ own: true });

describeWithNginx("behind a proxy that is not set up for Skillwire", () => {
  let origin: string;
  beforeAll(async () => {
    origin = await startProxy(
      server,
      `location /defaults/ { proxy_pass UPSTREAM/; }
      location /no-token/ { proxy_pass UPSTREAM/; proxy_set_header Authorization ""; }
      location /buffered/ { proxy_pass UPSTREAM/; proxy_ignore_headers X-Accel-Buffering; }
      location /https/ { return 301 https://skills.example.com$request_uri; }
      location /sso/ { return 302 https://sso.example.com/login?state=secret; }
      location /page/ { default_type text/html; return 200 "<h1>Sign in</h1>"; }
      location /basic/ { return 401; }
      location /down/ { return 502; }
      location /slow/ { return 504; }`,
    );
  });

  function clientAt(path: string, token = server.rootToken) {
    const client = createClient({ url: `${origin}/${path}`, token, retryForMs: 0 });
    onCleanup(() => client.close());
    return client;
  }
  const envAt = (path: string, caller = server.root) => envOf(via(`${origin}/${path}`, caller));

  test("connectAgent and subscriptions say that WebSockets are not passed on", async () => {
    const refusal = { code: "NO_WEBSOCKET", message: expect.stringMatching(/proxy.*Upgrade/) };
    const agent = connectAgent({ url: `${origin}/defaults`, token: server.rootToken, agentId: "bot" });
    await expect(agent).rejects.toMatchObject(refusal);
    await expect(clientAt("defaults").skillChanged().next()).rejects.toMatchObject(refusal);
  });

  test("sync --watch says so, and follows edits and removals by asking", async () => {
    const [admin, folder] = [await server.newProject(), temporaryFolder()];
    await admin.create("project/tea");
    await admin.create("project/coffee");
    const sync = startCli(["sync", folder, "--watch"], { env: envAt("defaults", admin) });
    await sync.printed(/Asking for changes.*proxy.*Watching/s);
    await admin.edit("project/tea", "Boil", "Heat");
    await eventually(async () => expect(readFileSync(`${folder}/tea/SKILL.md`, "utf8")).toContain("Heat"));
    await admin.succeed("archiveSkill", { skillId: "project/coffee" });
    await eventually(async () => expect(readdirSync(folder)).not.toContain("coffee"));
  });

  test("watch fails without claiming to watch", async () => {
    const { code, stderr } = await runCli(["watch"], { env: envAt("defaults") });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/proxy.*Upgrade/) });
    expect(stderr).not.toMatch(/watching/i);
  });

  test("a subscription outlasts a proxy's 502, and tells of it", async () => {
    const stop = new AbortController();
    const messages: string[] = [];
    const onRetry = ({ message }) => messages.push(message) === 4 && stop.abort();
    const events = clientAt("down").subscribe(
      "subscription { skillChanged { cursor } }",
      {},
      { signal: stop.signal, onRetry },
    );
    expect(await events.next()).toMatchObject({ done: true });
    expect(messages).toEqual(Array(4).fill(expect.stringMatching(/502.*proxy/)));
  });

  test("a save over the limit names the setting, and an import fails only the skill that cannot fit", async () => {
    const admin = await server.newProject();
    const text = (letter: string, lines: number) => `${letter.repeat(99)}\n`.repeat(lines);
    const files = [
      { path: "SKILL.md", content: skillMd("big") },
      { path: "data.txt", content: text("x", 12_000) },
    ];
    await expect(
      clientAt("defaults", admin.token).createSkill({ skillId: "project/big", files }),
    ).rejects.toMatchObject({
      code: "LIMIT_EXCEEDED",
      message: expect.stringContaining("client_max_body_size"),
    });

    const folder = temporaryFolder();
    for (const name of ["a", "b", "c", "d", "e"]) {
      writeFiles(folder, {
        [`${name}/SKILL.md`]: skillMd(name),
        [`${name}/data.txt`]: text(name, name === "c" ? 12_000 : 5000),
      });
    }
    const { code, stdout, stderr } = await runCli(["import", folder], { env: envAt("defaults", admin) });
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("client_max_body_size")]);
    const { skills } = await admin.query("{ skills { nodes { id } } }");
    expect(
      skills.nodes
        .map(({ id }) => id)
        .filter((id) => id.startsWith("project/"))
        .sort(),
    ).toEqual(["project/a", "project/b", "project/d", "project/e"]);
  });

  test.each([
    ["no-token", "UNAUTHENTICATED", /proxy pass the Authorization header/],
    ["https", "BAD_REPLY", /Use https:\/\/skills.example.com\/https as/],
    ["sso", "BAD_REPLY", /sso.example.com\/login, perhaps a proxy's sign-in/],
    ["page", "BAD_REPLY", /proxy's sign-in page/],
    ["basic", "UNAUTHENTICATED", /proxy.*sign-in of its own/],
    ["down", "UNAVAILABLE", /proxy cannot reach Skillwire/],
    ["slow", "UNAVAILABLE", /proxy_read_timeout/],
  ])("the client, mcp and backup name the proxy's part: %s", async (path, code, words) => {
    await expect(clientAt(path).viewer()).rejects.toMatchObject({ code, message: expect.stringMatching(words) });
    for (const args of [["mcp"], ["backup", "copy.db"]]) {
      expect(await runCli(args, { env: envAt(path) })).toMatchObject({ code: 1, stderr: expect.stringMatching(words) });
    }
  });

  test("mcp announces changes through nginx's defaults, and warns if its stream is buffered", async () => {
    const admin = await server.newProject();
    const [plain, buffered] = ["defaults", "buffered"].map((path) => {
      const bridge = startCli(["mcp"], { env: envAt(path, admin) });
      bridge.process.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
      return bridge;
    });
    await buffered.printed("proxy_buffering");
    await admin.create("project/tea");
    await plain.printed("list_changed");
    expect(plain.stderr).toBe("");
  });
});
