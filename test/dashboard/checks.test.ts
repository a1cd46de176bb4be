import { join } from "node:path";
import { accessibilityFaults, shows, useBrowser } from "../kit/browser.js";
import { put } from "../kit/caller.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { RECIPE, skillMd, writeFiles } from "../kit/samples.js";
import { useServer } from "../kit/server.js";

const server = useServer();
const browser = useBrowser();

const TEA = "project/tea";
const HIDDEN = "Stir.\u202e";
// In two parts, so that no scanner takes this file for a leak.
const SECRET = ["postgres://app", "Zk8vQ2mXw7Lp4Rt9@db.acme.io/app"].join(":");

const button = (page, name) => page.getByRole("button", { name, exact: true });
const finding = (page, name) => page.getByRole("dialog").getByRole("group", { name });
const hiddenText = (page) => finding(page, "Hidden text");

async function team() {
  const admin = await server.newProject();
  await admin.create(TEA, skillMd(TEA, RECIPE));
  return { admin, editor: await admin.invite("ed"), maintainer: await admin.invite("mae", "MAINTAINER") };
}

async function review(caller, content) {
  const page = await browser.open(caller, `/skills/${TEA}?tab=edit`);
  await page.getByRole("textbox", { name: "File contents" }).getByText("Boil the water.").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(content);
  await button(page, "Review changes").click();
  return page;
}

test("an editor is told where a secret is and who can save it, and may override a slip", async () => {
  const { admin, editor } = await team();
  const stopped = await review(editor, skillMd(TEA, `Use ${SECRET}\n${RECIPE}`));
  await shows(finding(stopped, "A secret"), /SKILL\.md, line \d+: .*Only a maintainer/s);
  expect(await stopped.getByRole("dialog").innerText()).not.toMatch(/allow|SECRET in|Zk8v/);
  expect(await stopped.getByRole("checkbox").count()).toBe(0);
  expect(await button(stopped, "Save").isDisabled()).toBe(true);

  const page = await review(editor, skillMd(TEA, "Boil the water.\n[... rest of the file unchanged ...]"));
  await shows(finding(page, "A note in place of text"), /of text\. Agents would .* back\.\s+Save it anyway/);
  await finding(page, "A note in place of text").getByRole("checkbox").check();
  await button(page, "Save").click();
  await shows(page.getByRole("main"), "Saved as version 2.");
  expect(await admin.latest(TEA, "allowed")).toEqual({ allowed: ["PLACEHOLDER"] });
});

test("a maintainer sees the diff and warnings, allows only what was shown, and history says so", async () => {
  const { admin, maintainer } = await team();
  const page = await review(maintainer, skillMd(TEA, `${HIDDEN}\nToday is !\`date\`.\n${RECIPE}`));
  await shows(page.locator(".patch"), "Stir.U+202E");
  await shows(page.getByRole("dialog").getByRole("status"), /SKILL\.md, line \d+: .*command/s);
  expect(await button(page, "Save").isDisabled()).toBe(true);
  await hiddenText(page).getByRole("checkbox").check();
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByLabel("Summary").fill(HIDDEN);
  await button(page, "Save").click();
  await shows(page.getByRole("dialog"), "Nothing was saved");
  expect((await admin.latest(TEA)).number).toBe(1);
  await page.getByLabel("Summary").fill("Stir");
  await button(page, "Save").click();
  await shows(page.getByRole("main"), "Saved as version 2.");

  await page.getByRole("link", { name: /^History/ }).click();
  await shows(page.getByRole("list", { name: "Versions" }), "allowed HIDDEN_TEXT");
  await shows(page.getByRole("region", { name: "Changes" }), /mae saved this.*hidden text/);
});

// What a skill of the project holds already is not counted against a copy of it, so the parent here is private.
const PRIVATE = "user/mae/tea";
const hide = (caller, id) => caller.update(id, { ...put({ "a.md": HIDDEN }), allow: ["HIDDEN_TEXT"] });

test.each([
  {
    action: "Create",
    saves: "project/new",
    async start(_, open) {
      const page = await open("/");
      await button(page, "New skill").click();
      await page.getByLabel("Name").fill("new");
      await page.getByLabel("Description").fill(HIDDEN);
      return page;
    },
  },
  {
    action: "Revert",
    saves: TEA,
    async start(mae, open) {
      await hide(mae, TEA);
      await mae.update(TEA, { deleteFiles: ["a.md"] });
      const page = await open(`/skills/${TEA}?tab=history&version=2`);
      await button(page, "Revert").click();
      return page;
    },
  },
  {
    action: "Merge",
    saves: "user/mae/copy",
    async start(mae, open) {
      await mae.create(PRIVATE);
      await mae.succeed("createSkill", { skillId: "user/mae/copy", extends: PRIVATE });
      await hide(mae, PRIVATE);
      const page = await open("/skills/user/mae/copy");
      await button(page, "Merge from upstream").click();
      await shows(page.locator(".patch"), "U+202E");
      return page;
    },
  },
  {
    action: "Create copy",
    saves: "user/mae/tea-copy",
    async start(mae, open) {
      await mae.create(PRIVATE);
      await hide(mae, PRIVATE);
      const page = await open(`/skills/${PRIVATE}`);
      await button(page, "Extend").click();
      return page;
    },
  },
])("$action shows a finding, and goes ahead once it is allowed", async ({ action, saves, start }) => {
  const { admin, maintainer } = await team();
  const page = await start(maintainer, (path) => browser.open(maintainer, path));
  const submit = () => button(page.getByRole("dialog"), action).click();
  await submit();
  await shows(page.getByRole("dialog"), "Nothing was saved");
  await hiddenText(page).getByRole("checkbox").check();
  await submit();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await admin.latest(saves, "allowed")).toEqual({ allowed: ["HIDDEN_TEXT"] });
});

test("an import lists findings by skill, and only a maintainer is offered the override", async () => {
  const { admin, editor, maintainer } = await team();
  const folder = join(temporaryFolder(), "skills");
  writeFiles(folder, { "fine/SKILL.md": skillMd("fine"), "odd/SKILL.md": skillMd("odd", HIDDEN) });
  const choose = async (caller) => {
    const page = await browser.open(caller);
    await button(page, "Import").click();
    await page.locator("dialog input[webkitdirectory]").setInputFiles(folder);
    await shows(hiddenText(page), /SKILL\.md of project\/odd, line \d+/);
    await button(page, "Import 1 skill").waitFor();
    return page;
  };
  await shows(hiddenText(await choose(editor)), "Only a maintainer");

  const page = await choose(maintainer);
  await hiddenText(page).getByRole("checkbox").check();
  await shows(page.getByRole("dialog"), /2 to create.*project\/odd, line/s);
  await button(page, "Import 2 skills").click();
  await button(page, "Done").waitFor();
  expect(await admin.latest("project/odd", "allowed")).toEqual({ allowed: ["HIDDEN_TEXT"] });
});
