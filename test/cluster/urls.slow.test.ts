import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, chownSync, cpSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { describeIfInstalled, ownCluster, startNode } from "../kit/nodes.js";
import { findPostgres, runSql } from "../kit/postgres-cluster.js";
import { startServer } from "../kit/server.js";

const PASSWORD = "hunter2/@:#?% é";
const WHO = `SELECT concat_ws(' ', current_user, current_database(), CASE WHEN ssl THEN 'tls' ELSE 'plain' END,
  current_setting('port'), current_setting('work_mem')) AS who FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;
const CONNECT = `
  import pg from "pg";
  import { connectionConfig } from "./dist/store/postgres/url.js";
  const outcomes = [];
  const clean = Object.keys(process.env);
  for (const [url, env] of JSON.parse(process.argv[1])) {
    for (const name of Object.keys(process.env)) if (!clean.includes(name)) delete process.env[name];
    Object.assign(process.env, env);
    try {
      const client = new pg.Client(connectionConfig(url));
      try {
        await client.connect();
        outcomes.push((await client.query(process.argv[2])).rows[0].who);
      } finally {
        await client.end();
      }
    } catch (error) {
      outcomes.push("refused: " + error.message);
    }
  }
  console.log(JSON.stringify(outcomes));`;

const run = (program, args, env) =>
  new Promise<{ stdout: string; stderr: string }>((resolve) =>
    execFile(program, args, { env }, (_, stdout, stderr) => resolve({ stdout: stdout.trim(), stderr })),
  );

describeIfInstalled("a database URL", () => {
  const [files, emptyHome] = [temporaryFolder(), temporaryFolder()];
  const file = (name) => join(files, name);
  const user = `ann:${encodeURIComponent(PASSWORD)}`;
  let [secure, plain, port, plainPort, sockets, base] = [];

  function certify(name, subject, ...more) {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    openssl("req", "-x509", ...key, "-out", `${name}.crt`, "-subj", `/CN=${subject}`, ...more);
  }
  const openssl = (...args) => execFileSync("openssl", args, { cwd: files, stdio: "pipe" });

  beforeAll(async () => {
    [secure, plain] = await Promise.all([ownCluster(), ownCluster()]);
    [port, plainPort] = [secure, plain].map(({ url }) => new URL(url).port);
    sockets = dirname(secure.directory);
    base = `postgres://${user}@127.0.0.1:${port}/postgres`;
    for (const name of ["ca", "other"]) certify(name, name);
    const signed = ["-CA", "ca.crt", "-CAkey", "ca.key"];
    certify("server", "db", ...signed, "-addext", "subjectAltName=DNS:localhost");
    certify("client", "holder", ...signed);
    openssl("pkey", "-in", "client.key", "-aes256", "-passout", "pass:hunter2", "-out", "locked.key");
    openssl("pkcs12", "-export", "-in", "client.crt", "-inkey", "client.key", "-passout", "pass:hunter2", "-out", "id");
    const { uid, gid } = statSync(secure.directory);
    for (const name of ["server.crt", "server.key", "ca.crt"]) {
      cpSync(file(name), join(secure.directory, name));
      chownSync(join(secure.directory, name), uid, gid);
    }
    for (const [home, root] of Object.entries({ trusting: "ca.crt", mistaken: "other.crt" })) {
      mkdirSync(file(`${home}/.postgresql`), { recursive: true });
      cpSync(file(root), file(`${home}/.postgresql/root.crt`));
    }
    cpSync(file("client.crt"), file("trusting/.postgresql/postgresql.crt"));
    cpSync(file("client.key"), file("trusting/.postgresql/postgresql.key"));
    writeFileSync(file("pgpass"), `127.0.0.1:${port}:*:ann:${PASSWORD.replace(":", "\\:")}\n`);
    chmodSync(file("pgpass"), 0o600);
    for (const { url } of [secure, plain])
      for (const role of ["ann", "holder", "only_tls", "only_plain"])
        await runSql(url, `CREATE ROLE ${role} SUPERUSER LOGIN PASSWORD '${PASSWORD}'`);
    await runSql(secure.url, 'CREATE DATABASE "tea/茶 pot"');
    await secure.stop();
    appendFileSync(
      join(secure.directory, "postgresql.conf"),
      `ssl = on\nssl_ca_file = 'ca.crt'\nunix_socket_directories = '${sockets}'\nlisten_addresses = '127.0.0.1,::1'\n`,
    );
    const rules = [
      "hostssl all holder all cert",
      "hostnossl all only_tls all reject",
      "hostssl all only_plain all reject",
    ];
    writeFileSync(
      join(secure.directory, "pg_hba.conf"),
      [...rules, "host all all all scram-sha-256", "local all all scram-sha-256", ""].join("\n"),
    );
    await secure.start();
  });

  /** Each case is a URL, or a URL and its environment. One process tries them all. */
  async function connect(cases) {
    const pairs = cases.map((each) => [[each].flat()[0], { HOME: emptyHome, ...[each].flat()[1] }]);
    const args = ["--input-type=module", "-e", CONNECT, JSON.stringify(pairs), WHO];
    const { stdout, stderr } = await run(process.execPath, args, {});
    expect(stdout + stderr).not.toContain("hunter2");
    return { pairs, outcomes: JSON.parse(stdout) };
  }

  async function expectLikePsql(cases) {
    const { pairs, outcomes } = await connect(cases);
    const [ours, theirs] = [[], []];
    for (const [index, [url, env]] of pairs.entries()) {
      const { stdout } = await run(join(findPostgres(), "psql"), ["-XwAtc", WHO, url], env);
      theirs.push([url, env, stdout || "refused"]);
      ours.push([url, env, outcomes[index].replace(/^refused.*/s, "refused")]);
    }
    expect(ours).toEqual(theirs);
    expect(outcomes.filter((outcome) => !outcome.startsWith("refused")).length).toBeGreaterThan(cases.length / 3);
  }

  const MODES = [
    "",
    ...["disable", "allow", "prefer", "require", "verify-ca", "verify-full"].map((m) => `sslmode=${m}`),
  ];

  test("means what it does to psql, in every sslmode", () =>
    expectLikePsql(
      MODES.flatMap((mode) => [
        `${base}?${mode}`,
        `${base.replace(port, plainPort)}?${mode}`,
        `${base.replace("ann", "only_tls")}?${mode}`,
        `${base.replace("ann", "only_plain")}?${mode}`,
        `${base}?sslrootcert=${file("ca.crt")}&${mode || "sslmode=verify-full"}`,
        [`${base.replace("127.0.0.1", "localhost")}?${mode}`, { HOME: file("trusting") }],
      ]),
    ));

  test("and with authorities, client certificates and channel binding", () => {
    const holder = `postgres://holder@127.0.0.1:${port}/postgres?sslmode=require`;
    return expectLikePsql([
      `${base}?sslmode=require&sslrootcert=${file("other.crt")}`,
      [`${base}?sslmode=require`, { HOME: file("mistaken") }],
      holder,
      [holder, { HOME: file("trusting") }],
      `${holder}&sslcert=${file("client.crt")}&sslkey=${file("client.key")}`,
      `${holder}&sslcert=${file("client.crt")}&sslkey=${file("locked.key")}&sslpassword=hunter2`,
      `${holder}&sslcert=${file("client.crt")}&sslkey=${file("locked.key")}&sslpassword=hunter2-not`,
      `${base}?channel_binding=require`,
      `${base}?channel_binding=require&sslmode=disable`,
      [`${holder}&channel_binding=require`, { HOME: file("trusting") }],
    ]);
  });

  test("and with sockets, escapes, IPv6, options and variables", () =>
    expectLikePsql([
      `postgres://${user}@${encodeURIComponent(sockets)}:${port}/postgres?sslmode=require`,
      `postgres://${user}@/postgres?host=${sockets}&port=${port}`,
      `postgres://${user}@localhost:${port}/postgres?host=${sockets}/`,
      `postgres://${user}@[::1]:${port}/${encodeURIComponent("tea/茶 pot")}`,
      `postgres://ann:hunter2%2F%40:#?%25%20é@127.0.0.1:${port}/postgres`,
      `postgres://127.0.0.1:${port}/postgres?user=ann&password=${encodeURIComponent(PASSWORD)}`,
      `postgres://ann:hunter2@127.0.0.1:${port}/postgres`,
      `${base}?options=-c%20work_mem%3D7MB`,
      [base, { PGOPTIONS: "-c work_mem=9MB", PGSSLMODE: "disable" }],
      [`${base}?sslmode=require`, { PGSSLMODE: "disable" }],
      [base, { PGSSLMODE: "verify-ca", PGSSLROOTCERT: file("other.crt") }],
      [
        "postgres://",
        { PGHOST: "127.0.0.1", PGPORT: port, PGUSER: "ann", PGPASSWORD: PASSWORD, PGDATABASE: "postgres" },
      ],
      [`postgres://ann@127.0.0.1:${port}/postgres`, { PGPASSFILE: file("pgpass") }],
      `postgres://${user}@${encodeURIComponent(files)}:${port},127.0.0.1:${plainPort}/postgres`,
      `${base}?target_session_attrs=read-write&options=-cdefault_transaction_read_only%3Don`,
      `${base}?colour=red`,
    ]));

  test("takes Prisma's parameters and the system's authorities, or says why not", async () => {
    const named = base.replace("127.0.0.1", "localhost");
    const cases = [
      [`${named}?sslrootcert=system`, "ann postgres tls", { SSL_CERT_FILE: file("ca.crt") }],
      [`${named}?sslrootcert=system`, "TLS failed"],
      [`${named}?sslrootcert=system&sslmode=require`, "needs sslmode=verify-full"],
      [`${named}?sslaccept=strict&sslcert=${file("ca.crt")}`, "ann postgres tls"],
      [`${base}?sslaccept=strict&sslcert=${file("ca.crt")}`, "TLS failed"],
      [`${base}?sslmode=require&sslaccept=accept_invalid_certs`, "ann postgres tls"],
      [`${base.replace("ann", "holder")}?sslidentity=${file("id")}&sslpassword=hunter2`, "holder postgres tls"],
      [`${base}?pgbouncer=true&connection_limit=20&options=-c+work_mem%3D7MB`, "7MB"],
      [`${base}?sslrootcert=${file("other.crt")}`, "TLS failed"],
      [`${base}?sslmode=require&sslrootcert=${file("missing")}`, "sslrootcert cannot be read"],
      [`${base}?connection_limit=1`, "Raise connection_limit"],
      [`${base}?pool_timeout=2`, "pool_timeout is not supported"],
      [`${base}?sslmod=require`, '"sslmod" is unknown'],
      [`${base}?target_session_attrs=standby`, "every node writes"],
      [`${base}?dbname=other`, "0.1.0 ignored dbname"],
      [base, "PGSERVICE is set", { PGSERVICE: "db" }],
      [`${base}?password=a&hunter2=b`, "one parameter is unknown"],
      [`postgres://ann:${port}/hunter2@127.0.0.1:${port}/postgres`, "%2F"],
      [`postgres://ann:hunter2%@127.0.0.1:${port}/postgres`, "%25"],
    ];
    const { outcomes } = await connect(cases.map(([url, , env]) => [url, env]));
    expect(outcomes).toEqual(cases.map(([, words]) => expect.stringContaining(words)));
  });

  test("that asks for TLS with no sslmode is verified in full, whatever PGSSLMODE says", async () => {
    const root = `sslrootcert=${file("ca.crt")}`;
    const asks = [root, `${root}&ssl=0`, `sslcert=${file("client.crt")}`, `sslkey=${file("client.key")}`, "ssl=true"];
    const cases = asks.flatMap((ask) => [
      [`${base.replace(port, plainPort)}?${ask}`, "does not offer TLS"],
      [`${base}?${ask}`, "TLS failed"],
      [`${base}?${ask}`, "TLS failed", { PGSSLMODE: "disable" }],
    ]);
    cases.push([`${base.replace("127.0.0.1", "localhost")}?${root}`, "ann postgres tls"]);
    const { outcomes } = await connect(cases.map(([url, , env]) => [url, env]));
    expect(outcomes).toEqual(cases.map(([, words]) => expect.stringContaining(words)));
  });

  test("that encrypts without verifying is warned of at start, once", async () => {
    const start = (url) => startServer({ store: ["--database-url", url], env: { HOME: emptyHome } });
    const loose = await start(`${base}?sslmode=require`);
    await loose.root.create("project/tea");
    expect(loose.output.match(/encrypted but not verified/g)).toHaveLength(1);
    expect(loose.output).not.toContain("hunter2");
    const strict = await start(
      `${base.replace("127.0.0.1", "localhost")}?sslmode=verify-full&sslrootcert=${file("ca.crt")}`,
    );
    expect(strict.output).not.toContain("not verified");
  });

  test("with several hosts has each new connection find the one that writes", async () => {
    const setWritable = async (writable, readOnly) => {
      await runSql(writable.url, "ALTER ROLE ann RESET default_transaction_read_only");
      await runSql(readOnly.url, "ALTER ROLE ann SET default_transaction_read_only = on");
    };
    onCleanup(() => runSql(secure.url, "ALTER ROLE ann RESET default_transaction_read_only"));
    const { connectionConfig } = await import("../../src/store/postgres/url.js");
    const config = connectionConfig(
      `postgres://${user}@127.0.0.1:${port},127.0.0.1:${plainPort}/postgres?sslmode=disable`,
    );
    for (const [writable, readOnly] of [
      [plain, secure],
      [secure, plain],
      [plain, secure],
    ]) {
      await setWritable(writable, readOnly);
      expect(await runSql(config, "SHOW port")).toEqual([{ port: new URL(writable.url).port }]);
    }
    const node = await startNode(
      `postgres://${user}@127.0.0.1:${port},127.0.0.1:${plainPort}/postgres?sslmode=disable`,
    );
    await node.root.create("project/found");
    expect(await runSql(plain.url, 'SELECT "id" FROM "Skill"')).toContainEqual({ id: "project/found" });
  });
});
