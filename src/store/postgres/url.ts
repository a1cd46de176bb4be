import type { PoolConfig } from "pg";
import { type Address, dial } from "./dial.js";
import { writableHost } from "./hosts.js";
import { type Opener, ServerSocket } from "./server-socket.js";
import { tlsPolicy } from "./tls-policy.js";
import { type Parameters, readParameters } from "./url-parameters.js";
import { refuseUrl } from "./url-syntax.js";

/** Both pools, the listener, and one that asks after a late answer. */
const CONNECTIONS_PER_NODE = 12;
const NAME_BYTES = 63;

export interface ConnectionConfig extends PoolConfig {
  /** The schema that the URL names, if it names one. */
  schema?: string;
}

/** Settings for node-postgres that mean what the URL means to psql or Prisma. Any other URL is refused. */
export function connectionConfig(url: string): ConnectionConfig {
  const given = readParameters(url);
  const { schema } = given;
  if (schema && (schema.includes('"') || Buffer.byteLength(schema) > NAME_BYTES))
    refuseUrl(`schema must be a name of at most ${NAME_BYTES} bytes, with no double quote.`);
  if (Number(given.connection_limit) < CONNECTIONS_PER_NODE)
    refuseUrl(`a node needs up to ${CONNECTIONS_PER_NODE} connections. Raise connection_limit, or remove it.`);
  const addresses = addressesIn(given);
  const tls = tlsPolicy(given);
  const hostTimeoutMs = 1000 * Number(given.connect_timeout ?? (addresses.length > 1 ? 2 : 5));

  const configFor = (open: Opener): PoolConfig => ({
    // The address only finds the line in ~/.pgpass. Where to connect, and TLS, are up to the stream.
    ...addresses[0],
    ssl: false,
    sslnegotiation: "postgres",
    stream: () => new ServerSocket(open, tls.requiresBinding),
    enableChannelBinding: tls.requiresBinding || given.channel_binding === "prefer",
    user: given.user,
    password: given.password,
    database: given.dbname,
    options: given.options,
    application_name: given.application_name ?? given.fallback_application_name ?? "skillwire",
    connectionTimeoutMillis: hostTimeoutMs,
    keepAlive: given.keepalives !== "0",
    keepAliveInitialDelayMillis: 1000 * Number(given.keepalives_idle ?? 10),
    statement_timeout: Number(given.statement_timeout ?? 0),
    lock_timeout: Number(given.lock_timeout ?? 0),
    idle_in_transaction_session_timeout: Number(given.idle_in_transaction_session_timeout ?? 0),
  });
  const openerFor =
    (address: Address): Opener =>
    (startup, signal) =>
      dial(address, tls, startup, signal);

  const chooses = addresses.length > 1 || (given.target_session_attrs ?? "any") !== "any";
  return {
    ...configFor(chooses ? writableHost(addresses, openerFor, configFor) : openerFor(addresses[0] as Address)),
    connectionTimeoutMillis: hostTimeoutMs * (addresses.length + Number(chooses)),
    maxLifetimeSeconds: Number(given.max_connection_lifetime ?? 0),
    ...(given.max_idle_connection_lifetime && { idleTimeoutMillis: 1000 * Number(given.max_idle_connection_lifetime) }),
    schema,
  };
}

function addressesIn(given: Parameters): Address[] {
  const [hosts, ports] = [(given.host ?? "").split(","), (given.port ?? "").split(",")];
  if (ports.length > 1 && ports.length !== hosts.length) refuseUrl("give one port, or one for each host.");
  return hosts.map((host, index) => {
    // Where psql looks by default is chosen when it is compiled.
    if (!host) refuseUrl("it names no host. Give localhost, or a socket's folder as in ?host=/var/run/postgresql.");
    if (host.startsWith("@")) refuseUrl("abstract sockets are not supported. Give a socket's folder or a host.");
    const port = Number(ports[ports.length > 1 ? index : 0] || 5432);
    if (port < 1 || port > 65_535) refuseUrl("port must be from 1 to 65535.");
    return { host, port };
  });
}
