import { plain, showStatus } from "./output.js";

const BAR_WIDTH = 24;
const REDRAW_MS = 80;

export interface Progress {
  advance(steps?: number): void;
  /** Takes the bar away. */
  done(): void;
}

/** A bar on stderr, if that is a terminal. */
export function progress(label: string, total: number): Progress {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb" || total <= 0) return { advance() {}, done() {} };
  let finished = 0;
  let drawnAt = -REDRAW_MS;
  const advance = (steps = 1) => {
    finished = Math.min(total, finished + steps);
    if (performance.now() - drawnAt < REDRAW_MS) return;
    drawnAt = performance.now();
    const share = finished / total;
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    // A line that wraps could not be drawn over.
    const line = `${plain(label)} ${bar} ${Math.floor(share * 100)}%`.slice(0, (stderr.columns || 80) - 1);
    showStatus(line);
  };
  advance(0);
  return { advance, done: () => showStatus("") };
}
