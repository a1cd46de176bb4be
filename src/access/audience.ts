import { LRUCache } from "lru-cache";
import { ownerOf, type Role } from "../store/records.js";
import { remember } from "../util/content-cache.js";

/**
 * Everything that decides what someone may see. A new kind of bound goes here, and its test in `seesSkill`. No term
 * can be optional, so that neither a token's audience nor an agent's can leave one out.
 */
type Terms = Readonly<Required<{ user: string; role: Role }>>;

const audiences = new LRUCache<string, Audience>({ max: 10_000 });

/** Who may see what. An audience is built from its key alone, so results that share a key are safe to share. */
export class Audience {
  readonly #terms: Terms;
  readonly user: string;
  /** The user whose private things it sees. Undefined if it sees everyone's. */
  readonly onlyOwner: string | undefined;
  /** The same bounds without the user, so with nothing private. Work that serves many users is done for this one. */
  readonly shared: Audience;

  constructor(readonly key: string) {
    this.#terms = JSON.parse(key);
    this.user = this.#terms.user;
    this.onlyOwner = this.#terms.role === "ADMIN" ? undefined : this.user;
    this.shared = this.user === "" ? this : Audience.of({ ...this.#terms, user: "", role: "READER" });
  }

  static of(terms: Terms): Audience {
    const key = JSON.stringify(terms);
    return remember(audiences, key, () => new Audience(key));
  }

  seesSkill(skill: { id: string; labels: { has(name: string): boolean } }): boolean {
    const owner = ownerOf(skill.id);
    return owner === null || this.seesOwnedBy(owner);
  }

  /** Whether it sees this user's agents and tokens. */
  seesOwnedBy(user: string): boolean {
    return this.onlyOwner === undefined || this.onlyOwner === user;
  }
}
