import { SKILL_MD } from "../../format/files/paths.js";
import { Button } from "../ui/button.js";
import { Dialog } from "../ui/dialog.js";
import { Field } from "../ui/field.js";
import { hasEmptyBody, seedBody } from "./porting.js";
import type { WorkingCopy } from "./use-working-copy.js";

interface Props {
  copy: WorkingCopy;
  source: string;
  onChange(source: string): void;
  onClose(): void;
}

export function SourceDialog({ copy, source, onChange, onClose }: Props) {
  const skillMd = copy.textOf(SKILL_MD) ?? "";
  const seed = () => {
    copy.write(SKILL_MD, seedBody(skillMd, source));
    onClose();
  };
  return (
    <Dialog wide title="Port a document" onClose={onClose}>
      <div className="stack">
        <Field
          label="Original document"
          hint="Each review then lists whatever of it is missing from the skill's files."
        >
          <textarea rows={16} value={source} onChange={(event) => onChange(event.target.value)} />
        </Field>
        <div className="row wrap end">
          {hasEmptyBody(skillMd) && (
            <Button disabled={!source.trim()} onClick={seed}>
              Start SKILL.md from it
            </Button>
          )}
          <Button tone="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
