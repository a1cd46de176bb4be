// What `npm test` runs: no slow file, and on PostgreSQL only the files for which the database matters.
import everything from "./jest.config.js";
import { isSlow } from "./test/kit/jest/sequencer.js";

const DATABASE_MATTERS = /\/test\/(cluster|live|skills|store)\b|\bpostgres-/;

const isQuick = (path, project) => !isSlow(path) && (project !== "postgres" || DATABASE_MATTERS.test(path));

export default {
  ...everything,
  projects: everything.projects.map((project) => ({
    ...project,
    testMatch: project.testMatch.filter((path) => isQuick(path, project.displayName)),
  })),
};
