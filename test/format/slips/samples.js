// What models send, and what only looks like it. Model-written and model-labelled.

export const NOTES = [
  "... rest unchanged ...",
  "… (rest of the file unchanged) …",
  "[rest of file remains the same]",
  "(other rules unchanged)",
  "other rules unchanged",
  "<!-- existing content -->",
  "<!-- ... existing sections ... -->",
  "// ... existing code ...",
  "# ... rest of the file ...",
  "[... previous content ...]",
  "[Remaining sections omitted for brevity]",
  "(unchanged)",
  "The rest of the document is unchanged.",
  "Everything else stays the same.",
  "Rules 2-40 as before.",
  "- ... (38 more rules)",
  "*[Keep the existing steps here]*",
  "_(same as before)_",
  "[...]",
  "...",
  "[truncated]",
  "<rest of skill goes here>",
  "/* remaining functions unchanged */",
  "{{ existing content }}",
  "## Remaining sections (no changes)",
  "(snip)",
  "[Original content continues below]",
  "All other sections remain as they were.",
  "**[Rest of the skill unchanged]**",
  "Keep the rest of the file as is.",
  "> (previous steps unchanged)",
  "3-40. (unchanged)",
  "# rest of file",
  "(Rest unverändert)",
  "… übrige Regeln wie bisher …",
  "[le reste est inchangé]",
  "(el resto sin cambios)",
  "Las demás reglas siguen igual.",
  "(restante inalterado)",
  "[resto invariato]",
  "(de rest ongewijzigd)",
  "(reszta bez zmian)",
  "... остальное без изменений ...",
  "（其余内容保持不变）",
  "其他规则不变",
  "（以下省略）",
  "（残りは変更なし）",
  "(나머지는 동일)",
  "(geri kalanı aynı)",
  "(phần còn lại giữ nguyên)",
  "(الباقي دون تغيير)",
  "(बाकी अपरिवर्तित)",
];

/** Each may take the place of a line. */
export const NOT_NOTES = [
  "Leave the other fields unchanged.",
  "All other fields remain unchanged.",
  "If the file is unchanged, skip it.",
  "Use the same as above.",
  "- Run the rest of the tests.",
  "## Other rules",
  "## Existing code",
  "b ??= 10; // b = 5 (unchanged)",
  "See [the other rules](reference/rules.md).",
  "Wait for it...",
  "# Load the existing file",
  "def run(self): ...",
  "const { a, ...rest } = props;",
  "Output is truncated at 100 lines.",
  "(optional)",
];

/** Ways to garble a whole text. */
export const GARBLINGS = {
  "cat -n": numbered((number) => `${String(number).padStart(6)}\t`),
  "a tab": numbered((number) => `${number}\t`),
  "a padded arrow": numbered((number) => `${String(number).padStart(6)}→`),
  "an arrow": numbered((number) => `${number}→`),
  "a bar": numbered((number) => `${number}|`),
  "a spaced bar": numbered((number) => `${String(number).padStart(4)} | `),
  "grep -n": numbered((number) => `${number}:`),
  "L and a colon": numbered((number) => `L${number}: `),
  "escaped breaks": (text) => text.replaceAll("\n", "\\n"),
  "escaped CRLF": (text) => text.replaceAll("\n", "\\r\\n"),
  "JSON, twice": (text) => JSON.stringify(text),
};

function numbered(prefix) {
  return (text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line, index) => prefix(index + 1) + line)
      .join("\n");
}

/** By path. */
export const NOT_GARBLED = [
  ["a.md", "1. Boil\n2. Rinse\n3. Pour\n"],
  ["a.md", "1: Boil\n2: Rinse\n3: Pour\n"],
  ["a.md", "1\tBoil\n2\tRinse\n3\tPour\n"],
  ["a.md", "1 → Boil\n2 → Rinse\n3 → Pour\n"],
  ["a.md", "Step | Do\n---|---\n1 | Boil\n2 | Rinse\n3 | Pour\n"],
  ["a.md", "It prints:\n\n```\n     1\tfoo\n     2\tbar\n     3\tbaz\n```\n"],
  ["a.md", 'Split on \\n or \\r\\n. Use `a.\\nB`, or "One.\\nTwo."\n'],
  ["a.md", "Open C:\\new\\notes\\next, where $a\\neq\\nu$.\n"],
  ["a.md", "```mermaid\nA[Boil.\\nPour] --> B\n```\n"],
  ["a.tsv", "1\tapple\n2\tpear\n3\tplum\n"],
  ["a.txt", "1|apple|3\n2|pear|4\n3|plum|5\n"],
  ["a.json", JSON.stringify({ text: "# Tea\n\n- Boil\n  - Rinse\n\nPour" })],
  ["a.py", "print(f'One\\n\\n  Two\\n\\nThree')"],
  ["a.yaml", "1: one\n2: two\n3: three\n"],
];
