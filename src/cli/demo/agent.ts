import { createHash } from "node:crypto";
import type { Client } from "graphql-ws";
import { applySplices, type Splice } from "../../protocol/apply-splices.js";

const WATCH = `subscription ($agentId: ID!) {
  memoryChanged(agentId: $agentId) { blocks { label digest splices { byteOffset removeBytes insert } } }
}`;

type Pushed = { memoryChanged: { blocks: { label: string; digest: string; splices: Splice[] }[] } };

export interface BlockUpdate {
  value: string;
  splices: Splice[];
  receivedAt: number;
}

/** Keeps a copy of the loaded_skills block from splices alone. The function returned waits for its next change. */
export function watchMemory(client: Client, agentId: string): () => Promise<BlockUpdate> {
  const results = client.iterate<Pushed>({ query: WATCH, variables: { agentId } });
  let value = "";

  return async function nextUpdate() {
    const { done, value: result } = await results.next();
    const receivedAt = performance.now();
    if (done || !result.data) throw new Error(result?.errors?.[0]?.message ?? "The agent's subscription ended.");

    const { blocks }: Pushed["memoryChanged"] = result.data.memoryChanged;
    const block = blocks.find(({ label }) => label === "loaded_skills");
    if (!block) return nextUpdate();

    value = applySplices(value, block.splices);
    if (block.digest !== `sha256:${createHash("sha256").update(value).digest("hex")}`) {
      throw new Error("The agent's copy of its memory does not match the server's digest.");
    }
    return { value, splices: block.splices, receivedAt };
  };
}
