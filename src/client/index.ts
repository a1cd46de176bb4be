// The public names of `skillwire/client`.
export { applySplices, type Splice } from "../protocol/apply-splices.js";
export { type AgentOptions, type ConnectedAgent, connectAgent } from "./connect-agent.js";
export { type Client, createClient } from "./create-client.js";
export type { ClientOptions } from "./endpoint.js";
export type { Memory } from "./held-memory.js";
export type * from "./operations.generated.js";
export { SkillwireError } from "./skillwire-error.js";
export type { SubscribeOptions } from "./subscriptions.js";
export type { AgentTool, ToolResult } from "./tools.js";
export type { TypedDocument } from "./typed-document.js";
