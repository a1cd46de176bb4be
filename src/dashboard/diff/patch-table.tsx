import { memo, useState } from "react";
import { lookalikes } from "../../format/reveal.js";
import { Button } from "../ui/button.js";
import { Visible } from "../ui/visible.js";
import { ChangedWords } from "./changed-words.js";
import { type Row, rowsOf } from "./patch-rows.js";

const ROWS_AT_ONCE = 400;
const CHARACTERS_AT_ONCE = 4000;
const SIGNS: Partial<Record<Row["kind"], string>> = { added: "+", removed: "−" };

const withoutReturn = (line: string) => line.replace(/\r$/, "");

export const PatchTable = memo(function PatchTable({ patch }: { patch: string }) {
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const { rows, more } = rowsOf(patch, limit);
  const alike = lookalikes(rows.flatMap(({ kind, text }) => (SIGNS[kind] ? withoutReturn(text) : [])));
  return (
    <>
      <table className="patch">
        <tbody>
          {rows.map((row, index) => (
            <Line key={index} {...row} all={alike.has(withoutReturn(row.text))} />
          ))}
        </tbody>
      </table>
      {more && (
        <div className="diff-note">
          <Button onClick={() => setLimit(limit * 2)}>Show more lines</Button>
        </div>
      )}
    </>
  );
});

const Line = memo(function Line({ kind, before, after, all, ...row }: Row & { all: boolean }) {
  // A carriage return at the end is shown only where it is what changed.
  const endChanged = row.counterpart !== undefined && row.counterpart.endsWith("\r") !== row.text.endsWith("\r");
  const [text = "", counterpart] = [row.text, row.counterpart].map((line) =>
    endChanged ? line : line && withoutReturn(line),
  );
  const [limit, setLimit] = useState(CHARACTERS_AT_ONCE);
  const cut = text.length > limit;
  return (
    <tr data-kind={kind}>
      <td>{before}</td>
      <td>{after}</td>
      <td>{SIGNS[kind]}</td>
      <td>
        {cut || counterpart === undefined ? (
          <Visible text={text.slice(0, limit)} all={all} />
        ) : (
          <ChangedWords text={text} other={counterpart} all={all} />
        )}
        {cut && <Button onClick={() => setLimit(limit * 4)}>Show more of this line</Button>}
      </td>
    </tr>
  );
});
