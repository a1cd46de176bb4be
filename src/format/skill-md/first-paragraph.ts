const HEADING = /^#{1,6}(?:\s|$)/;
const UNDERLINE = /^(?:=+|-+)$/;
export const CODE_FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
/** Rules, table rows, images and badges, and lines that are only HTML. */
const DECORATION = /^(?:[-*_= ]+$|\||\[?!\[|<.*>$)/;

/** The first paragraph of prose in Markdown, on one line; failing that its first heading, or nothing. */
export function firstParagraph(markdown: string): string {
  let paragraph: string[] = [];
  let heading = "";
  let skipUntil: string | undefined;
  for (const [text] of markdown.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    const line = text.trim();
    if (skipUntil) {
      if (line.includes(skipUntil)) skipUntil = undefined;
    } else if (paragraph.length === 1 && UNDERLINE.test(line)) {
      heading ||= paragraph.join("");
      paragraph = [];
    } else {
      skipUntil = line.startsWith("<!--") && !line.includes("-->") ? "-->" : CODE_FENCE.exec(line)?.[0];
      if (HEADING.test(line)) heading ||= line.replace(HEADING, "").trim();
      else if (line && !skipUntil && !DECORATION.test(line)) {
        paragraph.push(line.replace(/^>\s*/, ""));
        continue;
      }
      if (paragraph.length > 0) break;
    }
  }
  return paragraph.join(" ").trim() || heading;
}
