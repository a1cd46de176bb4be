import { post } from "./request.js";

const TERM_SECONDS = 5;
const CALL_EVERY_MS = 250;
const agentId = "expiring-agent";
const LOAD = "mutation ($input: LoadSkillsInput!) { loadSkills(input: $input) { userErrors { code } } }";

/** An agent with a short term and no subscription, kept alive by its calls alone. It calls on through every restore. */
export class ExpiringAgent {
  /** { agentId, outcome } for each call that has ended and is not yet in a history. */
  checkIns = [];
  #timer;

  async start(balancer, skills) {
    await balancer.mutate("set-up", "registerAgent", { agentId, expireAfterSeconds: TERM_SECONDS });
    let turn = 0;
    // It waits for no answer, so that a node that hangs does not make it idle.
    this.#timer = setInterval(() => {
      const up = balancer.nodes.filter(({ url }) => url);
      if (up.length > 0) void this.#call(up[turn++ % up.length].url, skills);
    }, CALL_EVERY_MS);
  }

  stop() {
    clearInterval(this.#timer);
  }

  async #call(url, skills) {
    const { data, code } = await post(url, { query: LOAD, variables: { input: { agentId, skills } } }, new Set());
    this.checkIns.push({ agentId, outcome: code ?? data.loadSkills.userErrors[0]?.code ?? "OK" });
  }
}
