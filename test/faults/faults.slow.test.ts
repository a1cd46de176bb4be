import { findPostgres } from "../kit/postgres-cluster.js";
import { runFaults } from "./run.js";
import { canLimitFileSize } from "./system/file-size-limit.js";

const TIMEOUT_MS = 600_000;
const KILLS = 3;
const inCi = process.env.CI === "true";
const everywhere = {
  kill: KILLS,
  dropSockets: 1,
  stallSubscriber: 1,
  restoreBackup: 1,
  skewClock: 1,
  ...((canLimitFileSize || inCi) && { fillDisk: 1 }),
};

async function expectGuaranteesToHold(database, expectedFaults) {
  const { violations, faults, counts } = await runFaults({ database, kills: KILLS, seed: 1 });
  expect(violations).toEqual([]);
  expect(faults).toEqual(expectedFaults);
  expect(Object.entries(counts).filter(([, count]) => count === 0)).toEqual([]);
}

test.concurrent("the guarantees hold on SQLite", () => expectGuaranteesToHold("sqlite", everywhere), TIMEOUT_MS);

const withPostgres = findPostgres() || inCi ? test.concurrent : test.skip;
withPostgres(
  "the guarantees hold across nodes on PostgreSQL (needs PostgreSQL installed)",
  () =>
    expectGuaranteesToHold("postgres", {
      ...everywhere,
      restoreUnderNodes: 1,
      crashDatabase: 1,
      cutListeners: 1,
      partition: 1,
      switchToStandby: 1,
    }),
  TIMEOUT_MS,
);

if (!canLimitFileSize) test.todo("a full disk (needs prlimit installed)");
