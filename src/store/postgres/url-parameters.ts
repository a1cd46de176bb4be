import { refuseUrl, splitUrl } from "./url-syntax.js";

const ANY = { accepts: /^/, expected: "text" };
const NUMBER = { accepts: /^\d{1,6}$/, expected: "a whole number below a million" };
const MILLISECONDS = { accepts: /^\d{1,9}$/, expected: "a number of milliseconds" };
const oneOf = (...values: string[]) => ({ accepts: RegExp(`^(${values.join("|")})$`), expected: values.join(" or ") });
const TLS_VERSION = oneOf("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3");

/** Every parameter that is taken, with the variable that libpq reads in its absence. */
const TAKEN = {
  host: { ...ANY, variable: "PGHOST" },
  port: { accepts: /^[\d,]*$/, expected: "a number. Write / or ? in a password as %2F or %3F", variable: "PGPORT" },
  dbname: { ...ANY, variable: "PGDATABASE" },
  user: { ...ANY, variable: "PGUSER" },
  password: { ...ANY, variable: "PGPASSWORD" },
  options: { ...ANY, variable: "PGOPTIONS" },
  application_name: { ...ANY, variable: "PGAPPNAME" },
  fallback_application_name: ANY,
  client_encoding: { accepts: /^(utf-?8|unicode|auto)$/i, expected: "UTF8" },
  connect_timeout: { ...NUMBER, variable: "PGCONNECT_TIMEOUT" },
  keepalives: oneOf("0", "1"),
  keepalives_idle: NUMBER,
  target_session_attrs: {
    ...oneOf("any", "read-write", "primary"),
    expected: "any, read-write or primary, since every node writes",
    variable: "PGTARGETSESSIONATTRS",
  },
  load_balance_hosts: { ...oneOf("disable"), variable: "PGLOADBALANCEHOSTS" },
  gssencmode: { ...oneOf("disable", "prefer"), variable: "PGGSSENCMODE" },
  channel_binding: { ...oneOf("disable", "prefer", "require"), variable: "PGCHANNELBINDING" },
  sslmode: {
    ...oneOf("disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"),
    variable: "PGSSLMODE",
  },
  requiressl: { ...oneOf("0", "1"), variable: "PGREQUIRESSL" },
  sslnegotiation: { ...oneOf("postgres", "direct"), variable: "PGSSLNEGOTIATION" },
  sslrootcert: { ...ANY, variable: "PGSSLROOTCERT" },
  sslcrl: { ...ANY, variable: "PGSSLCRL" },
  sslcert: { ...ANY, variable: "PGSSLCERT" },
  sslkey: { ...ANY, variable: "PGSSLKEY" },
  sslpassword: ANY,
  sslcertmode: { ...oneOf("disable", "allow"), variable: "PGSSLCERTMODE" },
  sslsni: { ...oneOf("0", "1"), variable: "PGSSLSNI" },
  sslcompression: oneOf("0"),
  ssl_min_protocol_version: { ...TLS_VERSION, variable: "PGSSLMINPROTOCOLVERSION" },
  ssl_max_protocol_version: { ...TLS_VERSION, variable: "PGSSLMAXPROTOCOLVERSION" },
  // Prisma's. No statement is ever prepared by name, which is all that the last two ask for.
  schema: ANY,
  sslaccept: oneOf("strict", "accept_invalid_certs"),
  sslidentity: ANY,
  connection_limit: NUMBER,
  max_connection_lifetime: NUMBER,
  max_idle_connection_lifetime: NUMBER,
  pgbouncer: oneOf("true", "false"),
  statement_cache_size: NUMBER,
  // node-postgres's, which Prisma 7 hands its URL to.
  ssl: oneOf("true", "1", "false", "0", "no-verify"),
  uselibpqcompat: oneOf("true", "false"),
  statement_timeout: MILLISECONDS,
  lock_timeout: MILLISECONDS,
  idle_in_transaction_session_timeout: MILLISECONDS,
};

const OWN_DEADLINES = "Skillwire sets its own deadlines. Remove it.";
const NO_KERBEROS = "Skillwire cannot sign in with Kerberos. Use a password or a client certificate.";

/** Parameters that others take, and that would not mean the same here. */
const REFUSED: Record<string, { reason: string; variable?: string }> = {
  hostaddr: { reason: "Give the address as the host.", variable: "PGHOSTADDR" },
  service: { reason: "Put the service's settings in the URL.", variable: "PGSERVICE" },
  passfile: { reason: "Name the file in PGPASSFILE." },
  require_auth: { reason: "Use channel_binding=require or sslmode=verify-full.", variable: "PGREQUIREAUTH" },
  requirepeer: { reason: "Node cannot tell who owns a socket's other end.", variable: "PGREQUIREPEER" },
  sslcrldir: { reason: "Put the lists in one file, and name it in sslcrl.", variable: "PGSSLCRLDIR" },
  replication: { reason: "Skillwire needs an ordinary connection. Remove it." },
  krbsrvname: { reason: NO_KERBEROS },
  gsslib: { reason: NO_KERBEROS },
  gssdelegation: { reason: NO_KERBEROS },
  keepalives_interval: { reason: OWN_DEADLINES },
  keepalives_count: { reason: OWN_DEADLINES },
  tcp_user_timeout: { reason: OWN_DEADLINES },
  pool_timeout: { reason: OWN_DEADLINES },
  socket_timeout: { reason: OWN_DEADLINES },
  query_timeout: { reason: OWN_DEADLINES },
};

export type Parameters = { [name in keyof typeof TAKEN]?: string };

/** The query wins over the rest of the URL, and both over the environment. */
export function readParameters(url: string): Parameters {
  const { parts, query } = splitUrl(url);
  // After a password with an unescaped & or ?, what looks like a name is the rest of that password.
  const namesAreSafe = !query.some(([name, value]) => name.endsWith("password") || `${name}${value}`.includes("@"));
  for (const [name, value] of query) {
    if (Object.hasOwn(REFUSED, name)) refuseUrl(`${name} is not supported. ${REFUSED[name]?.reason}`);
    if (!Object.hasOwn(TAKEN, name))
      refuseUrl(`${namesAreSafe ? JSON.stringify(name) : "one parameter"} is unknown. Correct it, or remove it.`);
    if (name === "dbname" && value !== parts.dbname) {
      refuseUrl(
        "name the database in the path, and remove dbname. Skillwire 0.1.0 ignored dbname, so a store that it made " +
          "is in the database of the path or, with no path, that of PGDATABASE or the user's name.",
      );
    }
  }
  for (const { variable, reason } of Object.values(REFUSED))
    if (variable && process.env[variable]) refuseUrl(`${variable} is set, and is not supported. ${reason}`);

  const given = { ...parts, ...Object.fromEntries(query.filter(([, value]) => value)) };
  const parameters: Record<string, string> = {};
  for (const [name, rule] of Object.entries(TAKEN)) {
    const variable = "variable" in rule ? rule.variable : undefined;
    const value = given[name] || (variable && process.env[variable]);
    if (!value) continue;
    if (!rule.accepts.test(value)) refuseUrl(`${given[name] ? name : variable} must be ${rule.expected}.`);
    parameters[name] = value;
  }
  // To node-postgres each of these asks for verified TLS, and a URL written for it must not get less.
  const impliesVerifying =
    given.sslrootcert ||
    given.sslcert ||
    given.sslkey ||
    /^(true|1)$/.test(given.ssl ?? "") ||
    (given.sslnegotiation === "direct" && !given.ssl);
  // These are other ways to write sslmode, so they too win over PGSSLMODE.
  if (!given.sslmode && impliesVerifying) parameters.sslmode = "verify-full";
  else if (!given.sslmode && given.ssl) parameters.sslmode = /^(false|0)$/.test(given.ssl) ? "disable" : "require";
  else if (!given.sslmode && given.requiressl === "1") parameters.sslmode = "require";
  else if (parameters.requiressl === "1") parameters.sslmode ??= "require";
  return parameters;
}
