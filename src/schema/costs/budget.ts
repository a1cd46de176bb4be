import { ServiceError } from "../../errors/service-error.js";
import { FairShare } from "../../util/fair-share.js";
import { describeSize, MiB } from "../../util/sizes.js";

const REPLY_BYTES = 128 * MiB;
const REPLY_FIELDS = 250_000;
const READ_BYTES = 128 * MiB;

const largeReplies = new FairShare(1);

/** What one reply may still hold. Resolvers spend before they read, so a refusal comes before the memory is used. */
export class Budget {
  #bytes = 0;
  #fields = 0;
  #read = 0;
  #turn: Promise<void> | undefined;
  #endTurn: (() => void) | undefined;
  #ended = false;
  /** Whose reply this is. Large replies are queued by owner, so that one cannot hold up the others. */
  owner: unknown;
  mutations = 0;
  exceeded: ServiceError | undefined;

  /** Whether the reply could pass its limit, were all its text to need escaping. */
  get isLarge(): boolean {
    return this.#bytes > REPLY_BYTES / 16 || this.#fields > REPLY_FIELDS / 5;
  }

  /** Large replies are built one at a time: each fits in the heap, but a few together would not. */
  turn(): Promise<void> {
    this.#turn ??= largeReplies.take(this.owner).then((release) => {
      // A resolver can outlive its execution, when a sibling has failed.
      if (this.#ended) release();
      else this.#endTurn = release;
    });
    return this.#turn;
  }

  end(): void {
    this.#ended = true;
    this.#endTurn?.();
  }

  /** Refuses a mutation once the reply is over its limit, since its result would never be reported. */
  startMutation(): void {
    if (this.exceeded) throw this.exceeded;
    this.mutations += 1;
  }

  /** For text that is read whether or not it goes into the reply. */
  spendReading(bytes: number): void {
    this.#read += bytes;
    if (this.#read > READ_BYTES)
      this.#refuse(`${describeSize(READ_BYTES)} read for diffs, fidelity and agents' memory`);
  }

  spendBytes(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > REPLY_BYTES) this.#refuse(describeSize(REPLY_BYTES));
  }

  /** Spends for text that is in memory already, and hands it back. */
  spendText<T extends string | null>(text: T): T {
    this.spendBytes(text?.length ?? 0);
    return text;
  }

  spendFields(fields: number): void {
    this.#fields += fields;
    if (this.#fields > REPLY_FIELDS) this.#refuse(`${REPLY_FIELDS.toLocaleString("en")} fields`);
  }

  /** For a list that is filtered in memory, where passing over an item costs far less than returning a field. */
  spendWalking(items: number): void {
    this.spendFields(items / 20);
  }

  /** Escaping can make text longer than it was counted, so the finished reply is checked too. */
  checkReply(bytes: number): void {
    this.#bytes = 0;
    this.spendBytes(bytes);
  }

  #refuse(limit: string): never {
    const warning = this.mutations > 0 ? " The mutations that had run by then were not undone." : "";
    this.exceeded ??= new ServiceError(
      "LIMIT_EXCEEDED",
      `The reply would be over its limit of ${limit}. Ask for fewer items or fields at a time.${warning}`,
    );
    throw this.exceeded;
  }
}
