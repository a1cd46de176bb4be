import { markdown } from "@codemirror/lang-markdown";
import { tags } from "@lezer/highlight";

/** Markdown with frontmatter, which would otherwise be shown as a heading. It inserts no text as the user types. */
export const skillMarkdown = markdown({
  addKeymap: false,
  completeHTMLTags: false,
  pasteURLAsLink: false,
  extensions: {
    defineNodes: [{ name: "Frontmatter", block: true, style: tags.comment }],
    parseBlock: [
      {
        name: "Frontmatter",
        before: "HorizontalRule",
        parse(context, line) {
          const atFence = () => line.text.trimEnd() === "---";
          if (context.lineStart > 0 || !atFence()) return false;
          while (context.nextLine() && !atFence());
          context.nextLine();
          context.addElement(context.elt("Frontmatter", 0, context.prevLineEnd()));
          return true;
        },
      },
    ],
  },
});
