// The words with which a writer says "the text that was here is still here".

/** A pattern for any of these whole words, or of these stretches in scripts that put no spaces between words. */
function anyOf(words: string[], unspaced = ""): RegExp {
  return new RegExp(`(?<![a-zа-я])(?:${words.join("|")})(?![a-zа-я])${unspaced && `|${unspaced}`}`, "i");
}

const SAME = anyOf(
  [
    "unchanged|unmodified|unaltered|untouched|omitted|truncated|elided|snip(?:ped)?|abridged|not shown|for brevity|ditto",
    "no (?:other |further )?(?:changes?|edits)|not (?:been )?(?:changed|modified)|as[ -]is|(?:the|is|are|stays?|remains?) same",
    "same as|as (?:before|above|previously|it was|they were|they are)|as in (?:the )?(?:original|previous|version)",
    "(?:bullets|lines|rules|sections|items) skipped|identical to (?:v\\d+|version|the (?:original|previous))|se mantienen",
    "unverändert\\w*|wie (?:zuvor|bisher|gehabt|oben)|bleib\\w+ gleich|ausgelassen|gekürzt",
    "inchangée?s?|sans changements?|comme avant|identiques?|omise?s?",
    "sin cambios|sin modificar|igual(?:es)?|omitid[oa]s?|inalterad[oa]s?|sem altera\\S+|invariat[oaie]|come prima",
    "ongewijzigd|oförändra\\w+|uendret|uændret|ennallaan|bez zmian|beze změny?|değişmedi|aynı|không (?:thay )?đổi",
    "giữ nguyên|tidak berubah|tetap sama|без изменений|без змін|не изменил[а-я]+|как (?:раньше|прежде)|опущен[а-я]*",
  ],
  "不变|不變|未变|未修改|省略|同上|同前|保持原|[（(]略[）)]|変更なし|変更はありません|変更ありません|そのまま|同じ|[中以]下?略|동일|생략|변경 없|그대로|دون تغيير|كما ه[وي]|ללא שינוי|अपरिवर्तित|पहले जैसा|เหมือนเดิม",
);

const REST = anyOf(
  [
    "rest|remainder|remaining|others?|existing|previous|original|earlier|current version|(?:everything|all) else|\\d+ more|and so on",
    "everything (?:above|below)|continues?|restliche\\w*|übrige\\w*|reste|autres|resto|restantes?|demás|demais|overige",
    "resten|reszta|pozostał\\w+|остальн[а-я]+|решта",
  ],
  "其余|其餘|其他|其它|原有|现有|残り|その他|既存|나머지|기존",
);

/** What a skill's text is made of. A sentence on anything else, such as fields that stay unchanged, is an instruction. */
const TEXT = anyOf([
  "rules?|sections?|contents?|text|steps?|lines|instructions|items|examples|file|document|skill|code|body|list",
  "frontmatter|guidelines|functions|methods|implementation|imports|entries|rows|(?:everything|all) else",
]);

/** These start an instruction to whoever reads the skill. */
const INSTRUCTION = /^(?:leave|keep|never|always|do not|don't|if|when|make sure|ensure|check|verify|return|use)\b/i;
const KEEP = /^(?:keep|insert|paste|include|retain|preserve)\b|\b(?:go(?:es)? )?here\W*$/i;

const ELLIPSIS = /\.{3}|…|⋮/;
const ONLY_ELLIPSIS = /^[\s#/*<!>[\](){}_|-]*(?:\.{3,}|…+|⋮|\. \. \.)[\s*/<>[\](){}_|-]*$/;
const LIST_MARKER = /^(?:[-*+>]|\d+(?:[-–]\d+)?[.)]) +/;
const SET_APART = /^(?:[[(（【<{#_*]|\/[/*]|--|\.{3}|…)|(?:\.{3}|…)$/;
/** A note after other text: in brackets, in a comment or after an ellipsis. */
const AT_END = /(?:[[(（【][^[(（【]*[\])）】]|<!--.*-->|(?:\.{3}|…| \/\/ | # ).+)[\s.*_|]*$/;
/** Whatever its words, a line that is only a remark in brackets or a comment, "etc." or a to-do, says little itself. */
const ONLY_A_REMARK =
  /^[-*_> \t]{0,8}(?:[[(（【][^\])）】"'\n]{6,150}[\])）】]|<!--.{6,150}-->|etc|and so (?:on|forth)|(?:TODO|TBD)\b.{0,150})[.*_ \t\r]{0,8}$/im;
const LINK = /\]\(|:\/\//;

const LONGEST_NOTE = 160;
const MOST_WORDS = 16;

export const MAY_HAVE_NOTE = new RegExp(
  `${SAME.source}|${ELLIPSIS.source}|\\. \\. \\.|[[(（【<{#*_/].{0,40}(?:${REST.source})|${ONLY_A_REMARK.source}`,
  "im",
);

export interface Note {
  text: string;
  /** It can hardly mean anything else. Other notes count only where much text has gone. */
  sure: boolean;
}

export function noteIn(line: string): Note | undefined {
  if (ONLY_ELLIPSIS.test(line.slice(0, LONGEST_NOTE))) return { text: line, sure: false };
  const text = line.trim().replace(LIST_MARKER, "");
  const ending = AT_END.exec(text.slice(-LONGEST_NOTE))?.[0];
  const whole = readNote(text);
  const worded = whole?.sure ? whole : ((ending ? readNote(ending) : undefined) ?? whole);
  return worded ?? (ONLY_A_REMARK.test(text) ? { text, sure: false } : undefined);
}

function readNote(text: string): Note | undefined {
  const words = text.length > LONGEST_NOTE ? [] : (text.match(/[\p{L}\p{M}\p{N}']+/gu) ?? []);
  if (words.length === 0 || words.length > MOST_WORDS || LINK.test(text)) return undefined;
  const said = words.join(" ");
  const [same, rest, ofText] = [SAME.test(text), REST.test(said), TEXT.test(said)];
  // A heading or a bold line starts as a comment does, but is most often just what it seems.
  const isTitle = /^(?:#{2,}|\*\*)/.test(text) && !ELLIPSIS.test(text);

  if (SET_APART.test(text) && !isTitle) {
    const isComment = /^(?:#|\/\/|--)/.test(text) && !ELLIPSIS.test(text);
    if (same) return { text, sure: words.length <= 2 || rest || ofText || (!isComment && ELLIPSIS.test(text)) };
    if (!rest) return undefined;
    const standsForText = ELLIPSIS.test(text) || KEEP.test(said) || /^(?:the )?(?:rest|remainder) of/i.test(said);
    return standsForText || (ofText && !isComment) ? { text, sure: standsForText && ofText } : undefined;
  }
  if (!same || (INSTRUCTION.test(said) && !(rest && ofText))) return undefined;
  const isShort = words.length <= 8 && !INSTRUCTION.test(said);
  const sure = isShort && (ofText ? rest || /\d[-–]\d/.test(text) : rest && words.length <= 3);
  return sure || rest || ofText || words.length <= 4 ? { text, sure } : undefined;
}
