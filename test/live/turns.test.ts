import { queueTurn } from "../../src/live/turns.js";
import { upTo } from "../kit/samples.js";

test("a project's push does not wait for another project's backlog, which keeps its order", async () => {
  const [busy, quiet] = [{}, {}];
  const order: (number | string)[] = [];
  const slowFeed = (number, done) => ({
    takeTurn() {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
      order.push(number);
      done();
    },
  });
  const backlog = upTo(30).map((number) => new Promise((done) => queueTurn(busy, slowFeed(number, done))));
  queueTurn(quiet, { takeTurn: () => order.push("quiet") });
  await Promise.all(backlog);

  expect(order.indexOf("quiet")).toBeLessThanOrEqual(1);
  expect(order.filter((turn) => turn !== "quiet")).toEqual(upTo(30));
});
