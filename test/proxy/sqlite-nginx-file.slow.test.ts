import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { temporaryFolder } from "../kit/cleanup.js";
import { fencedBlock } from "../kit/docs.js";
import { describeWithNginx, freePort, startNginx } from "../kit/nginx.js";
import { useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";

const run = promisify(execFile);
const server = useServer({ own: true });

describeWithNginx("the manual's nginx file", () => {
  test("carries an edit to agents over WebSocket, SSE and MCP, with TLS", async () => {
    const folder = temporaryFolder();
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem";
    await run("openssl", [...request.split(" "), "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"], {
      cwd: folder,
    });
    const [plain, secure] = (await Promise.all([freePort(), freePort()])).map((port) => `127.0.0.1:${port}`);
    await startNginx(
      fencedBlock("docs/operating.md", "nginx")
        .replace("127.0.0.1:4000", new URL(server.url).host)
        .replace("listen 80", `listen ${plain}`)
        .replace("listen 443", `listen ${secure}`)
        .replaceAll("skills.example.com", "127.0.0.1")
        .replaceAll("/etc/ssl/skillwire", folder),
    );

    const job = fileURLToPath(new URL("main-job.js", import.meta.url));
    const { stdout } = await run(process.execPath, [job, `https://${secure}`, (await server.newProject()).token], {
      env: { NODE_EXTRA_CA_CERTS: join(folder, "fullchain.pem") },
      timeout: 45_000,
    });
    expect(JSON.parse(stdout)).toEqual({
      socket: expect.stringContaining("Heat the water."),
      sse: [{ id: "project/tea@2" }],
      mcp: expect.stringContaining("Heat the water."),
      announced: expect.stringMatching(/^notifications\/resources\//),
    });
    const stranger = `await fetch("https://${secure}/mcp", { method: "POST", headers: { "x-forwarded-for": "forged" } })`;
    await run(process.execPath, ["--input-type=module", "-e", stranger], {
      env: { NODE_EXTRA_CA_CERTS: join(folder, "fullchain.pem") },
    });
    await eventually(async () => expect(server.output).toContain('"forwardedFor":"127.0.0.1"'));
    const redirect = await fetch(`http://${plain}/agents`, { redirect: "manual" });
    expect(redirect.headers.get("location")).toBe("https://127.0.0.1/agents");
  });
});
