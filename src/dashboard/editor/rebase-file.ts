import type { Client } from "../../client/create-client.js";
import { type Choice, joinPieces, type Piece, piecesOf } from "./clashes.js";
import type { DraftFile } from "./draft.js";
import { BothSidesDocument } from "./operations.generated.js";

/** A drafted file on its way to a newer base. */
export interface RebasedFile {
  path: string;
  pieces: Piece[];
  /** One side deleted it or made it binary, so the choice is of the whole file. */
  whole?: true;
  /** What the draft then holds: nothing, if the file is left as the newer version has it. */
  draftFiles(choiceAt: (index: number) => Choice): DraftFile[];
}

export async function rebaseFile(
  client: Client,
  versions: { id: string; base: number; latest: number },
  mine: DraftFile,
): Promise<RebasedFile> {
  const { path, text } = mine;
  const { skill } = await client.request(BothSidesDocument, { ...versions, path });
  if (!skill?.latest) throw new Error(`Version ${versions.latest} cannot be read.`);
  const [base, theirs] = [skill.base?.file, skill.latest.file];

  if (text === (theirs ? (theirs.text ?? undefined) : null)) return { path, pieces: [], draftFiles: () => [] };
  if (base?.digest === theirs?.digest && skill.base?.redacted === false) {
    return { path, pieces: [], draftFiles: () => [mine] };
  }
  if (text !== null && typeof theirs?.text === "string") {
    const pieces = piecesOf(base?.text, text, theirs.text);
    const draftFiles: RebasedFile["draftFiles"] = (choiceAt) => {
      const merged = joinPieces(pieces, choiceAt);
      return merged === theirs.text ? [] : [{ path, text: merged }];
    };
    return { path, pieces, draftFiles };
  }
  const theirText = theirs ? (theirs.text ?? "(a binary file)") : "(deleted)";
  const kept = theirs || !base ? mine : { ...mine, executable: base.executable };
  return {
    path,
    whole: true,
    pieces: [{ line: 1, mine: text ?? "(deleted)", theirs: theirText }],
    draftFiles: (choiceAt) => (choiceAt(0) === "mine" ? [kept] : []),
  };
}
