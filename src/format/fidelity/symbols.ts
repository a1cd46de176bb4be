// What the spaces and punctuation between two words say, once their style is taken away.
import { markerLength } from "./markers.js";

const DASH = /[\p{Pd}−]/gu;
const QUOTE = /['‘’“”„«»]/g;

/** Code with one kind of quote, dash and space. A line that is continued is one line. */
export function plainCode(text: string): string {
  return text
    .normalize("NFKC")
    .replace(DASH, "-")
    .replace(QUOTE, '"')
    .replace(/\\\r?\n/g, " ")
    .replace(/\s+/g, " ");
}

export const bareCode = (text: string) => plainCode(text).replaceAll(" ", "");

export function withoutMarkers(gap: string): string {
  return gap.replace(/(?<=\n).+/g, (line) => `${line}x`.slice(Math.min(line.length, markerLength(`${line}x`)), -1));
}

/** In the order that they apply. Each leaves a space, or nothing, where prose can differ without saying anything else. */
const STYLE: [RegExp, string][] = [
  [/(?<=\s)\*(?=\s|\.\w)|(?<=\/)\*/g, "∗"],
  [/\uFE0F|[\p{Cf}\p{Pi}\p{Pf}„"'*_`\\]/gu, ""],
  [/[()[\]{}|#•·、。「」『』【】¿¡␤،؛؟।]|={2,}(?=\s*\n)/g, " "],
  [/(?<=\S)\.+(?=[\s,;:]|$)|[,;:?]|!(?![=\w])/g, " "],
  [/-+(?=\s)/g, " "],
  [/\s+/g, " "],
  // A space matters next to a slash, and before a dot or a dash, where it starts a path or a flag.
  [/(?<!\/) (?![/.-])/g, ""],
];

/** The gap's operators, signs, units and paths. `left` and `right` are the characters around it. */
export function plainProse(gap: string, left: string, right: string): string {
  if (/\d/.test(left) && /\d/.test(right) && /^(?:[.,:]| ?[\p{Pd}−] ?)$/u.test(gap)) return bareCode(gap);
  // A hyphen may come and go between words, and a dash is a pause.
  if (left && right && /^(?:\p{Pd}|--|-\s*\n\s*)$/u.test(gap)) return "";
  const text = withoutMarkers(
    gap
      .replace(/[—。！？]/g, " ")
      .normalize("NFKC")
      .replace(DASH, "-"),
  );
  const framed = `${left ? "x" : " "}${text}${right ? "x" : " "}`;
  return STYLE.reduce((plain, [style, by]) => plain.replace(style, by), framed)
    .replaceAll("x", "")
    .replace(/>=/g, "≥")
    .replace(/<=/g, "≤");
}
