import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { skillMd } from "../kit/samples.js";
import { startServer } from "../kit/server.js";

test("a redaction that another program's read holds up says so, and can be finished", async () => {
  const [data, secret] = [join(temporaryFolder(), "data"), "hunter2"];
  const { root } = await startServer({ store: ["--data", data] });
  await root.create("project/tea", skillMd("tea", secret));
  await root.edit("project/tea", secret, "Gone.");
  const reader = new Sqlite(join(data, "skillwire.db"), { readonly: true });
  onCleanup(() => reader.close());
  reader.exec('BEGIN; SELECT * FROM "Blob"');
  await expect(root.redact("project/tea", [1])).rejects.toThrow(/still be in the database's files.*another program/);
  reader.close();
  await root.redact("project/tea", [1]);
  expect(readdirSync(data).filter((name) => readFileSync(join(data, name)).includes(secret))).toEqual([]);
});
