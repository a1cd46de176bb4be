import type { FailedCheck } from "../../format/failed-checks.js";
import { FileName } from "../skill/files/file-name.js";
import { Notice } from "../ui/notice.js";
import { Visible } from "../ui/visible.js";

type Message = Omit<FailedCheck, "check">;

/** A finding or a warning, after the place that it is about. */
export function Placed({ path, line, message }: Message) {
  return (
    <>
      {path && (
        <strong>
          <FileName path={path} />
          {line ? `, line ${line}` : ""}:{" "}
        </strong>
      )}
      <Visible text={message} />
    </>
  );
}

export function SaveWarnings({ warnings = [] }: { warnings: readonly Message[] | undefined }) {
  return warnings.map((warning, index) => (
    <Notice key={index} tone="warn">
      <Placed {...warning} />
    </Notice>
  ));
}
