import { edit } from "../kit/caller.js";
import { skillMd } from "../kit/samples.js";
import { useServer } from "../kit/server.js";

const server = useServer();
const WARNINGS = "warnings { code line message }";

test("a link to a missing file draws one warning, and examples and other places draw none", async () => {
  const admin = await server.newProject();
  const fine = [
    "[a](./reference/my%20notes.md#top) [b](<reference/my notes.md>) [c](reference/) [d](https://a.io/b.md) [e](#e)",
    "[f](../other/SKILL.md) [g](url) [h]({name}.md) `[i](code.md)`\n\n```md\n[j](example.md)\n```\nEnd.",
  ];
  await admin.create("project/tea", skillMd("tea", fine.join("\n")), { "reference/my notes.md": "Notes" });
  expect(await admin.latest("project/tea", WARNINGS)).toEqual({ warnings: [] });

  const links = '[k](gone.md "Title") [l](gone.md)\n\n[m]: data/gone.csv';
  const { warnings } = await admin.update("project/tea", edit("End.", links), WARNINGS);
  expect(warnings).toMatchObject([
    { code: "MISSING_LINK", message: expect.stringContaining("gone.md") },
    { code: "MISSING_LINK", message: expect.stringContaining("data/gone.csv"), line: warnings[0].line + 2 },
  ]);
  expect(await admin.latest("project/tea", WARNINGS)).toEqual({ warnings });
});

test.each([
  ["tea", `\uFEFF${skillMd("tea")}`, "BYTE_ORDER_MARK"],
  ["synced", skillMd("synced"), "NAME_RESERVED"],
  ["tea", skillMd("tea").replace("\n---", "\nmetadata:\n  tags: [a, b]\n---"), "NOT_IN_SKILLS_LIST"],
  ["thé", skillMd("thé"), "NOT_IN_SKILLS_LIST"],
])("%s warns of what makes a host drop it (%#)", async (name, content, code) => {
  const admin = await server.newProject();
  await admin.create(`project/${name}`, "", { "SKILL.md": content });
  expect(await admin.latest(`project/${name}`, "warnings { code }")).toEqual({ warnings: [{ code }] });
});
