/** A fence may be indented in a list, or stand in a quotation. */
const FENCE = /^[ \t>]{0,32}(`{3,}|~{3,})(.*)/gm;

/** Markdown with spaces in place of its fenced code, so that everything else keeps its place. */
export function withoutCodeBlocks(markdown: string): string {
  let prose = "";
  let open: string | undefined;
  for (const { 0: line, 1: fence = "", 2: rest = "", index } of markdown.matchAll(FENCE)) {
    if (!open && !rest.includes("`")) {
      prose += markdown.slice(prose.length, index);
      open = fence;
    } else if (open && fence.startsWith(open) && rest.trim() === "") {
      prose = prose.padEnd(index + line.length);
      open = undefined;
    }
  }
  return open ? prose : prose + markdown.slice(prose.length);
}
