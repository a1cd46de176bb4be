/** An expiring agent in constant use is never deleted: each of its calls works, or meets an outage. */
export function checkAlive({ checkIns }, retryable) {
  const refused = checkIns.filter(({ outcome }) => outcome !== "OK" && !retryable.has(outcome));
  return [...new Set(refused.map(({ agentId, outcome }) => `${agentId} was in constant use, and got ${outcome}`))];
}
