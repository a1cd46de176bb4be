import type { Caller } from "../../access/caller.js";
import { contentCache } from "../../util/content-cache.js";
import { type PromiseOrValue, whenReady } from "../../util/promise-or-value.js";
import type { Reply } from "./reply.js";

const LONGEST_QUESTION = 4096;

// A small buffer is a slice of a pool that it keeps alive, along with its neighbours.
const finished = contentCache<Reply>(32, ({ json }) => Math.max(json.length, 1024));
const running = new Map<string, Promise<Reply>>();

/** Gives everyone in a project who asks the same thing of the same state one execution and one serialisation. */
export function shareReply(caller: Caller, question: string, run: () => PromiseOrValue<Reply>): PromiseOrValue<Reply> {
  if (question.length > LONGEST_QUESTION) return run();
  let ranHere = false;
  const first = once(caller, question, () => {
    ranHere = true;
    return run();
  });
  // A reply that depended on who asked is never sent to someone else. User and role are all that a resolver can use.
  return whenReady(first, (reply) =>
    ranHere || !reply.personal ? reply : once(caller, `for ${caller.user} ${caller.role} ${question}`, run),
  );
}

/** The key starts with the project and its revision, so nothing is ever invalidated: it just stops being asked for. */
function once({ project }: Caller, question: string, run: () => PromiseOrValue<Reply>): PromiseOrValue<Reply> {
  const { cacheEpoch } = project.contents;
  const key = `${cacheEpoch} ${project.view.revision} ${question}`;
  const known = finished.get(key) ?? running.get(key);
  if (known) return known;

  const keep = (reply: Reply) => {
    if (!reply.errors && cacheEpoch === project.contents.cacheEpoch) finished.set(key, reply);
    return reply;
  };
  const reply = run();
  if (!(reply instanceof Promise)) return keep(reply);
  const pending = reply.then(keep).finally(() => running.delete(key));
  running.set(key, pending);
  return pending;
}
