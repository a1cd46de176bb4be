import { Link } from "wouter";
import { DiffView } from "../../diff/diff-view.js";
import { useLiveQuery } from "../../live/use-live-query.js";
import { UpstreamChangesDocument } from "../../operations.generated.js";
import { skillAddress } from "../../shell/addresses.js";
import { Notice } from "../../ui/notice.js";
import { Visible } from "../../ui/visible.js";
import type { PreviewMergeMutation, SkillHeadFragment } from "../operations.generated.js";

interface Props {
  skill: SkillHeadFragment;
  parent: { id: string; latest: { number: number } };
  conflicts: PreviewMergeMutation["mergeUpstream"]["userErrors"];
  onClose(): void;
}

export function Conflicts({ skill, parent, conflicts, onClose }: Props) {
  const from = skill.latest.upstream?.number ?? 0;
  const { data } = useLiveQuery(UpstreamChangesDocument, { id: parent.id, from, to: parent.latest.number });
  const upstream = data?.skill?.version?.diff.filter((file) => conflicts.some(({ path }) => path === file.path)) ?? [];
  const file = conflicts[0]?.path;
  return (
    <>
      <Notice tone="warn">This copy and its upstream conflict, so nothing can be merged yet.</Notice>
      {conflicts.map(({ message, excerpts }) =>
        excerpts.length === 0 ? (
          <p className="conflict" key={message}>
            <Visible text={message} />
          </p>
        ) : (
          excerpts.map(({ path, line, text }) => (
            <figure className="conflict" key={`${path}:${line}:${text}`}>
              <figcaption className="muted">
                Both changed <Visible text={path ?? ""} /> at line {line}. This copy has:
              </figcaption>
              <pre className="plain-text">
                <Visible text={text} />
              </pre>
            </figure>
          ))
        ),
      )}
      {upstream.length > 0 && (
        <>
          <h3>What upstream did</h3>
          <DiffView diff={upstream} />
        </>
      )}
      <h3>The way on</h3>
      <ol className="conflict-steps">
        <li>
          <Link href={skillAddress(parent.id, { tab: "history", from, version: parent.latest.number })}>
            See all that changed upstream
          </Link>
          .
        </li>
        <li>
          <Link href={skillAddress(skill.id, { tab: "edit", ...(file && { file }) })} onClick={onClose}>
            Edit this copy
          </Link>{" "}
          to bring in what you want. If these lines then agree, the rest merges by itself.
        </li>
        <li>
          Otherwise mark it as merged. That keeps this copy as it is, and brings in none of these upstream changes.
        </li>
      </ol>
    </>
  );
}
