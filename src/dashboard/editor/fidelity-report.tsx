import "./fidelity-report.css";
import { Undo2 } from "lucide-react";
import { useState } from "react";
import { lookalikes } from "../../format/reveal.js";
import { FileName } from "../skill/files/file-name.js";
import { Badge } from "../ui/badge.js";
import { Button } from "../ui/button.js";
import { Meter } from "../ui/meter.js";
import { Visible } from "../ui/visible.js";

export interface Passage {
  line: number;
  text: string;
  nearest?: { path: string; line: number; text: string } | null;
}

export interface Report {
  verdict: "PASS" | "FAIL";
  coverage: number;
  missing: readonly Passage[];
  edited: readonly Passage[];
}

type PutBack = ((passage: Passage) => void) | undefined;

const PASSAGES_AT_ONCE = 20;

export function FidelityReport({ report, onPutBack }: { report: Report; onPutBack?: PutBack }) {
  const { verdict, coverage, missing, edited } = report;
  const tone = verdict === "PASS" ? "good" : "bad";
  return (
    <section className="card stack" aria-label="Fidelity report">
      <div className="row wrap">
        <h3>Fidelity</h3>
        <Badge tone={tone}>{verdict === "PASS" ? "Pass" : "Fail"}</Badge>
        <span className="muted">{Math.floor(coverage * 1000) / 10}% of the original's words survive</span>
      </div>
      <Meter label="Coverage" value={coverage} max={1} tone={tone} />
      <Passages title="Missing" tone="bad" passages={missing} onPutBack={onPutBack} />
      <Passages title="Edited" tone="warn" passages={edited} />
    </section>
  );
}

function Texts({ text, nearest }: Passage) {
  const all = lookalikes([text, nearest?.text ?? text]).size > 0;
  return (
    <div className="grow">
      <p>
        <Visible text={text} all={all} />
      </p>
      {nearest && (
        <p className="muted">
          Closest, at <FileName path={nearest.path} /> line {nearest.line}: <Visible text={nearest.text} all={all} />
        </p>
      )}
    </div>
  );
}

function Passages(props: { title: string; tone: string; passages: readonly Passage[]; onPutBack?: PutBack }) {
  const { title, tone, passages, onPutBack } = props;
  const [limit, setLimit] = useState(PASSAGES_AT_ONCE);
  if (passages.length === 0) return null;
  return (
    <>
      <strong>
        {title} <span className="muted">{passages.length}</span>
      </strong>
      <ul className="passages" aria-label={title} data-tone={tone}>
        {passages.slice(0, limit).map((passage, index) => (
          <li key={index}>
            <span className="muted">Line {passage.line}</span>
            <Texts {...passage} />
            {onPutBack && (
              <Button icon={Undo2} onClick={() => onPutBack(passage)}>
                Put back
              </Button>
            )}
          </li>
        ))}
      </ul>
      {passages.length > limit && <Button onClick={() => setLimit(limit * 4)}>Show more</Button>}
    </>
  );
}
