import { digestOf, type FileEntry } from "../format/files/files.js";
import type { Project } from "./project.js";
import type { ScanRecord } from "./records.js";
import { toScanRecord } from "./scan-record-rows.js";

/** By skill id: the records of these skills, or all those of the skills directory. */
export async function readScanRecords(
  { database, name }: Project,
  skillIds?: string[],
): Promise<Map<string, ScanRecord>> {
  if (skillIds?.length === 0) return new Map();
  const where = { project: name, ...(skillIds ? { skillId: { in: skillIds } } : { uploaded: false }) };
  const rows = await database.read((client) => client.scanRecord.findMany({ where }));
  return new Map(rows.map((row) => [row.skillId, toScanRecord(row)]));
}

export type UploadSource = Pick<ScanRecord, "skillId" | "origin" | "source">;

export function readUploadSources({ database, name }: Project): Promise<UploadSource[]> {
  const select = { skillId: true, origin: true, source: true };
  return database.read((client) => client.scanRecord.findMany({ where: { project: name, uploaded: true }, select }));
}

/** Replaces a file's path with its hash. The leading slash marks it as hidden, since no real path has one. */
export function hidePath(file: FileEntry): FileEntry {
  return file.path.startsWith("/") ? file : { ...file, path: `/${digestOf(file.path)}` };
}

/** Gives back the paths that a redaction hid, for files that are still on disk, and drops the rest. */
export function revealPaths(record: ScanRecord, disk: readonly FileEntry[]): ScanRecord {
  const isHidden = ({ path }: FileEntry) => path.startsWith("/");
  if (!record.files.some(isHidden)) return record;
  const paths = new Map(disk.map((file) => [hidePath(file).path, file.path]));
  const files = record.files.map((file) => ({ ...file, path: paths.get(file.path) ?? file.path }));
  return { ...record, files: files.filter((file) => !isHidden(file)) };
}
