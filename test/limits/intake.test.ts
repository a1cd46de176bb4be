import { jest } from "@jest/globals";
import { BODY_BYTES, Intake } from "../../src/server/admission/intake.js";
import { KiB, MiB } from "../../src/util/sizes.js";

// These limits take minutes to reach, so they are tested on a made-up clock.
let uploads = [];
beforeEach(() => {
  jest.useFakeTimers();
});
afterEach(async () => {
  for (const { intake } of uploads) intake.release();
  uploads = [];
  // Waiters cancel their made-up timers as they are served, which would corrupt the real ones.
  await jest.runAllTimersAsync();
  jest.useRealTimers();
});

function upload(name, bytesASecond) {
  const one = { state: "reading", received: 65 * KiB, bytesASecond };
  const drop = (reason) => {
    one.state = reason;
    one.intake.release();
  };
  const source = { pause: () => (one.state = "waiting"), resume: () => (one.state = "reading"), drop };
  one.intake = new Intake({ name }, source, BODY_BYTES);
  one.intake.progress(one.received);
  uploads.push(one);
}

async function statesAfter(seconds) {
  for (let second = 0; second < seconds; second++) {
    await jest.advanceTimersByTimeAsync(1000);
    for (const one of uploads.filter(({ state }) => state === "reading")) {
      one.received += one.bytesASecond;
      one.intake.progress(one.received);
    }
  }
  return uploads.map(({ state }) => state);
}

test("a slow holder is dropped only once it keeps another waiting", async () => {
  upload("a", 1500);
  upload("b", MiB);
  expect(await statesAfter(31)).toEqual(["reading", "reading"]);
  upload("c", MiB);
  expect(await statesAfter(16)).toEqual(["slow", "reading", "reading"]);
});

test("a slow holder gives way to its own project", async () => {
  upload("a", 0.7 * MiB);
  upload("a", MiB);
  expect(await statesAfter(16)).toEqual(["slow", "reading"]);
});

test("a waiter is turned away after a minute, and then hurries nobody", async () => {
  upload("a", MiB);
  upload("a", MiB);
  expect(await statesAfter(59)).toEqual(["reading", "waiting"]);
  expect(await statesAfter(2)).toEqual(["reading", "busy"]);
  uploads[0].bytesASecond = 1500;
  expect(await statesAfter(31)).toEqual(["reading", "busy"]);
});
