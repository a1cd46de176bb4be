// Mechanical ports. Each kind takes an outline and returns the port's lines, or nothing if it does not apply.
import { MARKER, outline, seeded, sentencesOf, UNSPACED } from "./outline.js";

const isText = ({ kind }) => kind === "prose" || kind === "item";
const rewrite = (lines, applies, change) =>
  lines.map((line) => (applies(line) ? { ...line, text: change(line.text) } : line));
const replaceIn = (lines, target, text) =>
  rewrite(
    lines,
    (line) => line === target,
    () => text,
  );
const NEW_FILE = { kind: "file" };

function groups(lines, startsGroup) {
  const all = [[]];
  lines.forEach((line, index) => {
    if (index > 0 && startsGroup(line, lines[index - 1])) all.push([]);
    all.at(-1).push(line);
  });
  return all;
}
const sections = (lines) => groups(lines, ({ kind }) => kind === "heading");

const layouts = {
  "split by section": (lines, { below }) =>
    sections(lines).flatMap((section, index) => (index > 0 && below(3) === 0 ? [NEW_FILE, ...section] : section)),
  "split at any line": (lines, { below }) =>
    lines.flatMap((line) => (below(25) === 0 ? [NEW_FILE, { text: "# Carried over\n" }, line] : [line])),
  "code moved to scripts": (lines) => [
    ...lines.filter(({ kind, text }) => kind !== "code" && !/^\s*```/.test(text)),
    { kind: "file", extension: "sh" },
    ...lines.filter(({ kind }) => kind === "code"),
  ],
  "sections reordered": (lines, { shuffle }) => {
    const [first, ...rest] = sections(lines);
    return [...first, ...shuffle(rest).flat()];
  },
  "blocks and items reordered": (lines, { shuffle }) =>
    shuffle(groups(lines, (line, previous) => previous.kind === "blank" || line.kind === "item")).flat(),
  "re-wrapped": (lines, { below }) => {
    const width = 20 + below(80);
    const fill = (text) =>
      UNSPACED.test(text)
        ? text.replace(new RegExp(`.{${width >> 1}}(?=.)`, "gu"), "$&\n")
        : text.replace(new RegExp(`(.{1,${width}})(?: +|$)`, "g"), "$1\n").trimEnd();
    const paragraphs = groups(lines, (line, previous) => line.kind !== "prose" || !isText(previous));
    const joined = paragraphs.map((group) => ({ ...group[0], text: group.map(({ text }) => text).join(" ") }));
    return rewrite(joined, isText, fill);
  },
  restyled: (lines, { pick }) => {
    const marker = pick(["* ", "+ ", "1. ", "7) "]);
    const restyle = (text) =>
      text
        .replace(/^#+ /, "#$&")
        .replace(/^(\s*)(?:[-*+]|\d+\.) /, `$1${marker}`)
        .replace(/\*\*([^*`]+)\*\*/g, pick(["__$1__", "_$1_", "$1"]))
        .replace(/"([^"]*)"/g, "“$1”")
        .replaceAll("'", "’")
        .replace(/ - |—/g, " – ");
    return rewrite(lines, (line) => isText(line) || line.kind === "heading" || line.kind === "row", restyle);
  },
  "CRLF, NFD and another name": (lines) =>
    lines.map((line) => ({
      ...line,
      text: `${(line.kind === "field" ? line.text.replace(/^name:.*/, "name: ported") : line.text).normalize("NFD")}\r`,
    })),
  "paragraphs made lists": (lines) =>
    rewrite(
      lines,
      ({ kind }) => kind === "prose",
      (text) => `- ${text.replace(/([.,] |[。，、])(?=.)/g, "$1\n- ")}`,
    ),
  "lists made paragraphs": (lines) =>
    groups(lines, (line, previous) => line.kind !== "item" || previous.kind !== "item").map((group) =>
      group[0].kind === "item" ? { text: group.map(({ text }) => text.replace(MARKER, "")).join(", ") } : group[0],
    ),
  "text added": (lines, { below }) =>
    lines.flatMap((line) => {
      if (line.kind === "blank" && below(5) === 0) return [line, { text: "See the team's notes for more on this.\n" }];
      if (!isText(line) || below(8) > 0) return [line];
      return [{ ...line, text: line.text.replace(/(?<=[a-z]{3}) (?=[a-z]{3})/, " (as we agreed last spring) ") }];
    }),
};

const WORD = /[A-Za-z]{2,}|\d+|\p{sc=Han}{2}/gu;

/** Changing one of these is renumbering or restyling, and no edit. */
const NUMBERING_OR_TAG = /^\**(?:(?:Step|Phase|Part|Rule|Section) )?\d[\d.]*[a-z]?(?=[.:) ])|<\/?\w[^<>]*>/gi;
const blank = (text) => " ".repeat(text.length);

function changeWord(kinds) {
  return (lines, { pick }) => {
    const body = ({ kind, text }) =>
      kind === "code" ? text.replace(MARKER, "") : text.replace(MARKER, "").replace(NUMBERING_OR_TAG, blank);
    const line = pick(lines.filter((line) => kinds.includes(line.kind) && body(line).match(WORD)));
    if (!line) return undefined;
    const { 0: word, index } = pick([...body(line).matchAll(WORD)]);
    const at = line.text.length - body(line).length + index;
    const other = UNSPACED.test(word) ? "斑马" : /\d/.test(word) ? `${Number(word) + 17}` : "zebra";
    const text = line.text.slice(0, at) + other + line.text.slice(at + word.length);
    return { lines: replaceIn(lines, line, text), at: [line.number] };
  };
}

function changeFirst(kinds, pattern, replacement) {
  return (lines, { pick }) => {
    const line = pick(lines.filter(({ kind, text }) => kinds.includes(kind) && pattern.test(text)));
    return line && { lines: replaceIn(lines, line, line.text.replace(pattern, replacement)), at: [line.number] };
  };
}

const edits = {
  "one word changed in prose": changeWord(["prose", "item", "row"]),
  "one word changed in a heading": changeWord(["heading"]),
  "one word changed in code": changeWord(["code"]),
  "an operator changed": changeFirst(["code"], / [=<>+] /, " != "),
  "a link target changed": changeFirst(["prose", "item"], /\]\([^)]+\)/, "](moved/elsewhere.md)"),
  "a term renamed throughout": (lines, { pick }) => {
    const term = pick(lines.flatMap(({ text }) => text.match(/\b[a-z]{5,}\b|\p{sc=Han}{2}/gu) ?? []));
    const [pattern, other] = UNSPACED.test(term) ? [term, "斑马"] : [new RegExp(`\\b${term}\\b`, "gi"), "zebra"];
    return { lines: lines.map((line) => ({ ...line, text: line.text.replaceAll(pattern, other) })) };
  },
};

function dropLine(kind) {
  return (lines, { pick }) => {
    const line = pick(lines.filter((line) => line.kind === kind));
    return line && { lines: lines.filter((other) => other !== line), at: [line.number] };
  };
}

function halve(text) {
  const separator = UNSPACED.test(text) ? "" : " ";
  const parts = text.split(separator);
  return parts.length < 4 ? undefined : parts.slice(0, parts.length >> 1).join(separator);
}

function changeSentence(change) {
  return (lines, { pick }) => {
    const { line, text } = pick(sentencesOf(lines).filter(({ text }) => change(text) !== undefined)) ?? {};
    const changed = line?.text.replace(text, () => change(text));
    return line && { lines: replaceIn(lines, line, changed), at: [line.number] };
  };
}

const losses = {
  'a "not" dropped': changeFirst(["prose", "item"], /\b(?:not|[Nn]ever) |不/, ""),
  "a sentence dropped": changeSentence(() => ""),
  "a list item dropped": dropLine("item"),
  "a table row dropped": dropLine("row"),
  "a code line dropped": dropLine("code"),
  "a heading dropped": dropLine("heading"),
  "a sentence cut in half": changeSentence((text) => halve(text)?.concat(".")),
  "a section summarised": (lines, { pick }) => {
    const section = pick(sections(lines).filter((all) => all[0].kind === "heading" && all.filter(isText).length > 1));
    if (!section) return undefined;
    const words = section.filter(isText).flatMap(({ text }) => text.match(WORD) ?? []);
    const gist = words.filter((_, index) => index % 4 === 0).slice(0, 12);
    const summary = { text: `\nIn short: ${gist.join(" ")}.\n` };
    const kept = lines.flatMap((line) =>
      line === section[0] ? [line, summary] : section.includes(line) ? [] : [line],
    );
    return { lines: kept, at: section.map(({ number }) => number) };
  },
};

function filesOf(lines) {
  return groups(lines, ({ kind }) => kind === "file").map((group, index) => ({
    path: index === 0 ? "SKILL.md" : `parts/${index}.${group[0].extension ?? "md"}`,
    bytes: Buffer.from(group.map(({ text }) => text).join("\n")),
  }));
}

/**
 * One port of each kind that applies. `at` holds the source lines that the report should name. With an odd seed, each
 * edit and loss is hidden in a port that is also laid out anew.
 */
export function* portsOf(source, seed) {
  const random = seeded(seed + source.length * 1000);
  const lines = outline(source);
  for (const [kind, layout] of Object.entries(layouts)) {
    yield { kind, verdict: "PASS", files: filesOf(layout(lines, random)) };
  }
  for (const [verdict, changes] of Object.entries({ PASS: edits, FAIL: losses })) {
    for (const [kind, change] of Object.entries(changes)) {
      const changed = change(lines, random);
      if (!changed) continue;
      const layout = seed % 2 ? random.pick(Object.keys(layouts)) : undefined;
      const files = filesOf(layout ? layouts[layout](changed.lines, random) : changed.lines);
      yield { kind, layout, verdict, files, at: changed.at };
    }
  }
}

/** Whether the verdict is right, and the report names the changed line or a line with the same text. */
export function isRight(source, { verdict, at }, report) {
  if (report.verdict !== verdict || !at) return report.verdict === verdict;
  const lines = source.split(/\r?\n/).map((text) => text.trim());
  const changed = new Set(at.map((number) => lines[number - 1]));
  return (verdict === "PASS" ? report.edited : report.missing).some(({ line, text }) =>
    text.split("\n").some((_, offset) => changed.has(lines[line - 1 + offset])),
  );
}
