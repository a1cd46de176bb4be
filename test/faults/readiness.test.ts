import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { eventually } from "../kit/wait.js";
import { canLimitFileSize } from "./system/file-size-limit.js";
import { SqliteSystem } from "./system/sqlite.js";

(canLimitFileSize ? test : test.skip)("a SQLite node is not ready while its disk takes no writes", async () => {
  const system = new SqliteSystem(temporaryFolder());
  onCleanup(() => system.destroy());
  const [node] = system.nodes;
  await node.start();
  const becomes = (status) =>
    eventually(async () => expect((await fetch(new URL("/readyz", node.url))).status).toBe(status));
  await becomes(200);
  await system.fillDisk({ below: () => 0 });
  await becomes(503);
  await system.freeDisk();
  await becomes(200);
});
