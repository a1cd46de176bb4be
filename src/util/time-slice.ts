import { setImmediate as nextTurn } from "node:timers/promises";

/** How long one caller's work may run before other work is let in. */
export const SLICE_MS = 10;

/** For a long loop whose awaits may all be ready at once. Awaiting the result lets other work in once in each slice. */
export function timeSlices(): () => Promise<void> | undefined {
  let end = performance.now() + SLICE_MS;
  const pause = async () => {
    await nextTurn();
    end = performance.now() + SLICE_MS;
  };
  return () => (performance.now() < end ? undefined : pause());
}
