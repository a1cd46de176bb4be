import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { isRoot } from "../../access/authenticate.js";
import { ServiceError } from "../../errors/service-error.js";
import { logger } from "../../telemetry/logger.js";
import type { Service } from "../service.js";
import { sendError, sendText } from "./respond.js";
import { dropIfUnread } from "./unread.js";

/** Sends the whole store, with every project's skills, as one SQLite file. */
export async function serveBackup(service: Service, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== "POST") return sendText(response, 405, "Ask for a backup with POST.", { allow: "POST" });
  try {
    if (!isRoot(await service.admit("other", request)))
      throw new ServiceError("FORBIDDEN", "Only the root token can take a backup, since it holds every project.");
    const copy = await service.store.database.backup();
    try {
      const { size } = await copy.stat();
      response.writeHead(200, {
        "content-type": "application/vnd.sqlite3",
        "content-length": size,
        "cache-control": "no-store",
      });
      dropIfUnread(response);
      await pipeline(copy.createReadStream(), response);
      logger.info({ bytes: size }, "sent a backup");
    } finally {
      await copy.close();
    }
  } catch (err) {
    if (response.headersSent) logger.warn({ err }, "a backup was cut short");
    else sendError(response, err);
  }
}
