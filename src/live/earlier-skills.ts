import { isSkillEvent } from "../store/entries.js";
import { perProject } from "../store/project.js";
import type { Skill } from "../store/records.js";

/** By id, skills as they were before they changed. */
export type Earlier = Map<string, Skill | undefined>;

/** The feeds that compare skills with how they were. They are told of every skill, and must ask an outlook. */
export const comparingFeedsOf = perProject(({ view }) => {
  const feeds = new Set<{ notice(earlier: Earlier): void }>();
  // The view announces a change after making it, so one copy of what it held is kept for all the feeds.
  const known: Earlier = new Map(view.skills.sorted().map((skill) => [skill.id, skill]));
  view.on("entries", (entries) => {
    const earlier: Earlier = new Map(
      entries.filter(isSkillEvent).map(({ change }) => [change.skillId, known.get(change.skillId)]),
    );
    for (const id of earlier.keys()) known.set(id, view.skills.get(id));
    for (const feed of feeds) feed.notice(earlier);
  });
  return feeds;
});
