import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./cleanup.js";
import { writeFiles } from "./samples.js";

/** Keeps git away from the settings of whoever runs the tests. */
export const GIT_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** A real git checkout. Its remote is only a name, and is never contacted. */
export class Repository {
  readonly folder: string;

  constructor(name = "repo") {
    this.folder = join(temporaryFolder(), name);
    mkdirSync(this.folder);
  }

  static create(remote: string | undefined, files: Record<string, string>, name?: string) {
    const repository = new Repository(name);
    repository.git(["init", "--initial-branch=main"]);
    if (remote) repository.git(["remote", "add", "origin", remote]);
    repository.commit(files);
    return repository;
  }

  git(args: string[], env = {}) {
    const options = { cwd: this.folder, env: { PATH: process.env.PATH, ...GIT_ENV, ...env }, stdio: "pipe" };
    return execFileSync("git", args, options).toString().trim();
  }

  /** Writes these files, commits everything, and gives the commit's id. */
  commit(files: Record<string, string> = {}, date?: string) {
    writeFiles(this.folder, files);
    this.git(["add", "--all"]);
    this.git(["commit", "--allow-empty", "--message=Change"], date && { GIT_COMMITTER_DATE: date });
    return this.git(["rev-parse", "HEAD"]);
  }

  /** One commit with no history, in a new folder, as a CI job has it. */
  job(revision = "HEAD", { name = "build", remote = this.git(["remote", "get-url", "origin"]) } = {}) {
    const copy = new Repository(name);
    copy.git(["init"]);
    copy.git(["fetch", "--depth=1", this.folder, this.git(["rev-parse", revision])]);
    copy.git(["checkout", "FETCH_HEAD"]);
    copy.git(["remote", "add", "origin", remote]);
    return copy.folder;
  }
}
