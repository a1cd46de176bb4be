import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { diff } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "react";
import { codeTheme } from "./code-theme.js";
import { invisibleMarks } from "./invisible-marks.js";
import { skillMarkdown } from "./skill-markdown.js";

/** Tab is left unbound, so it moves on to the next control. */
const BASICS = [
  lineNumbers(),
  history(),
  highlightActiveLine(),
  invisibleMarks,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  codeTheme,
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "File contents", tabindex: "0" }),
  EditorView.cspNonce.of(document.querySelector<HTMLElement>("meta[property=csp-nonce]")?.nonce ?? ""),
];

export function CodeEditor(props: { path: string; text: string; onChange(text: string): void }) {
  const { path, text } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);

  useLayoutEffect(() => {
    latest.current = props;
  });

  useLayoutEffect(() => {
    const tellOfTyping = EditorView.updateListener.of(({ transactions, state }) => {
      const typed = transactions.some((step) => step.docChanged && !step.annotation(Transaction.remote));
      if (typed) latest.current.onChange(state.doc.toString());
    });
    const editor = new EditorView({
      doc: latest.current.text,
      parent: parent.current ?? undefined,
      extensions: [BASICS, tellOfTyping, /\.(md|markdown)$/i.test(path) ? skillMarkdown : []],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [path]);

  // Text from elsewhere arrives as small changes, so the cursor stays put, and Undo cannot take it back.
  useLayoutEffect(() => {
    const shown = view.current?.state.doc.toString() ?? text;
    if (shown === text) return;
    view.current?.dispatch({
      changes: diff(shown, text, { scanLimit: 500, timeout: 100 }).map(({ fromA, toA, fromB, toB }) => ({
        from: fromA,
        to: toA,
        insert: text.slice(fromB, toB),
      })),
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [text]);

  return <div ref={parent} className="code-editor" />;
}
