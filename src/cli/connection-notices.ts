import type { SubscribeOptions } from "../client/subscriptions.js";
import { warn } from "./output.js";

/** Options for a subscription that call `announce` only while it is connected, and say once when it is not. */
export function connectionNotices(announce: () => void): SubscribeOptions {
  let said = false;
  return {
    onConnect() {
      said = false;
      announce();
    },
    onRetry({ message }) {
      if (!said) warn(`${message} Trying again.`);
      said = true;
    },
  };
}
