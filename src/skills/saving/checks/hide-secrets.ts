import { type Problem, Refusal } from "../../../errors/refusal.js";
import { findSecrets, withoutSecrets } from "../../../format/checks/secrets.js";
import type { Warning } from "../../../format/files/files.js";

// Refusals and warnings quote files and arguments, and end up in transcripts and in the logs of CI jobs.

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
  const message = withoutSecrets(problem.message).replace(/[\w+/=-]{8,}/g, (word) =>
    secrets.some(({ identity }) => identity.includes(word)) ? "(secret)" : word,
  );
  return { ...warningWithoutSecrets({ ...problem, message }), excerpts };
}

/** A private key spans lines, and cannot be cut out as a token can. */
function passageWithoutSecrets(text: string): string {
  const masked = withoutSecrets(text);
  return [...findSecrets(masked)].some(({ identity }) => !text.includes(identity) && identity !== "(secret)")
    ? "(secret)"
    : masked;
}

export function warningWithoutSecrets<Note extends Warning>(note: Note): Note {
  return { ...note, message: withoutSecrets(note.message), ...(note.path && { path: withoutSecrets(note.path) }) };
}
