import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** Every colour is one of the page's variables, so one theme serves light and dark. */
export const codeTheme = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "13px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65" },
    ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
    ".cm-line": { padding: "0 14px 0 8px" },
    ".cm-gutters": { paddingLeft: "8px", border: "none", background: "var(--surface)", color: "var(--muted)" },
    ".cm-activeLine": { background: "none" },
    "&.cm-focused .cm-activeLine": { background: "#8888880f" },
    ".cm-panels": { borderColor: "var(--line)", background: "var(--canvas)", color: "inherit" },
    ".cm-panel.cm-search": { padding: "6px 10px" },
    ".cm-panel.cm-search [name=close]": { color: "inherit" },
    ".cm-textfield, .cm-button, .cm-button:active": {
      border: "1px solid var(--line-strong)",
      borderRadius: "var(--radius)",
      background: "var(--surface)",
      fontSize: "12px",
    },
    ".cm-searchMatch": { background: "var(--warn-soft)", outline: "1px solid var(--warn)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.heading, color: "var(--accent)", fontWeight: "650" },
      { tag: tags.strong, fontWeight: "650" },
      { tag: tags.emphasis, fontStyle: "italic" },
      { tag: [tags.link, tags.url, tags.tagName, tags.propertyName], color: "var(--accent)" },
      { tag: [tags.monospace, tags.string], color: "var(--good)" },
      { tag: [tags.processingInstruction, tags.contentSeparator, tags.comment, tags.quote], color: "var(--muted)" },
    ]),
  ),
];
