import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { findChromium } from "./test/kit/chromium.js";
import { findPostgres } from "./test/kit/postgres-cluster.js";

const TESTS = join(import.meta.dirname, "test");

const uses = (path, module) => module.test(readFileSync(join(TESTS, path), "utf8"));

/** A file that uses the kit's server or store runs on both databases, unless its path names one or it drives a browser. */
function projectsOf(path) {
  // These manage their own servers and databases.
  if (/^faults\b/.test(path)) return ["unit"];
  if (/^dashboard\b/.test(path) && uses(path, /\/kit\/browser\.js/)) return ["browser"];
  if (/^cluster\b|\bpostgres-/.test(path)) return ["postgres"];
  if (/\bsqlite-/.test(path)) return ["sqlite"];
  return uses(path, /\/kit\/(server|store)\.js/) ? ["sqlite", "postgres"] : ["unit"];
}

const files = readdirSync(TESTS, { recursive: true }).filter((path) => path.endsWith(".test.ts"));

function project(name, settings) {
  return {
    displayName: name,
    roots: [TESTS],
    testMatch: files.filter((path) => projectsOf(path).includes(name)).map((path) => `<rootDir>/test/${path}`),
    globals: { JEST_PROJECT: name },
    extensionsToTreatAsEsm: [".ts"],
    moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
    transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2023" } }] },
    ...settings,
  };
}

const sharing = (database) => ({
  globalSetup: join(TESTS, `kit/jest/${database}-setup.js`),
  globalTeardown: join(TESTS, "kit/jest/teardown.js"),
});

const sqlite = project("sqlite", sharing("sqlite"));

const postgres = project("postgres", sharing("postgres"));
const installed = findPostgres();
const reachable = installed || process.env.TEST_DATABASE_URL;

const browser = project("browser", sharing("sqlite"));
const chromium = findChromium();

function skip(program, tests) {
  if (process.env.CI === "true") throw new Error(`${program} is not installed, and with CI=true no test is skipped.`);
  console.warn(`${program} is not installed: skipping ${tests}.`);
}

if (!installed) {
  const files = reachable ? "" : `the ${postgres.testMatch.length} files of the postgres project and `;
  skip("PostgreSQL", `${files}the tests that start a PostgreSQL server of their own`);
}
if (!chromium) skip("Chromium", `the ${browser.testMatch.length} files of the browser project`);

export default {
  testTimeout: 120_000,
  // A worker often waits, so there is one more than there are cores. Many more would use up PostgreSQL's connections.
  maxWorkers: Math.min(availableParallelism() + 1, 8),
  testSequencer: join(TESTS, "kit/jest/sequencer.js"),
  // Jest never frees a finished file's ES modules, so its worker is replaced as it grows.
  workerIdleMemoryLimit: "700MB",
  projects: [project("unit"), sqlite, ...(reachable ? [postgres] : []), ...(chromium ? [browser] : [])],
};
