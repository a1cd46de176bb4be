import { createDatabase, dropDatabase, PostgresCluster } from "../postgres-cluster.js";
import { onTeardown, shareServer } from "./shared.js";

/** Jest calls this only when a test of the postgres project is selected. */
export default async function setUp() {
  if (!process.env.TEST_DATABASE_URL) await shareCluster();
  const serverUrl = process.env.TEST_DATABASE_URL;
  const url = await createDatabase(serverUrl);
  onTeardown(() => dropDatabase(serverUrl, url));
  await shareServer("postgres", ["--database-url", url]);
}

async function shareCluster() {
  // Tests that crash PostgreSQL start a cluster of their own, so this one need not sync.
  const cluster = await PostgresCluster.create({ fsync: "off", max_connections: 500 });
  process.env.TEST_DATABASE_URL = cluster.url;
  onTeardown(() => {
    // In watch mode, the next run starts another.
    delete process.env.TEST_DATABASE_URL;
    return cluster.destroy();
  });
}
