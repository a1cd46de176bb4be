import JestSequencer from "@jest/test-sequencer";
import { partition, sortBy } from "es-toolkit/array";

export const isSlow = (path) => path.endsWith(".slow.test.ts");

/**
 * Spreads the slow files over the first half of the run. Many of them mostly wait, so the cores would idle if they ran
 * together, or last.
 */
export default class Sequencer extends JestSequencer {
  sort(tests) {
    const [slow, quick] = partition(super.sort(tests), ({ path }) => isSlow(path));
    const spread = (group, share) => group.map((test, index) => ({ test, place: (share * index) / group.length }));
    return sortBy([...spread(slow, 0.5), ...spread(quick, 1)], ["place"]).map(({ test }) => test);
  }
}
