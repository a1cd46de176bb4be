import { ServiceError } from "../errors/service-error.js";
import { perProject } from "../store/project.js";
import type { Caller } from "./caller.js";

const MINUTE_MS = 60_000;

/** For each token, the time by which it will have earned back every save that it has made. */
const debtsOf = perProject((project) => {
  const debts = new Map<string, number>();
  project.every(MINUTE_MS, () => {
    for (const [tokenId, paidAt] of debts) if (paidAt < performance.now()) debts.delete(tokenId);
  });
  return debts;
});

/** A token may make a minute's saves at once, and earns them back evenly. */
export function spendSave({ project, token, savesPerMinute }: Caller): void {
  if (savesPerMinute === 0) return;
  const debts = debtsOf(project);
  const now = performance.now();
  const paidAt = Math.max(debts.get(token.id) ?? 0, now) + MINUTE_MS / savesPerMinute;
  const earlyMs = Math.floor(paidAt - now - MINUTE_MS);
  if (earlyMs > 0) {
    const retryAfterSeconds = Math.ceil(earlyMs / 1000);
    const message = `This token is over its limit of ${savesPerMinute} saves a minute. Try again in ${retryAfterSeconds} s.`;
    throw new ServiceError("RATE_LIMITED", message, { retryAfterSeconds });
  }
  debts.set(token.id, paidAt);
}
