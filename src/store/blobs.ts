import { setImmediate as nextTurn } from "node:timers/promises";
import type { FileEntry } from "../format/files/files.js";
import { MiB } from "../util/sizes.js";
import type { Client } from "./database.js";
import { insert } from "./insert.js";

// Prisma passes bytes through base64 and JSON on the main thread. So a file is stored in pieces, and no statement
// carries more than about one piece's worth before other clients get a turn.

/** Part of the stored format: a file's size says how many pieces it has. */
const PIECE_BYTES = 1 * MiB;
const PIECES_PER_QUERY = 500;

type Sized = Pick<FileEntry, "digest" | "size">;
type Piece = Sized & { piece: number };

export async function writeBlobs(client: Client, project: string, blobs: ReadonlyMap<string, Buffer>): Promise<void> {
  const pieces = [...blobs].flatMap(([digest, bytes]) =>
    piecesOf({ digest, size: bytes.length }).map((piece) => ({ ...piece, bytes })),
  );
  for await (const batch of inBatches(pieces)) {
    const rows = batch.map(({ digest, piece, size, bytes }) => {
      const start = piece * PIECE_BYTES;
      return { project, digest, piece, bytes: bytes.subarray(start, start + size) as Uint8Array<ArrayBuffer> };
    });
    await insert(client, "Blob", rows, "skip");
  }
}

/** The bytes of those files that are stored, by digest. */
export async function readBlobs(
  client: Client,
  project: string,
  files: readonly Sized[],
): Promise<Map<string, Buffer>> {
  const wanted = new Map(files.map((file) => [file.digest, { size: file.size, found: [] as Uint8Array[] }]));
  const pieces = [...wanted].flatMap(([digest, { size }]) => piecesOf({ digest, size }));
  for await (const batch of inBatches(pieces)) {
    for (const piece of new Set(batch.map((one) => one.piece))) {
      const digests = batch.filter((one) => one.piece === piece).map(({ digest }) => digest);
      const rows = await client.blob.findMany({
        where: { project, piece, digest: { in: digests } },
        select: { digest: true, bytes: true },
      });
      for (const { digest, bytes } of rows) wanted.get(digest)?.found.splice(piece, 0, bytes);
    }
  }
  // A redaction may have come between two pieces.
  const whole = [...wanted].filter(([, { size, found }]) => found.length === countPieces(size));
  return new Map(whole.map(([digest, { found }]) => [digest, Buffer.concat(found)]));
}

function countPieces(size: number): number {
  return Math.max(1, Math.ceil(size / PIECE_BYTES));
}

function piecesOf({ digest, size }: Sized): Piece[] {
  return Array.from({ length: countPieces(size) }, (_, piece) => ({
    digest,
    piece,
    size: Math.min(PIECE_BYTES, size - piece * PIECE_BYTES),
  }));
}

/** A full piece ends its batch, so no batch holds two pieces of one file, and a file's pieces come in order. */
async function* inBatches<P extends Piece>(pieces: readonly P[]): AsyncGenerator<P[]> {
  let batch: P[] = [];
  let bytes = 0;
  for (const piece of pieces) {
    if (bytes >= PIECE_BYTES || batch.length === PIECES_PER_QUERY) {
      yield batch;
      await nextTurn();
      [batch, bytes] = [[], 0];
    }
    batch.push(piece);
    bytes += piece.size;
  }
  if (batch.length > 0) yield batch;
}
