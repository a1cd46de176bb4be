import { useId } from "react";
import { lookalikes } from "../../format/reveal.js";
import { FileName } from "../skill/files/file-name.js";
import { FormDialog } from "../ui/dialog.js";
import { Visible } from "../ui/visible.js";
import type { Choice, Clash } from "./clashes.js";
import type { DraftFile } from "./draft.js";
import type { RebasedFile } from "./rebase-file.js";

interface Props {
  latest: number;
  files: RebasedFile[];
  onSettled(files: DraftFile[]): void;
  onClose(): void;
}

/** Only the lines that both sides changed are offered, so no choice here can undo anything else. */
export function SettleDialog({ latest, files, onSettled, onClose }: Props) {
  const settle = async (form: FormData) =>
    onSettled(files.flatMap((file, at) => file.draftFiles((index) => form.get(`${at}.${index}`) as Choice)));
  return (
    <FormDialog wide title={`Settle with version ${latest}`} action="Update draft" onSubmit={settle} onClose={onClose}>
      <p className="muted">
        Choose what to keep where you both changed the same lines. Every other change, theirs and yours, is kept. You
        can go on editing before you save.
      </p>
      <div className="diff-preview stack">
        {files.flatMap(({ path, pieces, whole }, at) =>
          pieces.map((piece, index) => {
            const name = `${at}.${index}`;
            return typeof piece !== "string" && <Choices key={name} {...{ name, path, whole, latest }} clash={piece} />;
          }),
        )}
      </div>
    </FormDialog>
  );
}

function Choices(props: { name: string; path: string; whole?: true; latest: number; clash: Clash }) {
  const { name, path, whole, latest, clash } = props;
  const all = lookalikes([clash.theirs, clash.mine]).size > 0;
  return (
    <fieldset className="clash">
      <legend>
        <code>
          <FileName path={path} />
        </code>{" "}
        {!whole && <span className="muted">line {clash.line}</span>}
      </legend>
      <Option name={name} value="theirs" label={`Keep version ${latest}'s`} text={clash.theirs} all={all} />
      <Option name={name} value="mine" label="Keep mine" text={clash.mine} all={all} />
      {!whole && <Option name={name} value="both" label="Keep both, theirs first" />}
    </fieldset>
  );
}

function Option({
  name,
  value,
  label,
  text,
  all,
}: {
  name: string;
  value: Choice;
  label: string;
  text?: string;
  all?: boolean;
}) {
  const id = useId();
  return (
    <div data-choice={value}>
      <label className="row">
        <input type="radio" required name={name} value={value} aria-describedby={text === undefined ? undefined : id} />
        {label}
      </label>
      {text !== undefined && (
        <pre id={id}>{text ? <Visible text={text} all={all} /> : <span className="muted">(no lines)</span>}</pre>
      )}
    </div>
  );
}
