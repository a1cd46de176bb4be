import { skillMd, upTo } from "../kit/samples.js";
import { startServer } from "../kit/server.js";

const MiB = 2 ** 20;

/** Each test sends or asks for more than this heap could keep. */
async function smallServer() {
  return (await startServer({ env: { NODE_OPTIONS: "--max-old-space-size=160" } })).root;
}

test.each([
  ["comments", (n: number) => `{ n${n}: cursor ${"#\n".repeat(8000)} }`],
  ["fields", (n: number) => `{ n${n}: cursor ${upTo(90).map((field) => `f${field}: viewer { user }`)} }`],
])("many distinct documents full of %s fit in a small heap", async (_, documentFor) => {
  const admin = await smallServer();
  for (const n of upTo(400)) expect(await admin.query(documentFor(n))).toHaveProperty(`n${n}`);
});

test("many distinct variables, replies and blobs fit in a small heap", async () => {
  const admin = await smallServer();
  const read = "query ($id: ID!) { skill(id: $id) { latest { content } } }";
  for (const n of upTo(200)) {
    const content = skillMd("tea", `${n} ${"x".repeat(MiB - 1000)}`);
    if (n === 1) await admin.create("project/tea", content);
    else await admin.update("project/tea", { fileChanges: [{ path: "SKILL.md", content }] });
    const { skill } = await admin.query(read, { id: "tea", ...(n % 2 && { unused: content }) });
    expect(skill.latest.content === content).toBe(true);
  }
});
