import { CREDENTIAL_FORMATS } from "./credential-formats.js";
import { isExampleKey, isRealPassword } from "./example-secrets.js";
import type { Sighting } from "./introduced.js";

/** A key starts a word, or follows an escape such as the `\n` in JSON or the `%3D` in a URL. */
const WORD_START = /(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2})/.source;
const ANY_FORMAT = CREDENTIAL_FORMATS.map(([, start, random]) => `${start.source}(${random.source})`).join("|");
const CREDENTIAL = new RegExp(`(?:${WORD_START})(?:${ANY_FORMAT})(?![A-Za-z0-9])`, "g");
/** The middle of a base64url blob, such as a picture in a page, sooner or later looks like the start of a key. */
const INSIDE_BLOB = /[A-Za-z0-9+/_-]{64}$/;

const URL_PASSWORD = /:\/\/[^\s/:"'`]{0,128}:([^\s/"'`]{1,256})@([\w.-]{1,253}|[[{$<])/g;
/** JDBC and libpq take the password as a parameter. */
const URL_PARAMETER = /:\/\/([\w.-]{1,253})(?![\w.-])(?:(?!:\/\/)[^\s"'`]){0,256}?[?&;]password=([^\s&;"'`)]{1,256})/gi;

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** The lines of a key may be indented, quoted, commented out or joined with a written `\n`. */
const KEY_LINE =
  /(?:\\{1,2}[nr]|[\s"'`,>#*\\]|\+(?=[\s"'`])|\/\/ |(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}){0,80}([A-Za-z0-9+/=]{0,8192})/y;
/** An Ed25519 key, which is the shortest kind, in base64. */
const SHORTEST_KEY = 64;
const LONGEST_KEY = 8192;

export function* findSecrets(text: string): Generator<Sighting> {
  yield* findCredentials(text);
  for (const { 1: password = "", 2: host = "", index } of text.matchAll(URL_PASSWORD)) {
    if (isRealPassword(password, host)) yield { index, identity: password, what: "a URL with a password" };
  }
  for (const { 1: host = "", 2: password = "", index } of text.matchAll(URL_PARAMETER)) {
    if (isRealPassword(password, host)) yield { index, identity: password, what: "a URL with a password" };
  }
  for (const { 0: header, index } of text.matchAll(KEY_HEADER)) {
    const identity = keyBody(text, index + header.length);
    if (identity) yield { index, identity, what: "a private key" };
  }
}

/** A name, such as a path, that is safe to print. */
export function withoutSecrets(name: string): string {
  let safe = name;
  for (const { identity } of findSecrets(name)) safe = safe.replaceAll(identity, "(secret)");
  return safe;
}

function* findCredentials(text: string): Generator<Sighting> {
  for (const match of text.matchAll(CREDENTIAL)) {
    const { 0: identity, index } = match;
    const group = match.findLastIndex((random) => random !== undefined);
    const [what = ""] = CREDENTIAL_FORMATS[group - 1] ?? [];
    if (isExampleKey(match[group] ?? "")) continue;
    if (!isInsideBlob(text, index, index + identity.length)) yield { index, identity, what };
  }
}

function isInsideBlob(text: string, start: number, end: number): boolean {
  return /[+/_-]/.test(text.charAt(end)) && INSIDE_BLOB.test(text.slice(Math.max(0, start - 64), start));
}

/** The key's base64, or undefined if it is only a stub or is cut short with dots, as examples are. */
function keyBody(text: string, start: number): string | undefined {
  let body = "";
  let end = start;
  while (body.length < LONGEST_KEY) {
    KEY_LINE.lastIndex = end;
    const line = KEY_LINE.exec(text)?.[1] ?? "";
    end = KEY_LINE.lastIndex;
    // A short line is the last one, or the first word of whatever follows.
    if (line.length >= 32 || /^\W{0,16}n?\W{0,16}-----END/.test(text.slice(end, end + 48))) body += line;
    if (line.length < 32) break;
  }
  const cutShort = body.length < 400 && /^[[(<]?(?:\.\.\.|…)/.test(text.slice(end, end + 4));
  return body.length < SHORTEST_KEY || cutShort || isStub(body) ? undefined : body;
}

function isStub(body: string): boolean {
  return new Set(body).size < 24 || /EXAMPLE|[Ee]xample|REDACTED|[xX]{8}|abcdefgh|12345678/.test(body);
}
