// The main job through a proxy. It is a program of its own because Node reads NODE_EXTRA_CA_CERTS only at start.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createClient as createSseClient } from "graphql-sse";
import { connectAgent } from "../../dist/client/index.js";

const [url, token] = process.argv.slice(2);
const headers = { authorization: `Bearer ${token}` };
const agent = await connectAgent({ url, token, agentId: "socket" });
const files = [
  { path: "SKILL.md", content: "---\nname: tea\ndescription: Brews tea\n---\nBoil the water.\n" },
  { path: "over-a-megabyte.txt", content: "A line of text.\n".repeat(100_000) },
];
assert.deepEqual((await agent.client.createSkill({ skillId: "project/tea", files })).userErrors, []);
await agent.load(["tea"]);

const sse = createSseClient({ url: `${url}/graphql`, headers, retryAttempts: 0 });
const updates = sse.iterate({ query: 'subscription { memoryChanged(agentId: "socket") { versions { id } } }' });
await updates.next();

const host = new Client({ name: "host", version: "1.0.0" }, { versionNegotiation: { mode: "legacy" } });
const announced = new Promise((resolve) => (host.fallbackNotificationHandler = async ({ method }) => resolve(method)));
let streaming;
const listening = new Promise((resolve) => (streaming = resolve));
async function noteStream(address, init) {
  const response = await fetch(address, init);
  if (init.method === "GET") streaming();
  return response;
}
await host.connect(
  new StreamableHTTPClientTransport(new URL(`${url}/mcp?agent=host`), { requestInit: { headers }, fetch: noteStream }),
);
await listening;

const changed = new Promise((resolve) => agent.onChange(resolve));
const fileEdits = [{ path: "SKILL.md", edits: [{ find: "Boil", replace: "Heat" }] }];
await agent.client.updateSkill({ skillId: "project/tea", fileEdits });
const seen = {
  socket: (await changed).loaded_skills,
  sse: (await updates.next()).value.data.memoryChanged.versions,
  mcp: (await host.callTool({ name: "Skill", arguments: { command: "load", skills: ["tea"] } })).content.at(-1).text,
  announced: await announced,
};
process.stdout.write(JSON.stringify(seen), () => process.exit());
