import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { startServer } from "../kit/server.js";
import { cappedOptions } from "./capped-server.js";

test("an agentsChanged reader may be 100,000 deletions behind and no more", async () => {
  const options = cappedOptions();
  const server = await startServer(options);
  const ada = await server.root.invite("ada");
  await server.stop();
  // Terms begin again at a start, so these all end in one commit. Ada sees her own, and the admin sees one more.
  const database = new Sqlite(join(options.store[1], "skillwire.db"));
  database.exec(`
    WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000)
    INSERT INTO "Agent" ("project", "id", "owner", "expireAfterSeconds", "skillsLimit", "loadedSkillsLimit", "labelChangedAt")
    SELECT 'default', 'bot-' || n, iif(n = 0, 'admin', 'ada'), 3, 1000, 1000, 0 FROM numbers`);
  database.close();
  await server.start();

  const [within, past] = [ada, server.root].map((caller) =>
    caller.connect().subscribe("subscription { agentsChanged { deleted } }"),
  );
  // A busy node does not count the time against its agents, so this can take longer than an ordinary wait.
  while (await ada.agent("bot-1")) await pause(500);
  const deleted = new Set();
  while (deleted.size < 100_000) for (const agentId of (await within.next()).deleted) deleted.add(agentId);
  expect(await past.ended()).toEqual({ codes: ["LIMIT_EXCEEDED"], unread: [{ deleted: [] }] });
}, 400_000);
