// Apart from files.ts, which needs Node, so that browsers can load it.
export const SKILL_MD = "SKILL.md";
