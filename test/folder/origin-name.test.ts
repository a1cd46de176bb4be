import { originName } from "../../src/folder/upload/origin-name.js";

test.each([
  ["example.com/team/skills", "git@example.com:team/skills.git"],
  ["example.com/team/skills", "example.com:team/skills"],
  ["example.com/team/skills", "ssh://git@Example.com:2222/Team/skills.git/"],
  ["example.com/team/skills", "https://ci:p@ss/word@example.com/team/skills?token=secret"],
  ["example.com/team/skills", "https://example.com/scm/team/skills.git"],
  ["github.com/team/skills", "ssh://git@ssh.github.com:443/team/skills.git"],
  ["dev.azure.com/org/team/skills", "git@ssh.dev.azure.com:v3/org/team/skills"],
  ["dev.azure.com/org/team/skills", "https://org@dev.azure.com/org/team/_git/skills"],
  ["laptop.local:/Users/Ada/skills", "laptop.local:/Users/Ada/skills"],
  ["Legal team", " Legal team "],
])("%s is the name of %s, and of itself", (name, given) => {
  expect([originName(given), originName(name)]).toEqual([name, name]);
});
