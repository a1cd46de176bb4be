import { createClient } from "../client/create-client.js";
import { applyUpdate, NO_MEMORY } from "../client/held-memory.js";
import { MemoryChangedDocument } from "../client/operations.generated.js";
import { accepted } from "../client/skillwire-error.js";
import { showChange, showDetail, showEdit, showEnding, showStep, showTitle } from "./demo/show.js";
import { EDIT, EDITED_SKILL, SKILLS } from "./demo/skills.js";
import { stay } from "./demo/stay.js";
import { type Endpoint, withThrowawayServer } from "./demo/throwaway-server.js";

const agentId = "night-shift";
const skillIds = Object.keys(SKILLS);

async function demonstrate(server: Endpoint): Promise<void> {
  showStep("Started a throwaway server");
  showDetail(server.url);

  const client = createClient({ ...server, retryForMs: 0 });
  for (const [skillId, content] of Object.entries(SKILLS)) {
    accepted(await client.createSkill({ skillId, files: [{ path: "SKILL.md", content }] }));
  }
  showStep("Created two skills");
  showDetail(skillIds.join(", "));

  accepted(await client.registerAgent({ agentId }));
  // An agent would use connectAgent, which does not show the splices that it applies.
  const updates = client.subscribe(MemoryChangedDocument, { agentId });
  let held = NO_MEMORY;
  async function nextUpdate(): Promise<{ text: string; splices: object[]; receivedAt: number }> {
    const { done, value } = await updates.next();
    const receivedAt = performance.now();
    if (done) throw new Error("The agent's subscription ended.");
    held = applyUpdate(held, value.memoryChanged);
    const block = value.memoryChanged.blocks.find(({ label }) => label === "loaded_skills");
    return block ? { text: held.memory.loaded_skills, splices: block.splices, receivedAt } : nextUpdate();
  }

  try {
    await nextUpdate();
    accepted(await client.loadSkills({ agentId, skills: skillIds }));
    let loaded = await nextUpdate();
    while (!Object.values(SKILLS).every((content) => loaded.text.includes(content))) loaded = await nextUpdate();
    showStep(`The agent "${agentId}" subscribed to its memory and loaded both`);
    showDetail(`Its loaded_skills block holds ${Buffer.byteLength(loaded.text)} bytes.`);

    showStep(`Someone calls updateSkill on ${EDITED_SKILL}`);
    showEdit(EDIT);
    const sentAt = performance.now();
    const [changed] = await Promise.all([
      nextUpdate(),
      client.updateSkill({ skillId: EDITED_SKILL, fileEdits: [{ path: "SKILL.md", edits: [EDIT] }] }).then(accepted),
    ]);
    if (changed.text !== loaded.text.replace(EDIT.find, EDIT.replace)) {
      throw new Error("The agent's memory does not hold the edited text.");
    }
    showStep(`${(changed.receivedAt - sentAt).toFixed(1)} ms later the agent has it, without asking`);
    showChange(loaded.text, changed.text, changed.splices);
  } finally {
    client.close();
  }
}

const stays = process.stdout.isTTY || process.argv.includes("--stay");
showTitle();
try {
  await withThrowawayServer(demonstrate, stays ? stay : undefined);
  showEnding();
} catch (error) {
  console.error("The demo failed:", error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
// The simulated agents would wait for ever for their server to come back.
if (stays) process.stdout.write("", () => process.exit());
