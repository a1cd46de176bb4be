import { setTimeout as pause } from "node:timers/promises";
import { tick } from "./history.js";
import { waitFor } from "./patience.js";
import { restore } from "./restore.js";

/** With these, a stalled subscriber is owed about 11 MB: more than Linux buffers for a socket that is not read. */
const STALL_COPIES = 24;
const STALL_SAVES = 60;

/** Each takes the run: its system, its present workload, and seeded choices. */
export const faults = {
  /** Does not wait for the restart, so that restarts overlap across nodes. */
  async kill(run, random) {
    const { system, workload } = run;
    const isBusy = ({ url, saves }) => url && saves >= 3;
    await workload.insistOn("a node to take saves", () => system.nodes.some(isBusy));
    const node = random.shuffle(system.nodes).find(isBusy);
    // Aims at a request in flight, where a kill can fall between the commit and its answer.
    const { host } = new URL(node.url);
    const isServing = () => [...workload.balancer.inFlight].some((call) => call.getHeader("host") === host);
    for (let tries = 0; tries < 500 && !isServing(); tries += 1) await pause(1);
    await pause(random.below(10));
    await node.kill();
    run.restarts.push(workload.inBackground(node.start()));
  },

  async dropSockets({ workload }, random) {
    for (let round = 0; round < 5; round += 1) {
      await workload.moreSaves(2);
      await pause(random.below(10));
      for (const call of workload.balancer.inFlight) call.destroy();
      for (const { connection } of workload.listeners) connection?.drop();
    }
  },

  async stallSubscriber({ workload }, random) {
    const others = random.shuffle(workload.subscribers.filter(({ skillIds }) => !skillIds));
    const stalled = others.pop();
    stalled.copies = STALL_COPIES;
    stalled.connection?.drop();
    const seen = stalled.events.length;
    await workload.insistOn("a subscriber to reconnect", () => stalled.events.length > seen);
    stalled.copies = 0;

    const { connection } = stalled;
    connection.pause();
    await workload.moreSaves(STALL_SAVES);
    const cursor = await workload.newestCursor();
    await waitFor(() => others.every((other) => other.hasSeen(cursor)));
    workload.history.stalls.push({ name: stalled.name, cursor, resumedAt: tick() });
    connection.resume();
    // Later faults would make it reconnect, and so hide a subscription that never woke.
    await workload.insistOn(`${stalled.name} to catch up`, () => stalled.hasSeen(cursor));
    connection.drop();
  },

  async fillDisk({ system, workload }, random) {
    const outage = watchForOutage(workload);
    await system.fillDisk(random);
    await outage();
    await system.freeDisk();
  },

  async crashDatabase({ system, workload }) {
    const outage = watchForOutage(workload);
    await system.cluster.stop("immediate");
    await outage();
    await system.cluster.start();
  },

  async cutListeners({ system, workload }) {
    const allListening = async () => (await system.listeners()).length === system.nodes.length;
    await workload.insistOn("every node to listen", allListening);
    await system.cutListeners();
    await workload.moreSaves(5);
    await workload.insistOn("every node to listen again", allListening);
  },

  /** One node is cut off without a word, in the middle of a save, while it holds the project's lock. */
  async partition(run, random) {
    const { system, workload } = run;
    const proxy = random.pick(system.proxies);
    let cutOff = false;
    void proxy.after(['INSERT INTO "Version"'], () => {
      proxy.partition();
      cutOff = true;
    });
    await workload.insistOn("a save to cut off", () => cutOff);
    await watchForOutage(workload, 1)();
    await workload.moreSaves(1);
    proxy.heal();
    await run.recover();
    // The server would keep the silent sessions until TCP gave up on them.
    proxy.cut();
  },

  /** Open connections stay with the standby when the address is put right. */
  async switchToStandby(run) {
    const { system, workload } = run;
    await system.startStandby();
    await workload.moreSaves(5);
    const outage = watchForOutage(workload);
    for (const proxy of system.proxies) {
      proxy.pointAt(system.standby.url);
      proxy.cut();
    }
    await outage();
    // The first refusals may have come of the cut alone.
    await watchForOutage(workload)();
    for (const proxy of system.proxies) proxy.pointAt(system.url);
    await run.recover();
    await system.standby.destroy();
  },

  /** The skew is many times the expiring agent's term, and lasts for several sweeps. */
  async skewClock({ system, workload, expiringAgent }, random) {
    const node = random.pick(system.nodes);
    node.toggleClock();
    const goal = expiringAgent.checkIns.length + 6;
    await workload.insistOn("the expiring agent to call", () => expiringAgent.checkIns.length >= goal);
    node.toggleClock();
  },

  async restoreBackup(run) {
    const { nodes } = run.system;
    await restore(run, async () => {
      await Promise.all(nodes.map((node) => node.kill()));
      await run.system.restore();
      await Promise.all(nodes.map((node) => node.start()));
    });
  },

  async restoreUnderNodes(run) {
    await restore(run, () => run.system.restore());
  },
};

/** Gives a wait for saves to be refused from now on, which shows that the fault took hold. */
function watchForOutage(workload, refusals = 8) {
  const { failures } = workload.history;
  const before = failures.length;
  const isRefusal = ({ name, code }) => name === "writer" && code === "UNAVAILABLE";
  return () =>
    workload.insistOn("saves to be refused", () => failures.slice(before).filter(isRefusal).length >= refusals);
}
