import ignore from "ignore";
import { quote } from "../../errors/refusal.js";
import { foldName, parseName } from "../../format/names.js";

/** Which skills a folder holds, and at which versions. No patterns means every skill. */
export interface Selection {
  label: string;
  only: readonly string[];
}

export interface SelectionFlags {
  label?: string;
  only?: string[];
  all?: boolean;
}

export const EVERYTHING: Selection = { label: "latest", only: [] };

export function applyFlags(remembered: Selection, { label, only, all }: SelectionFlags): Selection {
  return {
    label: label === undefined ? remembered.label : parseName(label, "label"),
    only: all ? [] : (only?.map(foldName) ?? remembered.only),
  };
}

export function matcherOf(patterns: readonly string[]): (name: string) => boolean {
  if (patterns.length === 0) return () => true;
  // Exceptions alone would select nothing, so they are taken as exceptions to everything.
  const rules = ignore().add(patterns.every((pattern) => pattern.startsWith("!")) ? ["*", ...patterns] : patterns);
  return (name) => rules.ignores(name);
}

/** A skill that the user can load and that is not archived. */
export interface Offer {
  name: string;
  builtin: boolean;
  labelled: boolean;
}

/** Built-in skills carry every label, so they say nothing of whether one exists. */
export function carriesLabel({ builtin, labelled }: Offer): boolean {
  return labelled && !builtin;
}

/**
 * A slip in a label or pattern would empty the folder, so a new one is refused unless it selects something. One that
 * is remembered was right once, and must not hold up the removal of the archived skill that it named.
 */
export function checkSelection({ label, only }: Selection, remembered: Selection, offers: readonly Offer[]): void {
  const refuse = (why: string) => {
    throw new Error(`${why} Nothing was changed.`);
  };
  const newLabel = label !== remembered.label && label !== EVERYTHING.label;
  if (newLabel && !offers.some(carriesLabel)) {
    refuse(`No skill has the label ${quote(label)}. Check its spelling, or set it with "skillwire label".`);
  }
  const newPatterns = only.filter((pattern) => !remembered.only.includes(pattern));
  for (const pattern of newPatterns) {
    const matches = matcherOf([pattern.replace(/^!/, "")]);
    if (offers.some(({ name }) => matches(name))) continue;
    refuse(`No skill's name matches ${quote(pattern)}. Give --only names without a scope, such as refunds or 'pdf-*'.`);
  }
  if (only.length === 0 || (!newLabel && newPatterns.length === 0)) return;
  const selected = matcherOf(only);
  if (offers.some(({ name, labelled }) => labelled && selected(name))) return;
  refuse(`--only ${only.map((pattern) => quote(pattern)).join(" ")} selects no skill with the label ${quote(label)}.`);
}
