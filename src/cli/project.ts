import { accepted } from "../client/skillwire-error.js";
import { type ApiOptions, connect } from "./shared/connect.js";
import { report, reportSecret } from "./shared/output.js";

export async function showProject(options: ApiOptions): Promise<void> {
  const client = await connect(options);
  const viewer = await client.viewer();
  report(options, viewer, `Project ${viewer.project}, user ${viewer.user}, role ${viewer.role.toLowerCase()}.`);
}

export async function createProject(
  name: string,
  options: ApiOptions & { user: string; reissue?: boolean },
): Promise<void> {
  const client = await connect(options);
  const input = { name, adminUser: options.user, reissue: options.reissue ?? false };
  const created = accepted(await client.createProject(input));
  reportSecret(options, created, `Project ${name} is ready, with an admin token for ${created.token?.user}.`);
}
