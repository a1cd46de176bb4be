import { logger } from "../telemetry/logger.js";

const SHORTEST = 24;
const FEWEST_DISTINCT = 8;
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/i;
const ADVICE = "Set SKILLWIRE_ADMIN_TOKEN to a random secret, such as the output of `openssl rand -hex 32`.";

/** Nothing slows down guesses at a token, so one that a person chose has to be out of their reach. */
export function checkRootToken(token: string, host: string): void {
  if (/[^ -~]/.test(token)) throw new Error(`The root token must be printable ASCII, to fit in a header. ${ADVICE}`);
  if (token.length >= SHORTEST && new Set(token).size >= FEWEST_DISTINCT) return;
  const problem = `The root token is easy to guess: it needs ${SHORTEST} characters, ${FEWEST_DISTINCT} of them different.`;
  if (!LOOPBACK.test(host)) throw new Error(`${problem} ${ADVICE}`);
  logger.warn(`${problem} ${ADVICE}`);
}
