import { setImmediate as nextTurn } from "node:timers/promises";
import { sumBy } from "es-toolkit/math";
import { timeSlices } from "../util/time-slice.js";
import type { Database } from "./database.js";
import { Draft } from "./draft.js";
import { isAbout, type Step } from "./entries.js";
import type { Follower } from "./follower.js";
import { lockHead } from "./head.js";
import { persist } from "./persist.js";
import type { View } from "./view.js";

/**
 * Checks the draft, then records its changes there; throwing refuses the call.
 * It may run more than once, so it must touch nothing else.
 */
export type Command<T> = (draft: Draft) => T | Promise<T>;

interface Job {
  /** Runs the command. Returns a function that answers its caller, to be called once the transaction commits. */
  run(draft: Draft): Promise<() => void>;
  reject(error: unknown): void;
}

/** Keeps one transaction short enough that reads and pushes are not held up behind it. */
const GROUP_COMMANDS = 512;
/** Each load is a row, so one small command can write or delete a great many. */
const GROUP_LOADS = 1000;
/** Where all projects share one write lock, a group takes no more commands after this long. */
const SHARED_LOCK_MS = 20;

/** Commits a project's writes in order. Those that arrive together share a transaction, and so a sync to disk. */
export class Writer {
  readonly #waiting: Job[] = [];
  /** The jobs of a group that failed, to be tried again one at a time. */
  readonly #singles: Job[] = [];
  #draining: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly project: string,
    private readonly view: View,
    private readonly follower: Follower,
    private readonly onCommit: (draft: Draft) => void,
  ) {}

  /** Resolves once the command's changes are on disk and in the view. */
  write<T>(command: Command<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const run = async (draft: Draft) => {
        const result = await command(draft);
        return () => resolve(result);
      };
      this.#waiting.push({ run, reject });
      this.#draining ??= this.#drain();
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    while (this.#singles.length + this.#waiting.length > 0) {
      await nextTurn();
      await this.#commit(
        this.#singles.length > 0 ? this.#singles.splice(0, 1) : this.#waiting.splice(0, GROUP_COMMANDS),
      );
    }
    this.#draining = undefined;
  }

  async #commit(group: Job[]): Promise<void> {
    let phase = "locking" as "locking" | "writing" | "committing";
    try {
      const { draft, answers } = await this.database.write(async (client) => {
        await this.follower.catchUp(() => lockHead(client, this.project));
        phase = "writing";
        const draft = new Draft(this.view);
        const answers = await this.#runGroup(group, draft);
        if (draft.size > 0) await persist(client, this.project, draft);
        phase = "committing";
        return { draft, answers };
      }, this.project);
      this.onCommit(draft);
      for (const answer of answers) answer();
    } catch (error) {
      // Only while writing can one command be to blame. A COMMIT that reports failure may have happened all the
      // same, so trying it again could save twice.
      if (phase === "writing" && group.length > 1) {
        this.#singles.push(...group);
        return;
      }
      // If not even the lock can be had, those in the queue would each wait as long, only to fail the same way.
      const queued = phase === "locking" ? [...this.#singles.splice(0), ...this.#waiting.splice(0)] : [];
      for (const job of [...group, ...queued]) job.reject(error);
    }
  }

  /** Runs jobs until the draft is full. The rest leave the group and go back to the front of the queue. */
  async #runGroup(group: Job[], draft: Draft): Promise<(() => void)[]> {
    const answers: (() => void)[] = [];
    const letOthersIn = timeSlices();
    const deadline = this.database.cluster ? Number.POSITIVE_INFINITY : performance.now() + SHARED_LOCK_MS;
    let loads = 0;
    for (const job of group) {
      const stepsBefore = draft.steps.length;
      answers.push(await this.#run(job, draft));
      loads += sumBy(draft.steps.slice(stepsBefore), (step) => this.#loadsTouched(step, draft));
      if (draft.isFull || loads >= GROUP_LOADS || performance.now() > deadline) break;
      await letOthersIn();
    }
    this.#waiting.unshift(...group.splice(answers.length));
    return answers;
  }

  #loadsTouched({ entry: { change } }: Step, draft: Draft): number {
    if (!isAbout("agent", change)) return 0;
    return (draft.agents.get(change.agentId) ?? this.view.agents.get(change.agentId))?.loads.length ?? 0;
  }

  async #run(job: Job, draft: Draft): Promise<() => void> {
    const sizeBefore = draft.size;
    try {
      return await job.run(draft);
    } catch (error) {
      // The command recorded something before it failed, so the whole draft has to be thrown away.
      if (draft.size !== sizeBefore) throw error;
      // A refusal may rest on an earlier command in this draft, so it too waits for the commit.
      return () => job.reject(error);
    }
  }
}
