import { randomUUID } from "node:crypto";
import { noop } from "es-toolkit/function";
import pg from "pg";

const TIMEOUT_MS = 3000;
/** A live node is heard from every few seconds while it has a transaction open. */
const FORSAKEN_SECONDS = 10;

const TAG_PATTERN = String.raw`^/\* skillwire \w+ \*/`;

/**
 * A comment to put before a connection's statements, by which they are found on the server. A process id would not
 * do, since PgBouncer makes those up.
 */
export function newTag(): string {
  return `/* skillwire ${randomUUID().slice(-12)} */`;
}

/**
 * With track_activities off no statement's text is shown, so any that is running may be the one asked about. So may a
 * session that is hidden from this role, which has no state and, unlike one that is starting, no start time.
 */
const INQUIRY = `
  WITH sessions AS (
    SELECT pid, state, backend_start, state_change, wait_event_type, substring(query FROM $1) AS tag,
      wait_event_type IS NOT DISTINCT FROM 'Client' AS awaits_node
    FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()
  ), ended AS (
    SELECT pg_terminate_backend(pid) FROM sessions
    WHERE tag IS NOT NULL AND state <> 'idle' AND (
      tag = ANY($2) OR awaits_node AND state_change < now() - $3 * interval '1 second'
        AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM sessions WHERE wait_event_type = 'Lock')
    )
  )
  SELECT (SELECT count(*) FROM ended) AS ended,
    ARRAY(SELECT tag FROM sessions WHERE state = 'active' AND NOT awaits_node) AS working,
    EXISTS(SELECT FROM sessions WHERE state = 'disabled' AND NOT awaits_node OR state IS NULL AND backend_start IS NULL) AS hidden`;

/**
 * Asks the server, on a new connection, which statements it is working on, and gives a test of a tag. It also frees
 * the locks of transactions that will never finish: those of the `dropped` tags, and any node's that has stopped
 * talking while another waits for it.
 */
export async function inquire(config: pg.ClientConfig, dropped: string[]): Promise<(tag: string) => boolean> {
  const client = new pg.Client(config);
  // A lost connection also fails the query in hand, which is where it is reported.
  client.on("error", noop);
  const deadline = setTimeout(() => client.connection.stream.destroy(), TIMEOUT_MS).unref();
  client.once("end", () => clearTimeout(deadline));
  try {
    await client.connect();
    // A user that is set to take another role cannot see its own sessions from that role.
    await client.query("BEGIN; SET LOCAL ROLE NONE");
    const values = [TAG_PATTERN, dropped, FORSAKEN_SECONDS];
    const [found] = (await client.query<{ working: string[]; hidden: boolean }>(INQUIRY, values)).rows;
    await client.query("COMMIT");
    return (tag) => found !== undefined && (found.hidden || found.working.includes(tag));
  } finally {
    void client.end();
  }
}
