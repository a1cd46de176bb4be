const NUMERAL = "[一二三四五六七八九十百零〇\\p{Nd}]{1,6}";
const ROMAN = "[ivx]{1,5}|[IVX]{1,5}";
const COUNTER = String.raw`(?:\p{Nd}{1,9}(?:\.\p{Nd}{1,3}){0,4}[a-z]?|${ROMAN}|\p{L}\p{M}?|στ|ΣΤ)`;
const DIVISIONS =
  "no. step section article art. chapter part phase rule clause item appendix schritt abschnitt artikel kapitel teil regel " +
  "étape chapitre partie règle paso artículo sección capítulo regla passo etapa artigo seção articolo sezione fase " +
  "stap steg trin krok шаг статья раздел глава пункт крок adım madde bước điều langkah pasal βήμα άρθρο चरण भाग धारा " +
  "المادة الخطوة שלב סעיף ข้อที่ ข้อ หมวดที่ หมวด ขั้นตอนที่ 步骤 步驟 手順 ステップ";
const DIVISION = DIVISIONS.split(" ")
  .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
  .join("|")
  .replaceAll(".", "\\.");

const BULLET = String.raw`(?:[-*+–—]|[-=]{1,2}>|[→⇒➔➜»▸]|;{1,3}|\/\/|(?:[*#.=-]{1,6})(?= +\S)|o(?=\t| {2}| \p{Lu})|[Øüðv§](?=\t| {2}))(?:[ \t]+|$)|[•·・●○◦▪▫■□◆◇‣⁃►▶➢➤※☐\uE000-\uF8FF]`;
const NUMBER = [
  // 1.  a)  iv.  ١-  1°  But "z. B." and "J. Smith" differ from "b. Wash" only in the dot that follows.
  String.raw`${COUNTER}[.)](?![ \t]\p{L}\.)(?:[ \t]+|$|(?=\*))|\p{Nd}{1,2}(?:\.?[°ºª-])[ \t]+(?=\p{L})|\p{sc=Arabic}ـ?- `,
  // (1)  （一）  一、  ①
  `[(（](?:${COUNTER}|${NUMERAL})[)）]|(?:${NUMERAL}|[a-zA-Z\\p{sc=Katakana}])[、．）](?!\\p{Nd})|[①-⒛❶-➓㉠-㉻]`,
  String.raw`\p{Nd}{1,2}\.(?=\p{Lo})|\d\uFE0F?\u20E3`,
  "(?:أول|ثاني|ثالث|رابع|خامس|سادس|سابع)\\p{M}?ا\\p{M}? ?[:،-]|[첫둘셋넷]째[,.]|第[一二三四五六七八九十][，、：]",
  // A lone letter or numeral before a wide space, as in "ア　" and "一　".
  String.raw`(?:[\p{sc=Katakana}\p{sc=Hangul}甲乙丙丁戊]|${NUMERAL})\u3000|[ㄱ-ㅎ㈀-㉃Ⅰ-ⅻⒶ-ⓩ㋐-㋾][.、)]?|[甲乙丙丁戊][、．]|\p{sc=Hebrew}['׳][.)]? `,
  String.raw`【${NUMERAL}】|[壹貳贰參叁肆伍陸陆][、．]|\p{Nd}{1,2}(?:।|\.-|\.\)|\.?[°ºª][.)]|ος|η\)) `,
  // "2.1 Scope", but not "2.5 GB" or "2.5 mg".
  String.raw`\d{1,2}(?:\.\d{1,2}){1,4}(?:\t|[ ]+(?=[*"“]*(?:\p{Lu}[\p{Ll} ]|\p{Lu}{4}|\p{Lo}{2})))`,
  // § 1  第3条  제1조  Step 2:
  String.raw`§ ?${COUNTER}\.?(?= |$)|第${NUMERAL}[条條章节節步項项][:：、]?|제 ?\d{1,3} ?[조장항절]|\d{1,2}단계[:.]?`,
  String.raw`(?:${DIVISION}) ?#?(?:${COUNTER}|${NUMERAL}|1er)[º°]?(?: ?[:：.)–—-](?!\d)|$|(?=\*| \p{Lu}|\t))`,
].join("|");
const MARKERS = new RegExp(
  String.raw`^[\s>]*(?:(?:${BULLET}|#{1,6}(?:[ \t]+|$)|\[[ xX]\] |\[\*\]|(?:\*\*)?(?:${NUMBER}))[ \t\u3000]*(?:> )*)*`,
  "u",
);

export const LONGEST_MARKER = 200;

/** How much of the line is indentation and quote, list or section markers, in any script. */
export function markerLength(line: string): number {
  return MARKERS.exec(line.slice(0, LONGEST_MARKER))?.[0].length ?? 0;
}
