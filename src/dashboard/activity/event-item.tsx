import { Archive, ArchiveRestore, Eraser, Lock, LockOpen, type LucideIcon, Pencil, Plus, Tag } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { skillAddress } from "../shell/addresses.js";
import { Badge, type Tone } from "../ui/badge.js";
import { Time } from "../ui/time.js";
import { Visible } from "../ui/visible.js";
import type { ActivityEventFragment as Event } from "./operations.generated.js";

type Parts = Record<"skill" | "version" | "label", ReactNode>;

interface Telling {
  icon: LucideIcon;
  tone?: Tone;
  /** Whether the event is about its version, so that the version's summary belongs with it. */
  summarised?: true;
  words(parts: Parts): ReactNode;
}

// biome-ignore format: a table reads best with one row to a line.
const TELLINGS: Record<Event["kind"], Telling> = {
  CREATED: { icon: Plus, tone: "good", summarised: true, words: (p) => <>created {p.skill} as {p.version}</> },
  UPDATED: { icon: Pencil, summarised: true, words: (p) => <>saved {p.version} of {p.skill}</> },
  LABELED: { icon: Tag, tone: "accent", summarised: true, words: (p) => <>pointed {p.label} at {p.version} of {p.skill}</> },
  UNLABELED: { icon: Tag, words: (p) => <>removed the label {p.label} from {p.skill}</> },
  LOCKED: { icon: Lock, tone: "warn", words: (p) => <>locked {p.skill}</> },
  UNLOCKED: { icon: LockOpen, words: (p) => <>unlocked {p.skill}</> },
  ARCHIVED: { icon: Archive, tone: "warn", words: (p) => <>archived {p.skill}</> },
  RESTORED: { icon: ArchiveRestore, words: (p) => <>restored {p.skill}</> },
  REDACTED: { icon: Eraser, tone: "bad", words: (p) => <>erased {p.version} of {p.skill}</> },
};

export function EventItem({ event: { kind, actor, skill, version, label, createdAt } }: { event: Event }) {
  const { icon: Icon, tone, summarised, words } = TELLINGS[kind];
  const diff = skillAddress(skill.id, { tab: "history", version: version.number });
  const parts = {
    skill: <Link href={skillAddress(skill.id)}>{skill.id}</Link>,
    version: version.redacted ? `v${version.number}` : <Link href={diff}>v{version.number}</Link>,
    label: <Badge tone="accent">{label}</Badge>,
  };
  return (
    <li>
      <span className="event-icon" data-tone={tone}>
        <Icon />
      </span>
      <div className="grow">
        <p>
          <strong>{actor.user}</strong> {words(parts)} {actor.via && <span className="muted">via {actor.via}</span>}
        </p>
        {summarised && version.changeSummary && (
          <p className="muted summary">
            <Visible text={version.changeSummary} />
          </p>
        )}
      </div>
      <span className="muted">
        <Time value={createdAt} />
      </span>
    </li>
  );
}
