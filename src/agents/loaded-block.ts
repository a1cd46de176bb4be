import type { ReadBytes } from "../format/files/files.js";
import { skillMdOf } from "../skills/versions.js";
import { throwRedacted } from "../store/contents.js";
import type { Project } from "../store/project.js";
import type { Version } from "../store/records.js";
import { contentCache, remember } from "../util/content-cache.js";
import { allReady, type PromiseOrValue, whenReady } from "../util/promise-or-value.js";
import { Block, Part } from "./block.js";

/** Comes before each entry but the first. */
export const SEPARATOR = "\n\n---\n\n";
const EMPTY = new Part("", "[CURRENTLY EMPTY]");

const entries = contentCache<Part>(64, ({ footprint }) => footprint);
/** Finds a version's part without building its key. The first entry of a block differs in having no separator. */
const shortcuts = { first: new WeakMap<Version, WeakRef<Part>>(), later: new WeakMap<Version, WeakRef<Part>>() };

/** The `loaded_skills` block that holds these versions. */
export function loadedBlock(project: Project, versions: readonly Version[], limit: number): PromiseOrValue<Block> {
  const parts = allReady(
    versions.map((version, index) => entryOf(project, version, index === 0, project.contents.read)),
  );
  return whenReady(parts, (ready) => new Block("loaded_skills", ready.length > 0 ? ready : [EMPTY], limit));
}

/** The characters that a version takes in a block, with the separator before it. */
export function entryCharacters(project: Project, version: Version, read: ReadBytes): PromiseOrValue<number> {
  return whenReady(entryOf(project, version, false, read), ({ characters }) => characters);
}

function entryOf(project: Project, version: Version, first: boolean, read: ReadBytes): PromiseOrValue<Part> {
  const shortcut = first ? shortcuts.first : shortcuts.later;
  const known = shortcut.get(version)?.deref();
  if (known) return known;

  const { skillId } = version;
  const file = skillMdOf(version) ?? throwRedacted();
  const key = `${project.contents.cacheEpoch} ${first} ${skillId} ${file.digest}`;
  // Of the agents that waited for the same bytes, only the first makes them into a part.
  const toPart = (bytes: Buffer) =>
    remember(entries, key, () => new Part(skillId, `${first ? "" : SEPARATOR}# Skill: ${skillId}\n${bytes}`));
  return whenReady(entries.get(key) ?? whenReady(read(file), toPart), (part) => {
    shortcut.set(version, new WeakRef(part));
    return part;
  });
}
