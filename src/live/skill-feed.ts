import type { Caller } from "../access/caller.js";
import { refuse } from "../errors/refusal.js";
import { requireSkill } from "../skills/find-skill.js";
import { isSkillEvent, type SkillEvent } from "../store/entries.js";
import type { EventFilter } from "../store/log.js";
import { type Project, perProject } from "../store/project.js";
import type { PromiseOrValue } from "../util/promise-or-value.js";
import { Feed, FeedIndex, type Shareable } from "./feed.js";

const EVERY_SKILL = "*";
const SKILLS_PER_FEED = 500;
const PAGE = 100;

export interface SkillChanged extends Shareable {
  readonly event: SkillEvent;
}

export async function openSkillFeed(
  caller: Caller,
  request: { skillIds: readonly string[] | undefined; after: string | undefined },
): Promise<Feed<SkillChanged>> {
  const { project, audience } = caller;
  if (request.skillIds && request.skillIds.length > SKILLS_PER_FEED) {
    refuse("LIMIT_EXCEEDED", `skillIds may name ${SKILLS_PER_FEED} skills at most. Leave it out to hear of them all.`);
  }
  const skillIds = request.skillIds && new Set(request.skillIds.map((input) => requireSkill(caller, input).id));
  const position =
    request.after === undefined ? project.view.head.position : await project.log.positionOf(request.after);
  return new SkillFeed(project, { skillIds, audience }, position);
}

const feedsOf = perProject(({ view }) => {
  const feeds = new FeedIndex<SkillFeed>();
  view.on("entries", (entries) => {
    for (const event of entries.filter(isSkillEvent)) {
      for (const feed of feeds.get(EVERY_SKILL)) feed.notice(event);
      for (const feed of feeds.get(event.change.skillId)) feed.notice(event);
    }
  });
  return feeds;
});

/** Reads the log onwards from a position. Past and new events take the same path, so none can fall between them. */
class SkillFeed extends Feed<SkillChanged> {
  #page: SkillEvent[] = [];
  /** Nothing between `position` and the log's head is for this feed. */
  #caughtUp = false;

  constructor(
    private readonly project: Project,
    private readonly filter: EventFilter,
    private position: number,
  ) {
    super(project);
    for (const key of filter.skillIds ?? [EVERY_SKILL]) feedsOf(project).add(key, this);
  }

  notice(event: SkillEvent): void {
    if (!this.project.log.passes(this.filter, event)) return;
    // Skips the entries that passed while it was idle, which might have to be read from the database by now.
    if (this.#caughtUp) this.position = Math.max(this.position, event.position - 1);
    this.#caughtUp = false;
    this.wake();
  }

  protected take(): PromiseOrValue<SkillChanged | undefined> {
    return this.#page.length > 0 || this.#readRecent()
      ? this.#nextOfPage()
      : this.#readStored().then(() => this.#nextOfPage());
  }

  #nextOfPage(): SkillChanged | undefined {
    const event = this.#page.shift();
    if (this.#page.length === 0 && this.position >= this.project.view.head.position) this.#caughtUp = true;
    else this.wake();
    return event && { event, shareKey: event.position, changedAt: event.createdAt };
  }

  protected release(): void {
    for (const key of this.filter.skillIds ?? [EVERY_SKILL]) feedsOf(this.project).delete(key, this);
  }

  /** False if the feed is further behind than the log keeps in memory. */
  #readRecent(): boolean {
    const { log, view } = this.project;
    while (this.position < view.head.position && this.#page.length === 0) {
      const entry = log.recent(this.position + 1);
      if (!entry) return false;
      this.position = entry.position;
      if ("change" in entry && log.passes(this.filter, entry)) this.#page.push(entry);
    }
    return true;
  }

  async #readStored(): Promise<void> {
    const { log, view } = this.project;
    const upTo = view.head.position;
    const page = await log.events(this.filter, { after: this.position, upTo, order: "asc", limit: PAGE });
    // If a backup was restored and this node has yet to notice, the page is from another log than the position.
    await this.project.current();
    this.#page = page;
    this.position = this.#page[PAGE - 1]?.position ?? upTo;
  }
}
