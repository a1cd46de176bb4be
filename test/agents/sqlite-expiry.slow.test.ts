import { setTimeout as pause } from "node:timers/promises";
import { canLimitFileSize, limitFileSize } from "../faults/system/file-size-limit.js";
import type { Caller } from "../kit/caller.js";
import { expectToExpire, keepCalling, outliveAnother, whileFrozen } from "../kit/expiry.js";
import { useServer } from "../kit/server.js";
import { DAY_MS, wrongClock } from "../kit/wrong-clock.js";

const clock = wrongClock();
const server = useServer({ env: clock.env });
const TERM_SECONDS = 5;
const longerThanTheTerm = () => pause(TERM_SECONDS * 1000 + 1000);

let admin: Caller;
beforeEach(async () => {
  clock.set(0);
  admin = await server.newProject();
  await admin.register("bot", [], { expireAfterSeconds: TERM_SECONDS });
});

async function expectKeptUntilItsTermIsUp() {
  await outliveAnother(admin);
  expect(await admin.agent("bot")).toEqual({ id: "bot" });
  await expectToExpire(admin, "bot");
}

test("a night's sleep does not count against an agent", async () => {
  await whileFrozen(server, () => {
    clock.set(DAY_MS);
    return longerThanTheTerm();
  });
  await expectKeptUntilItsTermIsUp();
});

test.each([
  ["forward", DAY_MS],
  ["back", -DAY_MS],
])("a clock that is set %s neither ends a term nor stretches it", async (_, aheadMs) => {
  clock.set(aheadMs);
  await expectKeptUntilItsTermIsUp();
});

test("after the clock is set back, calls still count as sightings and saves are not held to the rate limit", async () => {
  await admin.create("project/tea");
  clock.set(-DAY_MS);
  keepCalling(admin, "bot");
  await longerThanTheTerm();
  await outliveAnother(admin);
  expect(await admin.agent("bot")).toEqual({ id: "bot" });
  expect((await admin.edit("project/tea", "Boil", "Warm")).saved).toBe(true);
});

(canLimitFileSize ? describe : describe.skip)("a full disk", () => {
  async function fillDiskDuring(wait) {
    await limitFileSize(server.pid, 0);
    try {
      await expect(admin.load("bot", ["writing-skills"])).rejects.toThrow("UNAVAILABLE");
      await wait();
    } finally {
      await limitFileSize(server.pid, "unlimited");
    }
  }

  test("does not count against an agent whose call it refused", async () => {
    await fillDiskDuring(longerThanTheTerm);
    await expectKeptUntilItsTermIsUp();
  });

  test("does not keep an agent for good in a project that nobody writes to again", async () => {
    await fillDiskDuring(() => pause(1000));
    await expectToExpire(admin, "bot");
  });
});
