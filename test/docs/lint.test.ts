import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

// docs/architecture.md says that the linter keeps each rule in its home. These are the ordinary ways around it.

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const within = (folder, ...snippets) => snippets.map((code) => [folder, code]);

const REFUSED = [
  ...["schema", "mcp", "server"].flatMap((door) => within(door, "project.view.skills.get(id)", "view.agents.get(id)")),
  ...within(
    "schema",
    "const { skills } = project.view; [...skills]",
    "const { head, agents: all } = view",
    "({ view: { skills } }) => skills",
    "const state = project.view; state.skills",
    "project?.view?.skills",
    'view["skills"]',
    "Array.from(p.view.skills)",
    "view.agents.sorted()",
    "skill.labels.get(agent.defaultLabel)",
  ),
  ...within(
    "agents",
    "({ latest }) => latest",
    "({ latest: newest }) => newest",
    "({ labels }) => labels",
    "({ defaultLabel }) => defaultLabel",
    "skill.latest",
    "skill?.latest",
    "skill?.labels",
    "followsOf(agent, null)",
    "pointerOf(skill, name)",
    "meaningOf(name, id)",
    "view.agents.sorted()",
    "[...view.skills]",
    "Array.from(p.view.skills)",
    "ownerOf(id)",
  ),
  ["format", 'import "../protocol/splices.js"'],
  ["dashboard", 'import "../skills/labels.js"'],
  ["dashboard/ui", 'import "../../agents/outlook.js"'],
  ["dashboard/ui", 'import "../../store/log.js"'],
  ["dashboard/skill/files", 'import "../../../live/feed.js"'],
];

const ALLOWED = [
  ...within("schema", "project.view.head", "const { head } = project.view", "args.skills"),
  ...within("agents", "skill.latest.number", "view.skills.get(id)"),
  ["protocol", 'import "../format/names.js"'],
  ["dashboard", 'import "./skills/skills-page.js"'],
  ["dashboard/ui", 'import "../agents/agents-page.js"'],
  ["dashboard/skill/files", 'import "../../live/signals.js"'],
];

test("the linter refuses the ways around each rule, and nothing next to them", () => {
  const copy = mkdtempSync(join(tmpdir(), "skillwire-lint-"));
  try {
    for (const name of ["biome.json", "lint"]) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    const cases = [...REFUSED, ...ALLOWED];
    const pathOf = ([folder], index) => `src/${folder}/case-${index}.ts`;
    for (const [index, one] of cases.entries()) {
      const path = join(copy, pathOf(one, index));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `${one[1]};\n`);
    }
    const biome = [join(ROOT, "node_modules/@biomejs/biome/bin/biome"), "lint", "--vcs-enabled=false"];
    const options = ["--reporter=github", "--max-diagnostics=none"];
    const { stdout } = spawnSync(process.execPath, [...biome, ...options], { cwd: copy, encoding: "utf8" });
    const errors = stdout.split("\n").filter((line) => /^::error title=(plugin|.*noRestrictedImports),/.test(line));

    const refused = cases.filter((one, index) => errors.some((line) => line.includes(pathOf(one, index))));
    expect(refused).toEqual(REFUSED);
  } finally {
    rmSync(copy, { recursive: true });
  }
});
