import { Refusal } from "../../errors/refusal.js";
import { toName } from "../../folder/naming.js";
import type { Surveyed } from "../../folder/survey.js";
import { type FileEntry, type ReadBytes, readerOf } from "../../format/files/files.js";
import type { Project } from "../../store/project.js";
import { readMetadata } from "../versions.js";

/**
 * The name in the frontmatter, for a skill that is the whole of its origin. Its folder is called whatever the checkout
 * or the download made it, such as "build-1" or "tidy (1)". Undefined if the frontmatter has no name.
 */
export async function nameAtTop({ view, contents }: Project, skill: Surveyed): Promise<string | undefined> {
  if (!skill.folder) return undefined;
  const folder = await skill.read();
  const declared = await declaredName(folder.files, readerOf(folder, contents.read));
  // An export of project/cafe-tea is a folder "cafe-tea" whose frontmatter may still say "tea". It stays that skill.
  const namesake = view.skills.get(`project/${toName(skill.folderName)}`);
  const isExport = declared && namesake && declared === (await declaredName(namesake.latest.files, contents.read));
  return isExport ? skill.folderName : declared;
}

async function declaredName(files: readonly FileEntry[], read: ReadBytes): Promise<string | undefined> {
  try {
    const { name } = (await readMetadata({ skillId: "", files }, read)).frontmatter;
    return (typeof name === "string" && toName(name)) || undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
