import type { Caller } from "../../access/caller.js";
import type { PromiseOrValue } from "../../util/promise-or-value.js";
import type { Service } from "../service.js";
import type { Operation, Variables } from "./operation.js";
import { type Reply, replyTo } from "./reply.js";
import { shareReply } from "./shared-replies.js";

/** Answers a query or a mutation. */
export function executeOperation(
  service: Service,
  caller: Caller,
  operation: Operation,
  variables: Variables,
): PromiseOrValue<Reply> {
  const run = () => replyTo(service.store, caller, operation, variables);
  if (operation.kind !== "query") return service.runWrite(async () => run());
  return shareReply(caller, `${operation.serial} ${JSON.stringify(variables)}`, run);
}
