import { accessibilityFaults, shows, useBrowser } from "../kit/browser.js";
import { put } from "../kit/caller.js";
import { skillMd } from "../kit/samples.js";
import { useServer } from "../kit/server.js";

const server = useServer();
const browser = useBrowser();

const TEA = "project/tea";
const READABLE = "👩\u200d💻 ⚠\ufe0f क्\u200dष, and typed: U+200B";
const marksIn = (element) => element.locator(".invisible").allInnerTexts();

test("a diff, the rendered skill and the editor mark invisible characters, and nothing else", async () => {
  const admin = await server.newProject();
  await admin.create(TEA, skillMd(TEA, `Boil ${READABLE}\n\nمیخواهم`));
  const content = skillMd(TEA, `Boil\u{e0068}\u{e0069} ${READABLE}\n\nمی\u200cخواهم\n\n[unused]: /a "\u202e"`);
  await admin.update(TEA, { ...put({ "SKILL.md": content }), changeSummary: "Ti\u3164dy", allow: ["HIDDEN_TEXT"] });
  const hidden = "Hidden text “hi”: U+E0068 U+E0069";

  const page = await browser.open(admin, `/skills/${TEA}?tab=history`);
  await shows(page.locator(".patch"), READABLE);
  expect(await marksIn(page.getByRole("region", { name: "Changes" }))).toEqual(["U+3164", hidden, "U+200C", "U+202E"]);
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByRole("link", { name: "Overview" }).click();
  await shows(page.locator(".prose"), READABLE);
  expect(await marksIn(page.locator(".prose"))).toEqual([hidden]);
  await page.getByText("2 lines have invisible characters").click();
  expect(await marksIn(page.locator(".document details"))).toEqual([hidden, "U+202E"]);

  await page.getByRole("link", { name: "Edit", exact: true }).click();
  const editor = page.getByRole("textbox", { name: "File contents" });
  await shows(editor, READABLE);
  expect(await marksIn(editor)).toEqual([hidden, "U+202E"]);
  await editor.getByText("Boil").click();
  for (const key of ["Home", ...Array(4).fill("ArrowRight"), "Delete"]) await page.keyboard.press(key);
  await shows(editor, `Boil ${READABLE}`);
});

test("a carriage return is marked only where it is what changed", async () => {
  const admin = await server.newProject();
  await admin.create(TEA, skillMd(TEA), { "a.txt": "same\r\nold text\r\nend\r\n" });
  await admin.update(TEA, put({ "a.txt": "same\r\nnew text\r\nend\n" }));
  const page = await browser.open(admin, `/skills/${TEA}?tab=history`);
  await shows(page.locator(".patch"), "endU+000D");
  expect(await marksIn(page.locator(".patch"))).toEqual(["U+000D"]);
});
