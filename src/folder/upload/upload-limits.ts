/** Of one call to importSkills or pruneSkills. */
export const uploadLimits = {
  skills: 500,
  namesakes: 10_000,
  sourceLength: 1024,
  ancestors: 500,
  idLength: 128,
} as const;
