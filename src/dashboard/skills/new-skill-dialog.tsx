import { useLocation } from "wouter";
import { accepted } from "../../client/skillwire-error.js";
import { parseName } from "../../format/names.js";
import { Findings } from "../checks/findings.js";
import { useChecks } from "../checks/use-checks.js";
import { useSession } from "../live/session.js";
import { skillAddress } from "../shell/addresses.js";
import { FormDialog } from "../ui/dialog.js";
import { Field } from "../ui/field.js";

export function NewSkillDialog({ onClose }: { onClose(): void }) {
  const { client, viewer } = useSession();
  const checks = useChecks();
  const [, navigate] = useLocation();

  async function create(form: FormData): Promise<void> {
    const name = parseName(String(form.get("name")), "skill name");
    const skillId = `${form.get("scope")}/${name}`;
    const content = await firstDraft(name, String(form.get("description")).trim());
    accepted(
      await checks.save((allow) => client.createSkill({ skillId, files: [{ path: "SKILL.md", content }], allow })),
    );
    navigate(skillAddress(skillId, { tab: "edit" }));
  }

  return (
    <FormDialog title="New skill" action="Create" onSubmit={create} onClose={onClose}>
      <Field label="Name" hint="Permanent. Letters, digits, dashes, underscores and dots.">
        <input name="name" required autoComplete="off" spellCheck={false} placeholder="refund-policy" />
      </Field>
      <Field label="Description" hint="What it does and when to use it. Agents choose skills by this.">
        <input name="description" required autoComplete="off" />
      </Field>
      <Field label="Visible to">
        <select name="scope">
          <option value="project">The whole project</option>
          <option value={`user/${viewer.user}`}>Only me and admins</option>
        </select>
      </Field>
      <Findings {...checks} />
    </FormDialog>
  );
}

async function firstDraft(name: string, description: string): Promise<string> {
  const { stringify } = await import("yaml");
  return `---\n${stringify({ name, description }, { lineWidth: 0 })}---\n\n# ${name}\n`;
}
