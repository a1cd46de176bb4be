import { storeTime } from "../util/clock.js";
import type { Draft } from "./draft.js";
import type { Project } from "./project.js";
import type { Receipt } from "./records.js";

const HOUR_MS = 3_600_000;
const KEPT_MS = 48 * HOUR_MS;

/** Inside a write, pass its draft too. */
export async function findReceipt({ database, name }: Project, key: string, draft?: Draft): Promise<Receipt | null> {
  const where = { project_key: { project: name, key } };
  return draft?.receipts.get(key) ?? database.read((client) => client.receipt.findUnique({ where }));
}

export function startReceiptExpiry(project: Project): void {
  project.every(HOUR_MS, () => {
    const where = { project: project.name, createdAt: { lt: new Date(storeTime() - KEPT_MS) } };
    return project.database.write((client) => client.receipt.deleteMany({ where }));
  });
}
