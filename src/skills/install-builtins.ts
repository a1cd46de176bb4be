import { fileURLToPath } from "node:url";
import { once } from "es-toolkit/function";
import isNewer from "semver/functions/gt.js";
import { SERVICE } from "../access/caller.js";
import { scanDirectory } from "../folder/scan.js";
import type { Project } from "../store/project.js";
import type { ProjectSettings } from "../store/records.js";
import { packageVersion } from "../util/package-version.js";
import { EMPTY_CONFIG } from "./saving/config.js";
import { commitVersion, prepareVersion } from "./saving/prepare-version.js";
import { workAhead } from "./saving/work-ahead.js";

const shippedSkills = once(async () => {
  const { skills } = await scanDirectory(fileURLToPath(new URL("../../src/skills/builtin", import.meta.url)), {
    withoutGit: true,
  });
  return Promise.all(
    skills.map(async (found) => ({ skillId: `builtin/${found.folderName}`, ...(await found.read()) })),
  );
});

// Only a higher version replaces them, or old and new nodes would undo each other during an upgrade.
function isOutdated({ builtinVersion }: ProjectSettings): boolean {
  return builtinVersion === null || isNewer(packageVersion, builtinVersion);
}

/** Gives a project its own copy of the skills that ship in the package. */
export async function installBuiltins(project: Project): Promise<void> {
  if (!isOutdated(project.view.settings)) return;
  const changeSummary = `Shipped with Skillwire ${packageVersion}`;
  const versions = await Promise.all(
    (await shippedSkills()).map(({ skillId, files, blobs }) => {
      const content = { kind: "BUILTIN", files, blobs, config: EMPTY_CONFIG, upstream: null, changeSummary } as const;
      return workAhead(project, skillId, (at) => prepareVersion(undefined, content, at));
    }),
  );
  await project.write(async (draft) => {
    if (!isOutdated(draft.settings)) return;
    for (const ahead of versions) commitVersion(draft, await ahead.resultUnderLock(draft));
    draft.record(SERVICE, { kind: "PROJECT_CONFIGURED", settings: { builtinVersion: packageVersion } });
  });
}
