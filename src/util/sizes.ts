export const KiB = 1024;
export const MiB = 1024 * KiB;

/** A byte limit as the docs state it. */
export function describeSize(bytes: number): string {
  return bytes >= MiB ? `${bytes / MiB} MiB` : `${bytes / KiB} KiB`;
}
