import { type Problem, Refusal } from "../../../errors/refusal.js";
import { isPieceOfSecret } from "../../../format/checks/secret-pieces.js";
import { findSecrets, withoutSecrets } from "../../../format/checks/secrets.js";
import type { Warning } from "../../../format/files/files.js";

// Refusals and warnings quote files and arguments, and end up in transcripts and in the logs of CI jobs.

/** A word at either end of a quote, where the quote may have cut through a secret. */
const AT_QUOTE_END = /(?<="|\\n)[\w+/=-]+|(?<![\w+/=-])[\w+/=-]+(?=…?")/g;
/** An excerpt that is shorter than this has whole lines. */
const SHORTEST_CUT_EXCERPT = 200;
const AT_EXCERPT_END = /^[\w+/=-]+|(?<![\w+/=-])[\w+/=-]+$/g;
/** The lines of a private key, which an excerpt may show without the key's first line. */
const KEY_LINE = /(?<=^[ \t]{0,16})[A-Za-z0-9+/=]{64,76}(?=\r?$)/gm;

export function rethrowWithoutSecrets(error: unknown): never {
  throw error instanceof Refusal ? new Refusal(error.problems.map(problemWithoutSecrets)) : error;
}

function problemWithoutSecrets(problem: Problem): Problem {
  const excerpts = problem.excerpts?.map(({ path, line, text }) => ({
    path: withoutSecrets(path),
    line,
    text: passageWithoutSecrets(text),
  }));
  // A missed edit's message quotes a few words of its excerpt, which may start or end inside a secret.
  const secrets = (problem.excerpts ?? []).flatMap(({ text }) => [...findSecrets(text)]);
  const message = withoutPieces(withoutSecrets(problem.message), AT_QUOTE_END).replace(/[\w+/=-]{8,}/g, (word) =>
    secrets.some(({ identity }) => identity.includes(word)) ? "(secret)" : word,
  );
  return { ...warningWithoutSecrets({ ...problem, message }), excerpts };
}

/** A private key spans lines, and cannot be cut out as a token can. */
function passageWithoutSecrets(text: string): string {
  if ([...findSecrets(text)].some(({ identity }) => !text.includes(identity))) return "(secret)";
  const masked = withoutPieces(withoutSecrets(text), KEY_LINE);
  return Buffer.byteLength(text) < SHORTEST_CUT_EXCERPT ? masked : withoutPieces(masked, AT_EXCERPT_END);
}

function withoutPieces(text: string, places: RegExp): string {
  return text.replace(places, (word) => (isPieceOfSecret(word) ? "(secret)" : word));
}

export function warningWithoutSecrets<Note extends Warning>(note: Note): Note {
  return { ...note, message: withoutSecrets(note.message), ...(note.path && { path: withoutSecrets(note.path) }) };
}
