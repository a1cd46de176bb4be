import type { Prisma, ScanRecord as ScanRecordRow } from "./generated/sqlite/client.js";
import type { ScanRecord } from "./records.js";
import { parseFiles } from "./version-rows.js";

export function toScanRecord({ project, ...row }: ScanRecordRow): ScanRecord {
  return {
    ...row,
    files: parseFiles(row.files),
    drafts: JSON.parse(row.drafts),
    archivedAt: row.archivedAt === null ? null : Number(row.archivedAt),
    outgrown: JSON.parse(row.outgrown),
  };
}

export function toScanRecordRow(project: string, record: ScanRecord): Prisma.ScanRecordCreateManyInput {
  return {
    project,
    ...record,
    files: JSON.stringify(record.files),
    drafts: JSON.stringify(record.drafts),
    outgrown: JSON.stringify(record.outgrown),
  };
}
