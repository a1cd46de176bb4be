import { connectionIs, shows, useBrowser } from "../kit/browser.js";
import { describeWithNginx, startProxy } from "../kit/nginx.js";
import { useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";

// The hardest base path, since a view has the same name.
const server = useServer({ flags: ["--base-path", "/skills"] });
const browser = useBrowser();
const SOCKETS = "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;";

test("with no proxy, an address without the base path gains it", async () => {
  const page = await browser.open(await server.newProject(), "/agents");
  expect(new URL(page.url()).pathname).toBe("/skills/agents");
});

describeWithNginx("behind nginx", () => {
  test.each([
    ["keeps", "UPSTREAM"],
    ["strips", "UPSTREAM/"],
  ])("everything works under a prefix that it %s", async (_, target) => {
    const origin = await startProxy(server, `location /skills/ { proxy_pass ${target}; ${SOCKETS} }`);
    const admin = await server.newProject();
    await admin.create("project/tea");
    const page = await browser.newPage();
    const fetched: string[] = [];
    page.context().on("response", (response) => fetched.push(`${response.status()} ${response.url()}`));

    await page.goto(`${origin}/skills/skills/project/tea#token=${admin.token}`);
    await connectionIs(page, "Live");
    await admin.edit("project/tea", "Boil", "Heat");
    await shows(page.locator(".prose"), "Heat the water.");
    await page.getByRole("link", { name: /^History/ }).click();
    await page.locator('a[href^="/skills/skills/project/tea?"][href*="version=1"]').first().click();
    await page.reload();
    await shows(page.locator("main"), "Boil the water.");
    await page.getByRole("link", { name: "Agents", exact: true }).click();
    await shows(page.locator("main"), `${origin}/skills/mcp`);
    await eventually(async () => expect(fetched.join()).toMatch(/\.woff2/));
    expect(fetched.join()).toMatch(/parse-worker/);
    expect(fetched.filter((line) => !line.startsWith(`200 ${origin}/skills/`))).toEqual([]);

    const graphiql = await page.getByRole("link", { name: "GraphiQL" }).getAttribute("href");
    await page.goto(`${origin}${graphiql}?query=${encodeURIComponent("{ viewer { user } }")}`);
    await shows(page.locator(".graphiql-query-editor"), "viewer");
    await page.locator(".graphiql-execute-button").click();
    await shows(page.locator(".result-window"), '"admin"');
  });

  test("a page that was live names the proxy once that stops passing WebSockets", async () => {
    const breakable = 'set $upgrade $http_upgrade; if ($cookie_broken) { set $upgrade ""; } proxy_read_timeout 2s;';
    const sockets = SOCKETS.replace("$http_upgrade", "$upgrade");
    const origin = await startProxy(server, `location / { proxy_pass UPSTREAM; ${breakable} ${sockets} }`);
    const page = await browser.newPage();
    await page.goto(`${origin}/skills/#token=${(await server.newProject()).token}`);
    await connectionIs(page, "Live");
    await page.context().addCookies([{ name: "broken", value: "1", url: origin }]);
    await page.getByText(/proxy.*Upgrade/).waitFor({ timeout: 30_000 });
  });

  test.each([
    ["passes no WebSockets", "proxy_pass UPSTREAM;", /proxy.*Upgrade/],
    ["drops the token", 'proxy_pass UPSTREAM; proxy_set_header Authorization "";', /Authorization header/],
    ["cannot reach the API", "return 502;", /proxy cannot reach/],
  ])("the page says so, and is not live, if it %s", async (_, api, words) => {
    const origin = await startProxy(server, `location / { proxy_pass UPSTREAM; } location /skills/graphql { ${api} }`);
    const page = await browser.newPage();
    await page.goto(`${origin}/skills/#token=${(await server.newProject()).token}`);
    await page.getByText(words).waitFor({ timeout: 30_000 });
    expect(await page.locator("body").innerText()).not.toMatch(/\bLive\b/);
  });
});
