// A browser shows a page neither the links nor the modes in a folder, so the stored skill's files and modes are kept.
import type { Client } from "../../../client/create-client.js";
import type { ImportSkillsInput, SkillFolderInput } from "../../../client/operations.generated.js";
import { accepted } from "../../../client/skillwire-error.js";
import { noteOn } from "../../../folder/folder-notes.js";
import { prefixOf } from "../../../folder/git/ignore-rules.js";
import { SKILL_MD } from "../../../format/files/paths.js";
import { StoredFilesDocument } from "./operations.generated.js";

/** Imports folders so that no stored file is deleted, and none has its mode changed. */
export async function importKeepingUnseen(client: Client, input: ImportSkillsInput) {
  const stored = await storedModes(client, input);
  const completed = input.skills.map((folder, index) => complete(folder, stored[index] ?? new Map()));
  const { results } = accepted(await client.importSkills({ ...input, skills: completed.map(({ folder }) => folder) }));
  return results.map((result, index) => {
    const kept = result.outcome === "UPDATED" || result.outcome === "UNCHANGED" ? completed[index]?.kept : undefined;
    const notes = noteOn(kept ?? [], (list) => `Not seen in the folder, and left as they are: ${list}.`);
    return { ...result, message: [result.message, ...notes].filter(Boolean).join(" ") || null };
  });
}

/** Only the server knows which skill a folder is. A dry run of the SKILL.md files is enough for it to say. */
async function storedModes(client: Client, input: ImportSkillsInput): Promise<Map<string, boolean>[]> {
  const skills = input.skills.map(({ source, files }) => ({
    source,
    files: files.filter(({ path }) => path === SKILL_MD),
  }));
  const { results } = accepted(await client.importSkills({ ...input, skills, dryRun: true }));
  return Promise.all(
    results.map(async ({ skillId: id, outcome }) => {
      const answer = id && outcome !== "CREATED" ? await client.request(StoredFilesDocument, { id }) : undefined;
      return new Map(answer?.skill?.latest.files.map(({ path, executable }) => [path, executable]));
    }),
  );
}

function complete(folder: SkillFolderInput, modes: ReadonlyMap<string, boolean>) {
  const composed = new Map([...modes].map(([path, executable]) => [path.normalize(), executable]));
  const files = folder.files.map((file) => ({
    ...file,
    executable: composed.get(file.path) ?? file.executable ?? false,
  }));
  // With files withheld, the server asks for the paths that are lacking, and the folder comes by here again.
  const kept = folder.withholds ? [] : [...modes.keys()].filter(isVacantAmong(files));
  return { kept, folder: { ...folder, files, unread: [...(folder.unread ?? []), ...kept] } };
}

/** No link can be where a file or folder was seen, in whatever case, nor below a file. */
function isVacantAmong(files: readonly { path: string }[]): (path: string) => boolean {
  const placesOf = (path: string) => {
    const places = [];
    for (let place = `${path.normalize().toLowerCase()}/`; place; place = prefixOf(place)) places.push(place);
    return places;
  };
  const places = files.map(({ path }) => placesOf(path));
  const [taken, byFiles] = [new Set(places.flat()), new Set(places.map(([own]) => own))];
  return (path) => !placesOf(path).some((place, depth) => (depth === 0 ? taken : byFiles).has(place));
}
