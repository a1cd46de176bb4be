import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { put } from "../kit/caller.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { RECIPE, skillMd, writeFiles } from "../kit/samples.js";
import { useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";
import { Synced, syncedTea, TEA } from "./sync-kit.js";

const server = useServer({ own: true });

describe("pulling", () => {
  test("the set-up line in the docs writes every skill, with its bytes and executable bits", async () => {
    const admin = await server.newProject();
    await admin.create("project/tea", TEA);
    const fileChanges = [{ path: "data/run", content: "/wD+", encoding: "BASE64", executable: true }];
    await admin.update("project/tea", { fileChanges });
    const docs = readFileSync(new URL("../../docs/sync.md", import.meta.url), "utf8");
    const args = /^skillwire (sync .*)$/m.exec(docs)[1].split(" ");
    const cwd = temporaryFolder();
    const folder = new Synced(admin, join(cwd, args[1]));
    const run = folder.start(args, undefined, cwd);
    await eventually(async () => expect(run.stderr).toContain("Watching"));

    const { skills } = await admin.query("{ skills { nodes { name } } }");
    expect(readdirSync(folder.directory).sort()).toEqual(
      [".skillwire-sync", ...skills.nodes.map(({ name }) => name)].sort(),
    );
    expect([...readFileSync(folder.path("tea/data/run"))]).toEqual([255, 0, 254]);
    expect(["data/run", "SKILL.md"].map((path) => statSync(folder.path(`tea/${path}`)).mode & 0o100)).toEqual([
      0o100, 0,
    ]);
    expect(run.stdout).toContain("written tea (project/tea@2)");
    expect(folder.read(".skillwire-sync/.gitignore")).toBe("*\n");
    expect(await run.stop("SIGTERM")).toEqual([0, null]);
  });

  test("a shared name goes to the project's skill, then one's own, and never another user's", async () => {
    const admin = await server.newProject();
    const ann = await admin.invite("ann");
    await ann.create("user/secret");
    await admin.create("user/tea", skillMd("tea", "Mine."));
    const folder = new Synced(admin);
    await folder.sync();
    expect(existsSync(folder.path("secret"))).toBe(false);
    await admin.create("project/tea", TEA);
    expect((await folder.sync()).outcomes("tea")).toEqual(["written"]);
    expect(folder.read("tea/SKILL.md")).toBe(TEA);
    await admin.succeed("archiveSkill", { skillId: "project/tea" });
    await folder.sync();
    expect(folder.read("tea/SKILL.md")).toContain("Mine.");
  });

  test("a folder that it did not write is left alone, unless it is identical", async () => {
    const admin = await server.newProject();
    for (const name of ["tea", "same"]) await admin.create(`project/${name}`);
    const folder = new Synced(admin);
    writeFiles(folder.directory, {
      "tea/SKILL.md": "Mine.",
      "same/SKILL.md": skillMd("same"),
      "other/SKILL.md": "Hi.",
    });
    const run = await folder.sync(["--push"]);
    expect(["tea", "same", "other"].map(run.outcomes)).toEqual([["skipped"], ["adopted"], []]);
    expect(folder.read("tea/SKILL.md")).toBe("Mine.");
    expect((await admin.latest("project/tea")).number).toBe(1);
  });

  test("--label writes that label's versions alone, also after a push", async () => {
    const { admin, folder } = await syncedTea(server);
    await admin.create("project/draft");
    await admin.label("project/tea", "stable", 1);
    await admin.edit("project/tea", "Boil", "Heat");
    await folder.sync();
    const run = await folder.sync(["--label", "stable"]);
    expect([run.outcomes("draft"), folder.read("tea/SKILL.md")]).toEqual([["removed"], TEA]);
    const { skills } = await admin.query("{ skills(scope: BUILTIN) { nodes { name } } }");
    expect(existsSync(folder.path(skills.nodes[0].name))).toBe(true);

    folder.edit("tea/SKILL.md", "Pour", "Tip");
    await folder.sync(["--label", "stable", "--push"]);
    expect((await admin.latest("project/tea")).content).toBe(TEA.replace("Boil", "Heat").replace("Pour", "Tip"));
    expect(folder.read("tea/SKILL.md")).toBe(TEA);
  });

  test("what scans leave out is never pushed, and outlives updates and archiving", async () => {
    const { admin, folder } = await syncedTea(server, { a: "File.", "b/c": "Inside." });
    const own = {
      ".env": "KEY=1",
      ".git/HEAD": "main",
      "data/node_modules/x.js": "1",
      ".SKILL.md.swp": "",
      "a~": "",
      "#a#": "",
    };
    writeFiles(folder.path("tea"), own);
    const files = { "a/d": "Inside.", b: "File." };
    await admin.update("project/tea", { ...put({ ...files, ".env": "KEY=2" }), deleteFiles: ["a", "b/c"] });
    expect((await folder.sync(["--push"])).outcomes("tea")).toEqual(["written"]);
    expect(folder.files("tea")).toEqual({ "SKILL.md": TEA, ...files, ...own });

    await admin.succeed("archiveSkill", { skillId: "project/tea" });
    await folder.sync();
    expect(folder.files("tea")).toEqual(own);
    await admin.succeed("restoreSkill", { skillId: "project/tea" });
    await folder.sync();
    expect(folder.files("tea")).toEqual({ "SKILL.md": TEA, ...files, ...own });
  });

  test("a local delete archives nothing", async () => {
    const { admin, folder } = await syncedTea(server);
    await admin.edit("project/tea", "Pour", "Tip");
    rmSync(folder.path("tea"), { recursive: true });
    await folder.sync(["--push"]);
    expect(folder.read("tea/SKILL.md")).toBe(TEA.replace("Pour", "Tip"));
  });

  test("a redacted version leaves the disk", async () => {
    const { admin, folder } = await syncedTea(server, { "key.txt": "hunter2" });
    await admin.update("project/tea", { deleteFiles: ["key.txt"] });
    await admin.redact("project/tea", [1]);
    await folder.sync();
    expect(Object.values(folder.files(".")).join()).not.toContain("hunter2");
  });
});

describe("pushing", () => {
  test("edits, new files, deletes and executable bits merge with the server's", async () => {
    const { admin, folder } = await syncedTea(server, { "old.md": "Old.", "run.sh": "true" });
    folder.edit("tea/SKILL.md", "Boil", "Heat");
    writeFiles(folder.path("tea"), { "reference/new.md": "New." });
    rmSync(folder.path("tea/old.md"));
    chmodSync(folder.path("tea/run.sh"), 0o755);
    await admin.edit("project/tea", "Pour", "Tip");
    expect((await folder.sync(["--push", "--add"])).outcomes("tea")).toEqual(["pushed"]);
    const merged = {
      "SKILL.md": TEA.replace("Boil", "Heat").replace("Pour", "Tip"),
      "reference/new.md": "New.",
      "run.sh": "true",
    };
    expect([folder.files("tea"), await admin.files("project/tea")]).toEqual([merged, merged]);
    expect(await admin.latest("project/tea", 'file(path: "run.sh") { executable }')).toEqual({
      file: { executable: true },
    });
  });

  test("a conflict keeps both sides, and settles as its message says", async () => {
    const { admin, folder } = await syncedTea(server, { "gone.md": "One.", "notes.md": RECIPE });
    folder.edit("tea/SKILL.md", "Boil", "Heat");
    folder.edit("tea/gone.md", "One", "Two");
    folder.edit("tea/notes.md", "Boil", "Heat");
    const theirs = { "SKILL.md": TEA.replace("Boil", "Warm"), "notes.md": RECIPE.replace("Pour", "Tip") };
    await admin.update("project/tea", { ...put(theirs), deleteFiles: ["gone.md"] });
    await folder.sync(["--push"]);
    const run = await folder.sync(["--push"]);
    expect([run.code, run.outcomes("tea")]).toEqual([1, ["conflict"]]);
    expect(await admin.files("project/tea")).toEqual(theirs);
    expect(folder.read("tea/SKILL.md.server-copy")).toBe(theirs["SKILL.md"]);

    folder.edit("tea/SKILL.md", "Heat", "Heat or warm");
    for (const [, copy] of run.results("tea")[0].message.matchAll(/then delete "(.+?)"/g)) rmSync(folder.path(copy));
    expect((await folder.sync(["--add"])).code).toBe(0);
    expect(await admin.files("project/tea")).toEqual({
      "SKILL.md": TEA.replace("Boil", "Heat or warm"),
      "gone.md": "Two.",
      "notes.md": theirs["notes.md"].replace("Boil", "Heat"),
    });
  });

  test("a file here against a folder there is a conflict too", async () => {
    const { admin, folder } = await syncedTea(server);
    writeFiles(folder.path("tea"), { notes: "Mine." });
    await admin.update("project/tea", put({ "notes/a.md": "Theirs." }));
    expect((await folder.sync(["--push"])).outcomes("tea")).toContain("conflict");
    expect(folder.files("tea")).toEqual({ "SKILL.md": TEA, notes: "Mine.", "notes--a.md.server-copy": "Theirs." });
  });

  test("a reader's edit, and an edit to a built-in, are kept and refused", async () => {
    const { admin, folder } = await syncedTea(server);
    const [{ name }] = (await admin.query("{ skills(scope: BUILTIN) { nodes { name } } }")).skills.nodes;
    writeFiles(folder.directory, { [`${name}/mine.md`]: "Mine." });
    expect((await folder.sync(["--add"])).results(name)).toMatchObject([
      { message: expect.stringContaining("extends") },
    ]);
    folder.edit("tea/SKILL.md", "Boil", "Heat");
    const run = await new Synced(await admin.invite("rita", "READER"), folder.directory).sync(["--push"]);
    expect([run.code, run.outcomes("tea")]).toEqual([1, ["refused"]]);
    expect([folder.read("tea/SKILL.md"), folder.read(`${name}/mine.md`)]).toEqual([
      TEA.replace("Boil", "Heat"),
      "Mine.",
    ]);
  });
});

describe("guards", () => {
  test("a second sync, and another project's, are refused", async () => {
    const { folder } = await syncedTea(server);
    expect(await new Synced(await server.newProject(), folder.directory).sync()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("is synced from project"),
    });
    await folder.watch();
    expect(await folder.sync()).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
  });

  test("a lock taken as release 0.1.0 takes it is respected, and what a kill leaves of it is no obstacle", async () => {
    const { folder } = await syncedTea(server);
    const file = folder.path(".skillwire-sync/lock");
    const lock = new Sqlite(file).exec("BEGIN EXCLUSIVE");
    const journal = readFileSync(`${file}-journal`);
    expect(await folder.sync()).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
    lock.close();
    writeFiles(folder.directory, { ".skillwire-sync/lock-journal": journal });
    expect(await folder.sync()).toMatchObject({ code: 0, stderr: "" });
  });

  test("nothing is written or read through a link", async () => {
    const { admin, folder } = await syncedTea(server);
    const outside = temporaryFolder();
    writeFiles(outside, { "private.txt": "Private." });
    for (const link of ["tea/reference", "linked"]) symlinkSync(outside, folder.path(link));
    await admin.create("project/linked");
    expect((await folder.sync(["--push"])).outcomes("linked")).toEqual(["skipped"]);
    expect((await admin.update("project/tea", put({ "reference/a.md": "A." }))).version.number).toBe(2);
    expect((await folder.sync()).outcomes("tea")).toEqual(["failed"]);

    const other = new Synced(admin);
    mkdirSync(other.directory);
    symlinkSync(outside, other.path(".skillwire-sync"));
    expect((await other.sync()).code).toBe(1);
    expect(readdirSync(outside)).toEqual(["private.txt"]);
  });
});
