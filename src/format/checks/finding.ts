// Browsers load this file, so it imports nothing.

/** These look for harm to whoever loads the skill. Every kind of change gets them, and only a maintainer overrides. */
export const CONTENT_CHECKS = ["SECRET", "HIDDEN_TEXT", "RUNS_COMMANDS"] as const;

/** These look for a writer's slips. A change that a person made knowingly is spared them, and anyone may override. */
export const SLIP_CHECKS = ["STALE", "SHRUNK", "PLACEHOLDER", "GARBLED", "DROPPED_KEY"] as const;

export const CHECK_CODES = [...CONTENT_CHECKS, ...SLIP_CHECKS] as const;

export type CheckCode = (typeof CHECK_CODES)[number];

/** One place where a check failed. */
export interface Finding {
  check: CheckCode;
  path: string;
  /** From 1. */
  line: number;
  /** What is wrong and how to put it right. It never repeats a secret, and leaves overriding to whoever reports it. */
  message: string;
}

export function needsMaintainer(check: CheckCode): boolean {
  return CONTENT_CHECKS.some((code) => code === check);
}
