import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { skillMd, writeFiles } from "../../kit/samples.js";

// The model knows nothing of diffs. A file is a few cells, which are lines too far apart for a merge to confuse, and
// each edit puts a marker in one that no other edit has. So a marker says whose work a line is, wherever it turns up.

/** Markers by cell, as in `{ "SKILL.md#0": "ana-12" }`. */
export type Cells = Record<string, string>;

const SLOTS = [0, 1, 2];

export const SECRET = "password=hunter2\n";
/** Kept local by the skill's own .gitignore, by the repository's, and by Skillwire's own rule. */
export const IGNORED = ["data/state.json", "login.private", ".env"];
export const IGNORE_RULES = {
  ofSkill: { ".gitignore": "data/\n" },
  ofRepository: { ".gitignore": "*.private\n.env\n" },
};

export const pathOf = (cell: string) => cell.split("#")[0];
export const pathsOf = (cells: Cells) => [...new Set(Object.keys(cells).map(pathOf))].sort();
export const cellsOf = (...all: Cells[]) => Object.keys(Object.assign({}, ...all)).sort();
export const changed = (before: Cells, after: Cells) => cellsOf(before, after).filter((c) => before[c] !== after[c]);

export function only(cells: Cells, wanted: (cell: string) => boolean): Cells {
  return Object.fromEntries(Object.entries(cells).filter(([cell]) => wanted(cell)));
}

export function newFile(path: string, marker: () => string): Cells {
  return Object.fromEntries(SLOTS.map((slot) => [`${path}#${slot}`, marker()]));
}

export function render(path: string, cells: Cells) {
  const parts = SLOTS.map((n) => `## Step ${n}\nBefore ${n}.\n${n} = ${cells[`${path}#${n}`]}\nAfter ${n}.`);
  return path === "SKILL.md" ? skillMd("drink", parts.join("\n")) : `${parts.join("\n")}\n`;
}

/** Fails on a file that is anything but its cells, such as one with a line doubled or with mixed line endings. */
export function parse(path: string, text: string): Cells {
  const cells = Object.fromEntries([...text.matchAll(/^(\d) = (\S+)/gm)].map(([, n, mark]) => [`${path}#${n}`, mark]));
  expect(text).toBe(inEndingsOf(text, render(path, cells)));
  return cells;
}

export function parseAll(files: Record<string, string>): Cells {
  const texts = Object.entries(files).filter(([path]) => path.endsWith(".md"));
  return Object.assign({}, ...texts.map(([path, text]) => parse(path, text)));
}

export function readFolder(folder: string): Cells {
  const paths = existsSync(folder) ? readdirSync(folder).filter((path) => path.endsWith(".md")) : [];
  return parseAll(Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")])));
}

/** Writes as an editor does, which keeps a file's line endings. */
export function writeFolder(folder: string, cells: Cells) {
  for (const path of new Set(changed(readFolder(folder), cells).map(pathOf))) {
    const file = join(folder, path);
    const old = existsSync(file) ? readFileSync(file, "utf8") : "";
    if (pathsOf(cells).includes(path)) writeFiles(folder, { [path]: inEndingsOf(old, render(path, cells)) });
    else rmSync(file);
  }
}

function inEndingsOf(model: string, text: string) {
  return model.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}
