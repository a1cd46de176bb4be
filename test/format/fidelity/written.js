// Ports as agents write them. A file holds a source and its ports, each of them faithful, lossy or edited.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function writtenPorts(folder) {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .sort()
    .flatMap((name) => {
      const { source, ports } = JSON.parse(readFileSync(join(folder, name), "utf8"));
      return ports.map((port, index) => ({
        ...port,
        name: `${name} ${index}`,
        source,
        files: Object.entries(port.files).map(([path, text]) => ({ path, bytes: Buffer.from(text) })),
      }));
    });
}

const squeezed = (text) => text.replace(/\s+/g, " ").trim().toLowerCase();

/** Whether the verdict is right, and the report names a passage that holds the lost or changed text, or is part of it. */
export function isRight({ kind, source, lost, changed }, report) {
  if (report.verdict !== (kind === "lossy" ? "FAIL" : "PASS")) return false;
  if (kind === "faithful") return true;
  const [segments, wanted] = kind === "lossy" ? [report.missing, lost] : [report.edited, changed];
  return segments.some(({ text, line }) => {
    if (squeezed(text).includes(squeezed(wanted))) return true;
    const lineStart = source.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    const [start, at] = [source.indexOf(text, lineStart), source.indexOf(wanted)];
    return at >= 0 && start < at + wanted.length && at < start + text.length;
  });
}
