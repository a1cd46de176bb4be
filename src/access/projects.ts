import { refuse } from "../errors/refusal.js";
import { parseName } from "../format/names.js";
import type { Store } from "../store/store.js";
import { isRoot } from "./authenticate.js";
import { actorOf, type Caller } from "./caller.js";
import { type IssuedToken, issueToken } from "./tokens.js";

export async function createProject(
  store: Store,
  caller: Caller,
  request: { name: string; adminUser: string; reissue: boolean },
): Promise<IssuedToken> {
  if (!isRoot(caller)) refuse("FORBIDDEN", "Only the root token can create a project.");
  const name = parseName(request.name, "project name");
  const user = parseName(request.adminUser, "user name");
  const project = await store.ensure(name);
  return project.write((draft) => {
    // A project exists from its first log entry, so a crash before the token is issued leaves the name free.
    if (draft.head.position > 0 && !request.reissue) {
      refuse(
        "ALREADY_EXISTS",
        `The project ${name} already exists. Choose another name, or pass reissue to get a new admin token for it.`,
      );
    }
    return issueToken(draft, actorOf(caller), { name: "project admin", user, role: "ADMIN" });
  });
}
