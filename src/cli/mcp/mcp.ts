import { type ApiOptions, resolveServer } from "../shared/connect.js";
import { McpBridge } from "./bridge.js";
import { McpUpstream } from "./upstream.js";

export async function mcp(options: ApiOptions & { agent?: string }): Promise<void> {
  const upstream = new McpUpstream(resolveServer(options), options.agent);
  await upstream.check();
  await new McpBridge(upstream).run();
}
