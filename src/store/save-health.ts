import { isUnavailable } from "../errors/service-error.js";

const STUCK_MS = 1000;

/** Whether a project's writes are getting through on this node. */
export class SaveHealth {
  /** A write failed for want of the database, and nothing has been stored since. */
  isFailing = false;
  #waiting = 0;
  #movedAt = 0;

  get isTroubled(): boolean {
    return this.isFailing || (this.#waiting > 0 && performance.now() - this.#movedAt > STUCK_MS);
  }

  async watch<T>(write: Promise<T>): Promise<T> {
    if (this.#waiting++ === 0) this.#movedAt = performance.now();
    try {
      return await write;
    } catch (error) {
      if (isUnavailable(error)) this.isFailing = true;
      throw error;
    } finally {
      this.#waiting -= 1;
      this.#movedAt = performance.now();
    }
  }
}
