// What lines are, in the sources that are not Markdown and so have no fences or frontmatter to say it.
import type { Role } from "./line-roles.js";

const PYTHON_BLOCK = /^\s*(?:def|class|if|for|while|with|try)\b.*:\s*$/;
const SENDER = /^[>*\s]*(?:From|Von|De|Da|Van|От|发件人|差出人)[* ]*[:：]/;
const ENVELOPE =
  /^[>*\s]*(?:To|Cc|Bcc|Date|Sent|Reply-To|Importance|Message-ID|MIME-Version|Content-[\w-]+|An|Gesendet|Datum|À|Envoyé|Para|Enviado|Fecha|Data|Кому|Дата|收件人|发送时间|宛先|送信日時)[* ]*[:：]/;
const SUBJECT = /^[>*\s]*(?:Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Тема|主题|件名)[* ]*[:：]/;
const ATTRIBUTION = /^[>\s]*(?:On|Am|Le|El) .*\d.*(?:wrote|schrieb.*|a écrit|escribió) ?:\s*$/;
const COURTESY =
  /^[>\s]*(?:(?:hi|hello|hey|dear|hallo|liebe|bonjour|hola)(?: \p{L}+){0,2}|(?:many )?thanks|cheers|best|(?:best |kind )?regards|(?:viele|beste) grüße|cordialement|saludos)[,!]?\s*$/iu;
const ENVELOPE_LINES = 8;

/** In a JSON document each line stands alone, and its brackets are layout. */
export function markJson(lines: readonly string[], roles: Role[]): void {
  const filled = lines.filter((line) => line.trim());
  if (!/^\s*[[{]\s*(?:$|[{"])/.test(filled[0] ?? "") || !/[\]}]$/.test(filled.at(-1)?.trim() ?? "")) return;
  lines.forEach((line, index) => {
    roles[index] = /^[\s[\]{},]*$/.test(line) ? "markup" : "field";
  });
}

export function markPython(lines: readonly string[], roles: Role[]): void {
  let inBlock = false;
  lines.forEach((line, index) => {
    if (roles[index] === "code" || roles[index] === "markup" || roles[index] === "field") return;
    const opens = PYTHON_BLOCK.test(line) && /^\s+[a-z#"]/.test(lines[index + 1] ?? "");
    inBlock = opens || (inBlock && /^(?:\s|$|else:|elif |except\b|finally:)/.test(line));
    if (inBlock) roles[index] = "code";
  });
}

/** Who sent a pasted mail to whom, when, and with what greeting, is not what it says. Its subject is. */
export function markEnvelopes(lines: readonly string[], roles: Role[]): void {
  let inMail = false;
  lines.forEach((line, index) => {
    if (roles[index] === "code") return;
    if (ATTRIBUTION.test(line) || (inMail && COURTESY.test(line))) roles[index] = "markup";
    if (!SUBJECT.test(line)) return;
    const first = Math.max(0, index - ENVELOPE_LINES);
    const around = lines.slice(first, index + ENVELOPE_LINES / 2);
    if (!around.some((other) => SENDER.test(other))) return;
    inMail = true;
    around.forEach((other, offset) => {
      if (SENDER.test(other) || ENVELOPE.test(other)) roles[first + offset] = "markup";
    });
  });
}
