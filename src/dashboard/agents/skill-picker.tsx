import { useState } from "react";
import { useLiveQuery } from "../live/use-live-query.js";
import { ErrorNotice } from "../ui/notice.js";
import { Visible } from "../ui/visible.js";
import { type SkillChoiceFragment, SkillChoicesDocument } from "./operations.generated.js";

type Props = { chosenId: string | null | undefined; onChoose(skill: SkillChoiceFragment): void };

export function SkillPicker({ chosenId, onChoose }: Props) {
  const [search, setSearch] = useState("");
  const { data, error } = useLiveQuery(SkillChoicesDocument, { search: search.trim() || null }, { skills: true });
  const unlisted = data ? data.skills.totalCount - data.skills.nodes.length : 0;
  return (
    <div className="stack">
      <input
        type="search"
        aria-label="Search skills"
        placeholder="Search skills"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <ErrorNotice error={error} />
      <div className="choices">
        {data?.skills.nodes.map((skill) => (
          <button key={skill.id} type="button" aria-pressed={skill.id === chosenId} onClick={() => onChoose(skill)}>
            <strong className="clip">{skill.id}</strong>
            <span className="muted clip">
              <Visible text={skill.description} />
            </span>
          </button>
        ))}
        {data?.skills.totalCount === 0 && <p className="muted">No skill matches.</p>}
        {unlisted > 0 && <p className="muted">Search to find the other {unlisted.toLocaleString("en")}.</p>}
      </div>
    </div>
  );
}
