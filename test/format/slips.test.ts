import { slipFindings } from "../../dist/format/checks/slips/slips.js";
import { upTo } from "../kit/samples.js";
import { GARBLINGS, NOT_GARBLED, NOT_NOTES, NOTES } from "./slips/samples.js";

const rules = upTo(12).map((number) => `- Rule ${number} is about step ${number * 7} of brewing.`);
const withRules = (...lines) => `---\nname: tea\n---\n\n# Tea\n\n${lines.join("\n")}\n`;
const ORIGINAL = withRules(...rules);

function found(before, after, path = "SKILL.md") {
  const change = { path, before: before && Buffer.from(before), after: Buffer.from(after), replaced: false };
  return slipFindings([change]).map(({ check, line }) => `${check} ${line}`);
}

test.each(NOTES)("%s stands for text only where text has gone", (note) => {
  expect(found(ORIGINAL, withRules(rules[0], note))).toEqual(["PLACEHOLDER 8"]);
  expect(found(ORIGINAL, withRules(...rules, note))).toEqual([]);
});

test.each(NOT_NOTES)("%s may replace a line", (line) => {
  expect(found(ORIGINAL, withRules(...rules.with(3, line)))).toEqual([]);
});

test("a plain note is caught in place of one line, or after a changed one", () => {
  expect(found(ORIGINAL, withRules(...rules.with(3, "(unchanged)")))).toEqual(["PLACEHOLDER 10"]);
  expect(found(ORIGINAL, withRules("- Rule 1 is new. … (rest unchanged)"))).toEqual(["PLACEHOLDER 7"]);
});

test.each(Object.keys(GARBLINGS))("a file is garbled by %s", (name) => {
  for (const before of [ORIGINAL, undefined]) expect(found(before, GARBLINGS[name](ORIGINAL))).toContain("GARBLED 1");
});

test.each(["    10\t- Rule 4 is new.", "10→- Rule 4 is new.", "10|- Rule 4 is new.", "- Rule 4.\\n- Rule 4b."])(
  "an edit that writes %j is garbled",
  (line) => {
    expect(found(ORIGINAL, withRules(...rules.with(3, line)))).toEqual(["GARBLED 10"]);
  },
);

test("code is garbled by escapes outside its strings", () => {
  expect(found(undefined, "#!/bin/sh\\nset -e\\necho hi", "a.sh")).toEqual(["GARBLED 1"]);
  expect(found("import os\nboil_water()\n", "import os\nboil_water()\\npour()\n", "a.py")).toEqual(["GARBLED 2"]);
});

test.each(NOT_GARBLED)("%s may hold %j", (path, text) => {
  expect(found(undefined, text, path)).toEqual([]);
  expect(found("Old text\n", text, path)).toEqual([]);
});
