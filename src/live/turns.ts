import { SLICE_MS } from "../util/time-slice.js";

/** How long one project's feeds run before the next project's. */
const PROJECT_TURN_MS = 1;

interface Waiting {
  takeTurn(): void;
}

/** By project, in the order in which they get their turns. The feeds before `next` have had theirs. */
const lines = new Map<object, { feeds: Waiting[]; next: number }>();
let scheduled = false;

/** Queues a feed. Projects take turns, and so do each one's feeds, an item each, so no backlog holds up another. */
export function queueTurn(project: object, feed: Waiting): void {
  const line = lines.get(project);
  if (line) line.feeds.push(feed);
  else lines.set(project, { feeds: [feed], next: 0 });
  if (scheduled) return;
  scheduled = true;
  setImmediate(runSlice);
}

function runSlice(): void {
  let now = performance.now();
  const end = now + SLICE_MS;
  // A Map's iterator also visits what is added meanwhile, so a project that goes to the back comes round again.
  for (const [project, line] of lines) {
    const turnEnd = now + PROJECT_TURN_MS;
    while (line.next < line.feeds.length && now < turnEnd) {
      line.feeds[line.next++]?.takeTurn();
      now = performance.now();
    }
    lines.delete(project);
    if (line.next < line.feeds.length) {
      lines.set(project, line.next * 2 > line.feeds.length ? { feeds: line.feeds.slice(line.next), next: 0 } : line);
    }
    if (now >= end) break;
  }
  scheduled = lines.size > 0;
  if (scheduled) setImmediate(runSlice);
}
