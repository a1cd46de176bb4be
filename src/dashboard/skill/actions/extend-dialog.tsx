import { useLocation } from "wouter";
import { accepted } from "../../../client/skillwire-error.js";
import { Findings } from "../../checks/findings.js";
import { useChecks } from "../../checks/use-checks.js";
import { useSession } from "../../live/session.js";
import { skillAddress } from "../../shell/addresses.js";
import { FormDialog } from "../../ui/dialog.js";
import { Field } from "../../ui/field.js";
import type { SkillHeadFragment } from "../operations.generated.js";

export function ExtendDialog({ skill, onClose }: { skill: SkillHeadFragment; onClose(): void }) {
  const { client } = useSession();
  const checks = useChecks();
  const [, navigate] = useLocation();
  const submit = async (form: FormData) => {
    const skillId = `${form.get("scope")}/${String(form.get("name")).trim()}`;
    const { version } = accepted(
      await checks.save((allow) => client.createSkill({ skillId, extends: skill.id, allow })),
    );
    // The server's spelling of the id, which it may have folded.
    if (version) navigate(skillAddress(version.id.slice(0, version.id.lastIndexOf("@"))));
  };
  return (
    <FormDialog title={`Extend ${skill.id}`} action="Create copy" onSubmit={submit} onClose={onClose}>
      <p className="muted">
        {skill.scope === "BUILTIN" && "A built-in skill is read-only. "}
        You get a copy of the latest version to change as you like, and can merge in the original's later changes.
      </p>
      <Field label="Name">
        <input
          name="name"
          required
          autoComplete="off"
          defaultValue={skill.scope === "USER" ? `${skill.name}-copy` : skill.name}
        />
      </Field>
      <Field label="Visible to">
        {/* A copy of a private skill stays private unless its owner says otherwise. */}
        <select name="scope" defaultValue={skill.scope === "BUILTIN" ? "project" : "user"}>
          <option value="user">Only you and admins</option>
          <option value="project">The whole project</option>
        </select>
      </Field>
      <Findings {...checks} />
    </FormDialog>
  );
}
