import { distance } from "fastest-levenshtein";
import { quote, refuse } from "../../errors/refusal.js";
import type { FileEntry } from "./files.js";

/** Refuses with FILE_NOT_FOUND, naming what the caller may have meant among `candidates`. */
export function refuseMissingFile(path: string, candidates: readonly FileEntry[], advice: string): never {
  const message = `There is no file ${quote(path)}. ${guess(path, candidates) ?? advice}`;
  return refuse("FILE_NOT_FOUND", message, { path });
}

function guess(path: string, files: readonly FileEntry[]): string | undefined {
  const inside = files.find((file) => file.path.startsWith(`${path}/`));
  if (inside) return `It is a folder: name each file, such as ${quote(inside.path)}.`;

  const wanted = path.toLowerCase();
  const tolerance = Math.min(3, wanted.length / 4);
  let nearest: string | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const file of files) {
    const name = file.path.toLowerCase();
    const apart = name.endsWith(`/${wanted}`) ? 1 : distance(name, wanted);
    if (apart <= tolerance && apart < least) [nearest, least] = [file.path, apart];
  }
  return nearest && `Did you mean ${quote(nearest)}?`;
}
