import type { PoolConfig } from "pg";

export function connectionConfig(connectionString: string): PoolConfig {
  if (!/^postgres(ql)?:\/\//.test(connectionString))
    throw new Error("--database-url must start with postgres:// or postgresql://.");
  return {
    connectionString,
    application_name: "skillwire",
    connectionTimeoutMillis: 5000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}
