import { isRunnable, kindOf, placementWarnings } from "../../src/format/files/file-kinds.js";
import { describeFile } from "../../src/format/files/files.js";

test.each([
  ["SKILL.md", "", false, "CONTRACT", false, false],
  ["references/api.md", "", false, "REFERENCE", false, false],
  ["reference/api.md", "", true, "REFERENCE", true, false],
  ["reference/run.py", "", false, "REFERENCE", false, true],
  ["reference/run", "#!/bin/sh", false, "REFERENCE", true, true],
  ["data/run.py", "", false, "DATA", true, false],
  ["scripts/deep/run.mjs", "", false, "DATA", true, false],
  ["scripts/table.json", "", false, "DATA", false, false],
  ["assets/page.js", "", false, "DATA", false, false],
  ["database/run.py", "", false, "OTHER", false, false],
])("classifies %s", (path, text, executable, kind, runnable, warned) => {
  const file = describeFile(path, Buffer.from(text), executable);
  expect([kindOf(path), isRunnable(file)]).toEqual([kind, runnable]);
  expect(placementWarnings([file]).map((warning) => warning.path)).toEqual(warned ? [path] : []);
});
