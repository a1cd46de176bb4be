import { temporaryFolder } from "../kit/cleanup.js";
import { runCli } from "../kit/cli.js";
import { startServer } from "../kit/server.js";

test("health checks and local commands work with and without the base path", async () => {
  const data = temporaryFolder();
  const server = await startServer({
    store: ["--data", data],
    env: { SKILLWIRE_BASE_PATH: "tools/wire/", SKILLWIRE_ADMIN_TOKEN: undefined },
  });
  const { origin } = new URL(server.url);
  expect(server.output).toContain(`Dashboard ${origin}/tools/wire/`);
  const statuses = ["/readyz", "/tools/wire/readyz", "/tools/wire?x", "/tools/wirereadyz"].map(
    async (path) => (await fetch(origin + path)).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 200, 404]);
  for (const url of [[], ["--url", server.url]]) {
    expect(await runCli(["list", "--data", data, ...url])).toMatchObject({ code: 0, stderr: "" });
  }
});

test.each(["https://example.com/wire", '/a"b', "/../a", "/mcp"])("--base-path %s is refused", async (path) => {
  expect(await runCli(["serve", "--port", "0", "--base-path", path])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--base-path"),
  });
});
