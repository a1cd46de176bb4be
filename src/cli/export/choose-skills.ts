import { uniqBy } from "es-toolkit/array";
import type { Client } from "../../client/create-client.js";
import { quote } from "../../errors/refusal.js";
import { byPrecedence, idsOfName, isName } from "../../format/names.js";
import type { Outcome } from "../shared/outcomes.js";
import { ExportNamedDocument, ExportPageDocument, type ExportPageQuery } from "./operations.generated.js";

export interface Chosen {
  id: string;
  name: string;
  latest: { number: number };
}

/** One skill for each name, by the order in which a bare name is looked up. */
export async function chooseSkills(client: Client, ids: readonly string[]) {
  const { user, skills } = await (ids.length > 0 ? findNamed(client, ids) : findAll(client));
  // Another user's private skill comes last.
  const rank = ({ id, name }: Chosen) => [...byPrecedence(idsOfName(name, user)), id].indexOf(id);
  const byName = new Map<string, Chosen>();
  const leftOut: Outcome[] = [];
  for (const skill of uniqBy(skills, ({ id }) => id).sort((a, b) => rank(a) - rank(b))) {
    if (!isName(skill.name)) throw new Error(`The server gave ${quote(skill.name)}, which is not a skill's name.`);
    const winner = byName.get(skill.name);
    if (!winner) byName.set(skill.name, skill);
    else {
      const message = `${winner.id} has the same name. Export this one by its id, to another place.`;
      leftOut.push({ outcome: "SKIPPED", skillId: skill.id, message, failed: ids.length > 0 });
    }
  }
  return { chosen: [...byName.values()], leftOut };
}

async function findNamed(client: Client, ids: readonly string[]) {
  const found = { user: "", skills: [] as Chosen[] };
  for (const id of ids) {
    const { viewer, skill } = await client.request(ExportNamedDocument, { id });
    if (!skill) throw new Error(`There is no skill ${quote(id)}. "skillwire list" shows the ids.`);
    found.user = viewer.user;
    found.skills.push(skill);
  }
  return found;
}

/** An admin also sees other users' private skills, which are exported only when named. */
async function findAll(client: Client) {
  const skills: Chosen[] = [];
  for (let after: string | null = null; ; ) {
    const { viewer, skills: page }: ExportPageQuery = await client.request(ExportPageDocument, { after });
    skills.push(...page.nodes.filter(({ id, scope }) => scope === "PROJECT" || id.startsWith(`user/${viewer.user}/`)));
    if (!page.pageInfo.hasNextPage) return { user: viewer.user, skills };
    after = page.pageInfo.endCursor;
  }
}
