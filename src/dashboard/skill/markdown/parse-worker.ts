import type { Element, Root } from "hast";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { invisibleRuns } from "../../../format/reveal.js";
import { anchorOf } from "./targets.js";

// Past these, drawing the tree would stall the page, however quickly it was parsed.
const MOST_NODES = 40_000;
/** One long address, defined once, is copied to every link that refers to it. */
const MOST_ADDRESS_CHARACTERS = 1_000_000;
const MOST_DEPTH = 50;
const MOST_PICTURES = 40;

export type ParseReply = "started" | Root | null;

const reply = (message: ParseReply) => postMessage(message);

addEventListener("message", ({ data }: MessageEvent<string>) => {
  reply("started");
  Markdown({
    children: data,
    remarkPlugins: [remarkGfm],
    remarkRehypeOptions: { footnoteLabelProperties: { className: ["unseen"] } },
    rehypePlugins: [() => (tree: Root) => reply(prepare(tree) ? tree : null)],
  });
});

/** Readies the tree for the page, and says whether it is small enough to draw. */
function prepare(tree: Root): boolean {
  const anchors = new Map<string, number>();
  let nodes = 0;
  let pictures = 0;
  let addressCharacters = 0;

  const nameHeading = (heading: Element) => {
    const anchor = anchorOf(textOf(heading));
    const repeats = anchors.get(anchor) ?? 0;
    anchors.set(anchor, repeats + 1);
    heading.properties.id ??= repeats ? `${anchor}-${repeats}` : anchor;
    // The page has its own h1.
    heading.tagName = `h${Math.min(Number(heading.tagName[1]) + 1, 6)}`;
  };

  const visit = (node: Root | Root["children"][number], depth: number): boolean => {
    if (++nodes > MOST_NODES || depth > MOST_DEPTH) return false;
    delete node.position;
    if (node.type === "element") {
      const { href, src, title = "" } = node.properties;
      addressCharacters += `${href ?? src ?? ""}${title}`.length;
      if (addressCharacters > MOST_ADDRESS_CHARACTERS) return false;
      if (/^h[1-6]$/.test(node.tagName)) nameHeading(node);
      if (node.tagName === "img") node.properties.hidden = ++pictures > MOST_PICTURES;
    }
    if (!("children" in node)) return true;
    if (!node.children.every((child) => visit(child, depth + 1))) return false;
    node.children.forEach((child, index) => {
      if (!("value" in child)) return;
      const runs = [...invisibleRuns(child.value)].length;
      nodes += 2 * runs;
      const text = { type: "text", value: child.value } as const;
      if (runs > 0) node.children[index] = { type: "element", tagName: "span", properties: {}, children: [text] };
    });
    return nodes <= MOST_NODES;
  };
  // A block of HTML or of prompt tags keeps its lines.
  tree.children = tree.children.map((node) =>
    node.type === "raw"
      ? { type: "element", tagName: "p", properties: { className: ["raw-block"] }, children: [node] }
      : node,
  );
  return visit(tree, 0);
}

function textOf(node: Element["children"][number]): string {
  return node.type === "element" ? node.children.map(textOf).join("") : node.value;
}
