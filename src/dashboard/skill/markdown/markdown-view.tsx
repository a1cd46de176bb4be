import "./markdown.css";
import type { Root } from "hast";
import { memo, useEffect, useMemo } from "react";
import Markdown, { type Components } from "react-markdown";
import { Notice } from "../../ui/notice.js";
import { Visible } from "../../ui/visible.js";
import { PlainText } from "../files/plain-text.js";
import type { Shown } from "../shown.js";
import { InvisibleLines } from "./invisible-lines.js";
import { MarkdownLink, MarkdownPicture, SourceContext } from "./references.js";
import { useParsed } from "./use-parsed.js";

const FRONTMATTER = /^\s*---[ \t]*\r?\n(?=[\w"'#])(.{0,20000}?)\r?\n---[ \t]*(?:\r?\n|$)/s;

const COMPONENTS: Components = {
  a: MarkdownLink,
  img: MarkdownPicture,
  // The worker puts these around text with invisible characters. Markdown itself makes none.
  span: ({ children }) => <Visible text={String(children)} />,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table must scroll from the keyboard
    <table tabIndex={0}>{children}</table>
  ),
};

/** Frontmatter, raw HTML and its comments show as text, since an agent reads them too. */
export function MarkdownView({ shown, path, text }: { shown: Shown; path: string; text: string }) {
  const [fenced = "", frontmatter] = FRONTMATTER.exec(text) ?? [];
  const tree = useParsed(text.slice(fenced.length).replace(/^\uFEFF/, ""));
  const source = useMemo(() => ({ shown, path }), [shown, path]);
  if (tree === null) {
    return (
      <div className="stack">
        <Notice>This is too long or too intricate to render, so it is shown as plain text.</Notice>
        <PlainText text={text} />
      </div>
    );
  }
  return (
    <div className="stack" aria-busy={!tree}>
      <InvisibleLines text={text} />
      {frontmatter && (
        <pre className="frontmatter">
          <Visible text={frontmatter} />
        </pre>
      )}
      <SourceContext value={source}>{tree ? <Drawn tree={tree} /> : <p className="muted">Rendering…</p>}</SourceContext>
    </div>
  );
}

const Drawn = memo(function Drawn({ tree }: { tree: Root }) {
  // The browser looked for the address's heading before there was one.
  useEffect(
    () => void document.querySelector(`.prose [id="${CSS.escape(location.hash.slice(1))}"]`)?.scrollIntoView(),
    [],
  );
  // The worker's tree stands in for a parse, and the components judge each address for themselves.
  return (
    <article className="prose">
      <Markdown rehypePlugins={[() => () => tree]} urlTransform={(url) => url} components={COMPONENTS} />
    </article>
  );
});
