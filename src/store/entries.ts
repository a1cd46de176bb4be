import type { Actor, AgentSettings, Load, ProjectSettings, Role, Version } from "./records.js";

export type SkillEventKind =
  "CREATED" | "UPDATED" | "LABELED" | "UNLABELED" | "LOCKED" | "UNLOCKED" | "ARCHIVED" | "RESTORED" | "REDACTED";

export type SkillChange = { skillId: string; version: number } & (
  | { kind: "LABELED" | "UNLABELED"; label: string }
  | { kind: Exclude<SkillEventKind, "LABELED" | "UNLABELED">; label?: undefined }
);

export type AgentChange = { agentId: string } & (
  | { kind: "AGENT_REGISTERED"; owner: string; settings: AgentSettings }
  | { kind: "AGENT_LOADED"; loads: Omit<Load, "loadPosition">[] }
  | { kind: "AGENT_UNLOADED"; skillIds: string[] }
  | { kind: "AGENT_DELETED"; owner: string }
);

export type TokenChange = { tokenId: string } & (
  | { kind: "TOKEN_CREATED"; hash: string; name: string; user: string; role: Role; expiresAt: string | null }
  | { kind: "TOKEN_REVOKED" }
);

/** What a log entry says. Stored as JSON, so these shapes are part of the stored format. */
export type Change =
  | SkillChange
  | AgentChange
  | TokenChange
  | { kind: "PROJECT_CONFIGURED"; settings: Partial<ProjectSettings> }
  | { kind: "SCAN_REQUESTED" };

export interface Cursor {
  readonly position: number;
  readonly nonce: string;
}

export interface Entry<C extends Change = Change> extends Cursor {
  readonly change: C;
  readonly actor: Actor;
  readonly createdAt: Date;
}

export type SkillEvent = Entry<SkillChange>;

/** An entry, with the version that it saves or labels. */
export interface Step {
  readonly entry: Entry;
  readonly version?: Version | undefined;
}

/** How far a project has got: its newest log entry, and its activity counter. */
export interface Head extends Cursor {
  readonly activity: number;
}

export function isSkillEvent(entry: Entry): entry is SkillEvent {
  return "skillId" in entry.change;
}

export function needsVersion({ change }: SkillEvent): boolean {
  return change.kind === "CREATED" || change.kind === "UPDATED" || change.kind === "LABELED";
}
