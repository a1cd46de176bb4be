import { uniq } from "es-toolkit/array";
import { Button } from "../../ui/button.js";
import { Field } from "../../ui/field.js";
import type { Source } from "./find-sources.js";
import type { Choices, Result } from "./upload.js";

interface Props {
  source: Source;
  choices: Choices;
  /** The skills whose names are taken. */
  clashes: readonly Result[];
  onChange(choices: Choices): void;
}

const OWNERS_OFFERED = 3;

/** A source's origin, and the choices on offer when its skills' names are taken. */
export function SourceChoices({ source, choices, clashes, onChange }: Props) {
  const { origin, prefix, takeOver } = choices;
  const change = (some: Partial<Choices>) => onChange({ ...choices, ...some });
  const owners = uniq(clashes.flatMap(({ clash }) => clash?.origin ?? [])).filter((owner) => owner !== origin);
  const hint =
    source.kind === "checkout"
      ? "From its git remote. An import updates only the skills of its own origin."
      : "An import updates only the skills of its own origin. Give the same one next time to update these.";
  return (
    <>
      <Field label={`Origin of ${source.name}`} hint={hint}>
        <input value={origin} required onChange={({ target }) => change({ origin: target.value })} />
      </Field>
      {(clashes.length > 0 || prefix || takeOver) && (
        <fieldset className="stack ways-out">
          <legend>Where a name is taken</legend>
          {owners.slice(0, OWNERS_OFFERED).map((owner) => (
            <p key={owner} className="row">
              <span className="grow">Is this a newer copy of {owner}?</span>
              <Button onClick={() => change({ origin: owner })}>Use that origin</Button>
            </p>
          ))}
          <Field
            label="Keep both, with a prefix"
            hint="It starts the name of every skill that is new from this origin."
          >
            <input value={prefix} disabled={takeOver} onChange={({ target }) => change({ prefix: target.value })} />
          </Field>
          <label className="row">
            <input
              type="checkbox"
              checked={takeOver}
              onChange={({ target }) => change({ takeOver: target.checked, prefix: "" })}
            />
            Take over: replace those skills, and make this their origin
          </label>
        </fieldset>
      )}
    </>
  );
}
