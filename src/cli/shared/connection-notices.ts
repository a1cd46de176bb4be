import type { SubscribeOptions } from "../../client/subscriptions.js";
import { warn } from "./output.js";

/** Options for a subscription that call `announce` only while it is connected, and say each trouble once. */
export function connectionNotices(announce: () => void): SubscribeOptions {
  const said = new Set<string>();
  return {
    onConnect() {
      said.clear();
      announce();
    },
    onRetry({ message }) {
      if (!said.has(message)) warn(`${message} Trying again.`);
      said.add(message);
    },
  };
}
