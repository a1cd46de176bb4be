import { quote, Refusal, refuse } from "../format/refusal.js";
import type { Checkouts } from "./checkouts.js";
import type { Folder, Listable } from "./find-skills.js";
import { shareEventLoop } from "./share-event-loop.js";
import { describeFailure } from "./system-errors.js";

/** A directory or a zip. What is optional belongs to only one of the two. */
export interface ReadableTree extends Listable {
  readonly checkouts?: Checkouts | undefined;
  measure(realPath: string): { size: number; mode: number };
  read(realPath: string): Buffer | Promise<Buffer>;
  /** Whether a relative path leads to anything, from the folder of this file. */
  leadsSomewhere(realPath: string, route: string): boolean;
  hasMoved?(realPath: string): boolean;
  isEmpty?(realPath: string): boolean;
  /** Why a link inside a skill is not followed to `target`, or undefined if it is. */
  whyNotFollowed?(target: string, skill: Folder): string | undefined;
  isNameGuessed?(realPath: string): boolean;
}

/** Turns a failure to read into a refusal that names the path. */
export async function orRefuse<T>(path: string, read: () => T | Promise<T>): Promise<T> {
  await shareEventLoop();
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return refuse("INVALID_INPUT", `${quote(path)} could not be read: ${describeFailure(error)}.`, { path });
  }
}
