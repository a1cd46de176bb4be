import { pino } from "pino";

/** JSON lines on stderr, leaving stdout for people. Log ids and counts, never tokens or skill text. */
export const logger = pino(
  { base: null, formatters: { level: (level) => ({ level }) }, serializers: { err: describeError } },
  pino.destination({ fd: 2, sync: true }),
);

/** Errors from drivers carry the statement's values as properties, so only the safe parts are named. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { message: error.message, stack: error.stack, cause: error.cause && describeError(error.cause) };
}
