import type { IncomingMessage, ServerResponse } from "node:http";
import { MiB } from "../../util/sizes.js";

const STALLED_READER_MS = 30_000;
/** Only a caller with a token is told that its body is too large, and it may not listen until it has sent it all. */
const TOO_LARGE = { bytes: Number.POSITIVE_INFINITY, ms: 30_000 };
const OTHERWISE = { bytes: MiB, ms: 2000 };

/**
 * Node would read a refused request's body for as long as it kept coming. Closing at once would have the client see a
 * reset and not the reason, so a little is read and dropped first.
 */
export function limitUnreadBody(request: IncomingMessage, response: ServerResponse): void {
  // Ahead of Node's own listener, which discards a body unseen unless someone has begun to read it.
  response.prependListener("finish", () => {
    if (request.complete) return;
    const { bytes, ms } = response.statusCode === 413 ? TOO_LARGE : OTHERWISE;
    const { socket } = request;
    const deadline = setTimeout(() => request.complete || socket.destroy(), ms).unref();
    let dropped = 0;
    request.read();
    request.once("end", () => clearTimeout(deadline));
    request.on("data", (chunk: Buffer) => {
      dropped += chunk.length;
      if (dropped > bytes && !request.complete) request.pause();
    });
    request.resume();
  });
}

/** Closes the connection if its client stops taking the reply, which would otherwise be kept for good. */
export function dropIfUnread(response: ServerResponse): void {
  response.setTimeout(STALLED_READER_MS);
}
