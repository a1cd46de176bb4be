import { becomes, type Rule } from "./rule.js";

const IRREGULAR: Record<string, string> = { ca: "can", wo: "will", sha: "shall" };

/** Two ways to write one thing. These apply to the source and the port alike, in code too. */
export const SPELLINGS: Rule[] = [
  becomes(/[\u00AD\u200B\u2060]|\bmailto:|\btel:(?=[+\d])/g, ""),
  becomes(/[\u00A0\u202F]/g, " "),
  // A footnote's mark after a word. After a unit such as "m" or "km", it is a power.
  becomes(/[¹²³⁴-⁹](?<=(?:\p{L}{4}|[\p{L})][.,;])[¹²³⁴-⁹])|\[\d\d?\](?<=\p{L}[.,]\[\d\d?\])/gu, ""),
  // A link that shows its own address says it once.
  { pattern: /\[(https?:[^\s[\]]{1,300}|[\w.+-]{1,64}@[\w.-]{1,200})\]\(\1\)/g, replace: ([, address]) => address },
  becomes(/<([\w.+-]{1,64}@[\w.-]{1,200})>(?<=\1 ?<\1>)/g, ""),
  // With its "not" spelled out, "don't" cannot become "do" by a mere change of spelling.
  {
    pattern: /\b(?:([a-z]{2,6})n['’]t|(can)not)\b/gi,
    replace: ([, verb, can]) => `${can ?? IRREGULAR[verb?.toLowerCase() ?? ""] ?? verb} not`,
  },
  // Text that has moved into or out of a JSON string.
  { pattern: /\\u([\da-f]{4})/gi, replace: ([, code = ""]) => String.fromCharCode(Number.parseInt(code, 16)) },
  becomes(/\\{1,2}n/g, "␤"),
];
