import type { Prisma, ScanRecord as ScanRecordRow } from "./generated/sqlite/client.js";
import type { ScanRecord } from "./records.js";
import { parseFiles } from "./version-rows.js";

export function toScanRecord(row: ScanRecordRow): ScanRecord {
  const { skillId, origin, source, uploaded, checkout, checkoutFiles } = row;
  return {
    skillId,
    origin,
    source,
    uploaded,
    files: parseFiles(row.files),
    uncommitted: checkout === null || checkoutFiles === null ? null : { checkout, files: parseFiles(checkoutFiles) },
    archivedAt: row.archivedAt === null ? null : Number(row.archivedAt),
    outgrown: JSON.parse(row.outgrown),
  };
}

export function toScanRecordRow(
  project: string,
  { uncommitted, ...record }: ScanRecord,
): Prisma.ScanRecordCreateManyInput {
  return {
    project,
    ...record,
    files: JSON.stringify(record.files),
    checkout: uncommitted?.checkout ?? null,
    checkoutFiles: uncommitted && JSON.stringify(uncommitted.files),
    outgrown: JSON.stringify(record.outgrown),
  };
}
