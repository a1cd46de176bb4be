import { countBy, sortBy } from "es-toolkit/array";
import { capitalize } from "es-toolkit/string";
import { Link } from "wouter";
import { skillAddress } from "../../shell/addresses.js";
import { Badge, type Tone } from "../../ui/badge.js";
import { Visible } from "../../ui/visible.js";
import type { Result } from "./upload.js";

type ByOutcome<T> = Partial<Record<Result["outcome"], T>>;

const TONES: ByOutcome<Tone> = { CREATED: "good", UPDATED: "accent" };
const PLANNED: ByOutcome<string> = { CREATED: "to create", UPDATED: "to update", SKIPPED: "to skip" };

function wordFor({ outcome }: Result, planned: boolean): string {
  return (planned && PLANNED[outcome]) || outcome.toLowerCase();
}

export function totalsOf(results: readonly Result[], planned: boolean): string {
  const counts = Object.entries(countBy(results, (result) => wordFor(result, planned))).sort();
  return counts.map(([word, count]) => `${count} ${word === "conflict" ? "in conflict" : word}`).join(", ");
}

/** Failures come first, then skills that are changed, and then whatever has something to say. */
export function ResultList({ results, planned }: { results: readonly Result[]; planned: boolean }) {
  const sorted = sortBy(
    results.map((result, key) => ({ ...result, key })),
    [
      ({ failed }) => !failed,
      ({ outcome }) => outcome !== "UPDATED",
      ({ message, warnings }) => !message && !warnings[0],
    ],
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <ul className="import-list" aria-label={planned ? "Preview" : "Results"} tabIndex={0}>
      {sorted.map(({ key, ...result }) => (
        <li key={key}>
          <Badge tone={result.failed ? "bad" : TONES[result.outcome]}>{capitalize(wordFor(result, planned))}</Badge>
          {result.skillId && !planned ? (
            <Link href={skillAddress(result.skillId)}>{result.skillId}</Link>
          ) : (
            <Visible text={result.skillId ?? result.source} />
          )}
          {planned && result.outcome === "UPDATED" && (
            <p className="muted">This replaces its latest version, which stays in its history.</p>
          )}
          {result.message && (
            <p className="muted">
              <Visible text={result.clash?.reason ?? result.message} />
            </p>
          )}
          {result.warnings.map(({ code, message, path, line }) => (
            <p key={[code, message, path, line].join()} className="muted">
              <Visible text={`Warning${path ? ` in ${path}` : ""}${line ? `, line ${line}` : ""}: ${message}`} />
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
