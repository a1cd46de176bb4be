import { setTimeout as pause } from "node:timers/promises";
import type { Caller } from "./caller.js";
import { onCleanup } from "./cleanup.js";
import { eventually } from "./wait.js";

/** Has the agent load a built-in skill again and again, whatever the answer, until the returned function is called. */
export function keepCalling(caller: Caller, agentId: string) {
  let calling = true;
  const done = (async () => {
    for (; calling; await pause(200)) await caller.load(agentId, ["writing-skills"]).catch(() => {});
  })();
  const stop = () => {
    calling = false;
    return done;
  };
  onCleanup(stop);
  return stop;
}

export function expectToExpire(caller: Caller, agentId: string) {
  return eventually(async () => expect(await caller.agent(agentId)).toBeNull());
}

/** Waits until an agent with the shortest term has come and gone, which shows that expiry is at work. */
export async function outliveAnother(caller: Caller) {
  await eventually(() => caller.register("brief", [], { expireAfterSeconds: 1 }));
  await expectToExpire(caller, "brief");
}

/** Stops the server's process for as long as `meanwhile` takes. */
export async function whileFrozen({ pid }, meanwhile: () => Promise<unknown>) {
  process.kill(pid, "SIGSTOP");
  try {
    await meanwhile();
  } finally {
    process.kill(pid, "SIGCONT");
  }
}
