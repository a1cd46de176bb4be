import { accepted } from "../client/skillwire-error.js";
import { type ApiOptions, connect } from "./shared/connect.js";
import { describeTime } from "./shared/describe.js";
import { print, printJson, report, reportSecret } from "./shared/output.js";
import { printTable } from "./shared/table.js";

const ROLES = { reader: "READER", editor: "EDITOR", maintainer: "MAINTAINER", admin: "ADMIN" } as const;
const HOUR_MS = 3_600_000;

export async function listTokens(options: ApiOptions): Promise<void> {
  const client = await connect(options);
  const tokens = [];
  for await (const token of client.tokens()) tokens.push(token);
  if (options.json) return printJson(tokens);
  if (tokens.length === 0) return print("No tokens have been issued.");
  printTable(
    ["ID", "USER", "ROLE", "EXPIRES", "NAME"],
    tokens.map(({ id, user, role, expiresAt, name }) => [
      id,
      user,
      role.toLowerCase(),
      expiresAt ? describeTime(expiresAt) : "never",
      name,
    ]),
  );
}

export async function createToken(
  name: string,
  options: ApiOptions & { user: string; role: keyof typeof ROLES; expires?: string },
): Promise<void> {
  const { user, role, expires } = options;
  const input = { name, user, role: ROLES[role], expiresAt: expires === undefined ? null : expiryTime(expires) };
  const client = await connect(options);
  const created = accepted(await client.createToken(input));
  reportSecret(options, created, `Created token ${created.token?.id} for ${created.token?.user}, as ${role}.`);
}

export async function revokeToken(tokenId: string, options: ApiOptions): Promise<void> {
  const client = await connect(options);
  const { deletedId } = accepted(await client.revokeToken({ tokenId }));
  report(options, { id: deletedId }, `Revoked token ${deletedId}.`);
}

function expiryTime(when: string): string {
  const [, count, unit] = /^(\d{1,5})([hd])$/.exec(when) ?? [];
  if (count) return new Date(Date.now() + Number(count) * (unit === "d" ? 24 : 1) * HOUR_MS).toISOString();
  if (/^\d{4}-\d\d-\d\dT/.test(when)) return when;
  throw new Error("Give --expires as hours or days, such as 12h or 30d, or as a time such as 2030-01-31T09:00:00Z.");
}
