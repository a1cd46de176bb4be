import { similarSkills } from "../../src/skills/similar-skills.js";
import { SkillTable } from "../../src/store/view-tables.js";
import { upTo } from "../kit/samples.js";

const skills = new SkillTable();
let looked = new Set();
const words = ["audit", "build", "deploy", "merge", "release", "triage"];
const names = ["kubernetes-upgrade", "pdf-forms", ...words.flatMap((word) => upTo(2000).map((n) => `${word}-${n}`))];
for (const name of names) {
  const id = `project/${name}`;
  const skill = { labels: new Map(), archived: false, latest: {} };
  skills.set(id, Object.defineProperty(skill, "id", { get: () => looked.add(id) && id }));
}

test.each([
  ["kubernetes-upgarde", "kubernetes-upgrade"],
  ["cubernetes-upgrade", "kubernetes-upgrade"],
  ["ubernetes-upgrade", "kubernetes-upgrade"],
  ["dpf-forms", "pdf-forms"],
  ["apdf-forms", "pdf-forms"],
  ["pdf", "pdf-forms"],
  ["relaese-1234", "release-1234"],
])("%s finds %s without a look at most of 12,000 skills", (typed, meant) => {
  looked = new Set();
  expect(similarSkills(skills, ["project/"], typed, () => true)[0]).toBe(`project/${meant}`);
  expect(looked.size).toBeLessThan(1000);
});

test("suggests only what is offered", () => {
  expect(similarSkills(skills, ["project/"], "pdf-form", ({ id }) => id !== "project/pdf-forms")).toEqual([]);
});
