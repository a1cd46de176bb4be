import type { Project } from "../store/project.js";
import type { Agent, Version } from "../store/records.js";
import { allReady, type PromiseOrValue, whenReady } from "../util/promise-or-value.js";
import type { Block } from "./block.js";
import { catalogueBlock } from "./catalogue.js";
import { type Followed, followedBy, versionFollowed } from "./following.js";
import { loadedBlock } from "./loaded-block.js";

/** It names no agent, so agents that follow the same things can share one. */
export interface Memory {
  /** Equal for memories that read the same. */
  readonly key: string;
  readonly versions: readonly Version[];
  readonly blocks: readonly [skills: Block, loaded: Block];
  /** The log position at which any of those versions last came to be the one followed. */
  readonly movePosition: number;
}

/** An agent's memory at the moment of the call. Versions never change, so it stays true while their files are read. */
export function readMemory(project: Project, agent: Agent): PromiseOrValue<Memory> {
  const catalogue = catalogueBlock(project, agent);
  const followed = followedBy(project, agent);
  const movePosition = followed.reduce((latest, { movePosition }) => Math.max(latest, movePosition), 0);
  return whenReady(versionsOf(project, followed), (versions) =>
    whenReady(loadedBlock(project, versions, agent.loadedSkillsLimit), (loaded) => ({
      key: `${catalogue.key}/${catalogue.limit}/${loaded.limit}/${versions.map(({ position }) => position)}`,
      versions,
      blocks: [catalogue, loaded] as const,
      movePosition,
    })),
  );
}

export function readBlock(project: Project, agent: Agent, label: string): PromiseOrValue<Block | undefined> {
  if (label === "skills") return catalogueBlock(project, agent);
  if (label !== "loaded_skills") return undefined;
  const versions = versionsOf(project, followedBy(project, agent));
  return whenReady(versions, (ready) => loadedBlock(project, ready, agent.loadedSkillsLimit));
}

function versionsOf(project: Project, followed: readonly Followed[]): PromiseOrValue<Version[]> {
  return allReady(followed.map((one) => versionFollowed(project, one)));
}
