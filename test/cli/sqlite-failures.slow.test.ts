import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../kit/cleanup.js";
import { envOf, runCli, startCli } from "../kit/cli.js";
import { skillMd, writeFiles } from "../kit/samples.js";
import { startServer, useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";
import { expectOneLine, stranger } from "./failure.js";

const server = useServer({ own: true });
beforeAll(() => server.root.create("project/tea"));

describe.each([["list"], ["watch"], ["backup copy.db"]])("%s", (command) => {
  const run = (url: string, token: string) => runCli([...command.split(" "), "--url", url, "--token", token]);

  test("with a wrong token", async () => expectOneLine(await run(server.url, "wrong"), /token/));

  test("with a server that is down", async () => {
    const stopped = await startServer();
    await stopped.stop();
    expectOneLine(await run(stopped.url, stopped.rootToken), "Cannot reach");
  });

  test.each(["<html>Hello</html>", '{"data":{"hello":1}}'])("with a server that answers %s", async (body) => {
    const { url } = await stranger((_, response) => response.end(body));
    expectOneLine(await run(url, "any"), "Skillwire");
  });
});

test.each([
  ["show nothing", 'no skill "nothing"'],
  ["show tea@9", 'no version or label "9"'],
  ["show tea missing.md", 'no file "missing.md"'],
  ["diff tea stable", 'no version or label "stable"'],
  ["label tea stable 1", "project/tea"],
  ["label project/tea stable", "which version"],
  ["revert builtin/writing-skills 1", /built-in/i],
  ["token revoke nothing", /token/],
  ["token create ci --user bot --expires soon", "30d"],
  ["list --url localhost:1", "http://"],
])("%s is refused", async (command, cause) => {
  expectOneLine(await runCli(command.split(" "), { env: envOf(server.root) }), cause);
});

test("watch ends on a cursor that was never issued", async () => {
  const { code, stderr } = await runCli(["watch", "--after", "nonsense"], { env: envOf(server.root) });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("never issued that cursor") });
});

test("an error from a server is made safe for the terminal", async () => {
  const errors = [{ message: "No\u001b[2J\nway\u202e" }];
  const { url } = await stranger((_, response) => response.end(JSON.stringify({ errors })));
  const result = await runCli(["list", "--url", url, "--token", "any"]);
  expectOneLine(result, /way/);
  expect(result.stderr.trim()).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
});

describe("the stored root token", () => {
  async function localServer() {
    const cwd = temporaryFolder();
    const data = join(cwd, ".skillwire");
    return {
      cwd,
      data,
      own: await startServer({ store: ["--data", data], env: { SKILLWIRE_ADMIN_TOKEN: undefined } }),
    };
  }

  test("is used with the local server, while it runs", async () => {
    const { cwd, data, own } = await localServer();
    for (const flags of [[], ["--url", own.url]]) {
      expect((await runCli(["project", "show", ...flags], { cwd })).stdout).toMatch("Project default, user admin");
    }
    await own.stop();
    expect(existsSync(join(data, "server.json"))).toBe(false);
    expectOneLine(await runCli(["list"], { cwd }), "No local server");
  });

  test("goes to no other address, nor to what takes the port of a killed server", async () => {
    const { cwd, own } = await localServer();
    const other = await stranger((_, response) => response.end());
    expectOneLine(await runCli(["list"], { cwd, env: { SKILLWIRE_URL: other.url } }), "Give a token");

    await own.stop("SIGKILL");
    const heir = await stranger((_, response) => response.end(), Number(new URL(own.url).port));
    expectOneLine(await runCli(["list"], { cwd }), "No local server");
    expectOneLine(await runCli(["list", "--url", heir.url], { cwd }), "Give a token");
    expect([...other.authorizations, ...heir.authorizations]).toEqual([]);
  });

  test("is held back by running commands once the server has stopped", async () => {
    const { cwd, own } = await localServer();
    const start = (command: string) => startCli(command.split(" "), { cwd });
    const [watch, sync, mcp] = [start("watch"), start("sync skills --watch"), start("mcp")];
    const ping = (id: number) => mcp.process.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "ping" })}\n`);
    ping(1);
    await Promise.all([watch.printed("watching"), sync.printed("Watching"), mcp.printed('"id":1')]);

    await own.stop("SIGKILL");
    const heir = await stranger((_, response) => response.end(), Number(new URL(own.url).port));
    ping(2);
    writeFileSync(join(cwd, "skills/writing-skills/note.md"), "An edit, so that sync asks the server.");
    await sync.printed("the local server has stopped");
    expect(heir.authorizations).toEqual([]);

    await heir.close();
    await own.start();
    writeFiles(cwd, { "later/SKILL.md": skillMd("later") });
    await runCli(["import", "later"], { cwd });
    await Promise.all([watch.printed("project/later@1"), mcp.printed('"id":2')]);
    await eventually(async () => expect(existsSync(join(cwd, "skills/later/SKILL.md"))).toBe(true));
    expect(mcp.stdout).not.toContain("error");
  });

  (process.platform === "linux" ? test : test.skip)(
    "is held back when another process has the server's id",
    async () => {
      const { cwd, data, own } = await localServer();
      await own.stop("SIGKILL");
      const note = join(data, "server.json");
      writeFileSync(note, JSON.stringify({ ...JSON.parse(readFileSync(note, "utf8")), pid: process.pid }));
      expectOneLine(await runCli(["list"], { cwd }), "No local server");
    },
  );
});
