import pg from "pg";

/** The driver calls these on a query as each reply arrives, but its types leave them out. */
interface QueryHooks {
  submit(connection: pg.Connection): unknown;
  handleDataRow(message: unknown): void;
  handleCommandComplete(message: unknown, connection: pg.Connection): void;
}
const Query = pg.Query as unknown as new (config: object) => QueryHooks;

type Callback = (error: Error | null, result?: pg.QueryResult) => void;

export class StandbyError extends Error {
  constructor() {
    super("The PostgreSQL server is a read-only standby. Skillwire needs the primary.");
  }
}

/**
 * A query that fails on a standby, whose rows may be out of date. The question travels in the same packet and the same
 * transaction, so it costs no round trip, and PgBouncer cannot send the two to different servers.
 */
export class PrimaryQuery extends Query {
  #asking = true;
  #onStandby = false;

  constructor(
    config: pg.QueryConfig,
    private readonly tag: string,
    done: Callback,
  ) {
    const callback: Callback = (error, result) => done(this.#onStandby ? new StandbyError() : error, result);
    super({ ...config, queryMode: "extended", callback });
  }

  override submit(connection: pg.Connection): unknown {
    connection.stream.cork();
    try {
      connection.parse({ name: "", text: `${this.tag} SELECT WHERE pg_is_in_recovery()`, types: [] }, true);
      connection.bind({}, true);
      connection.execute({}, true);
      return super.submit(connection);
    } finally {
      connection.stream.uncork();
    }
  }

  override handleDataRow(message: unknown): void {
    if (this.#asking) this.#onStandby = true;
    else super.handleDataRow(message);
  }

  override handleCommandComplete(message: unknown, connection: pg.Connection): void {
    if (this.#asking) this.#asking = false;
    else super.handleCommandComplete(message, connection);
  }
}
