import { shareServer } from "./shared.js";

/** Jest calls this once, and only when a test of the sqlite or the browser project is selected. */
export default function setUp() {
  return shareServer("sqlite");
}
