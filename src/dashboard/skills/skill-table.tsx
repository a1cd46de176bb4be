import { TriangleAlert } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";
import { useLiveQuery } from "../live/use-live-query.js";
import { skillAddress } from "../shell/addresses.js";
import { Badge } from "../ui/badge.js";
import { Meter } from "../ui/meter.js";
import { Time } from "../ui/time.js";
import { Visible } from "../ui/visible.js";
import { type ListedSkillFragment, SkillCountsDocument } from "./operations.generated.js";
import { SkillBadges } from "./skill-badges.js";
import { useFilters } from "./use-filters.js";

/** A line shows less than this, and a description may be as long as its file. */
const SHOWN_CHARACTERS = 400;

export function SkillTable({ skills }: { skills: readonly ListedSkillFragment[] }) {
  // Apart from the rows, so that a rollout reads only numbers again.
  const { data } = useLiveQuery(SkillCountsDocument, useFilters().variables, { skills: true, agents: true });
  const rollouts = new Map(data?.skills.nodes.map(({ id, rollout }) => [id, rollout]));
  return (
    <table className="table skill-table">
      <thead>
        <tr>
          <th>Skill</th>
          <th className="skill-version wide-only">Version</th>
          <th className="skill-agents">Agents</th>
          <th className="skill-changed wide-only">Changed</th>
        </tr>
      </thead>
      <tbody>
        {skills.map((skill) => {
          const { loaded = 0, online = 0, applied = 0 } = rollouts.get(skill.id) ?? {};
          return <Row key={skill.id} skill={skill} loaded={loaded} online={online} applied={applied} />;
        })}
      </tbody>
    </table>
  );
}

type Counts = Record<"loaded" | "online" | "applied", number>;

const Row = memo(function Row({ skill, ...counts }: Counts & { skill: ListedSkillFragment }) {
  const { number, warnings } = skill.latest;
  return (
    <tr>
      <td>
        <div className="row wrap">
          <Link href={skillAddress(skill.id)} className="clip">
            {skill.scope === "USER" ? skill.id.slice("user/".length) : skill.name}
          </Link>
          <SkillBadges skill={skill} />
          {warnings.length > 0 && (
            <Badge tone="warn" title={warnings.map(({ message }) => message).join("\n")}>
              <TriangleAlert /> {warnings.length} {warnings.length === 1 ? "warning" : "warnings"}
            </Badge>
          )}
        </div>
        <p className="clip muted">
          <Visible text={skill.description.slice(0, SHOWN_CHARACTERS)} />
        </p>
      </td>
      <td className="wide-only">v{number}</td>
      <td>
        <Agents name={skill.name} {...counts} />
      </td>
      <td className="muted wide-only">
        <Time value={skill.updatedAt} />
      </td>
    </tr>
  );
});

function Agents({ name, loaded, online, applied }: Counts & { name: string }) {
  if (loaded === 0) return <span className="muted">–</span>;
  if (applied < online) {
    return (
      <>
        {applied} of {online} <span className="muted wide-only">applied</span>
        <Meter value={applied} max={online} label={`Rollout of ${name}`} />
      </>
    );
  }
  return (
    <span className="row" title={`${loaded} loaded, ${online} online`}>
      <span className="dot" data-tone={online > 0 ? "good" : undefined} />
      {online > 0 ? `${online} online` : `${loaded} offline`}
    </span>
  );
}
