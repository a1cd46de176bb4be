import { KiB, MiB } from "../util/sizes.js";

export const limits = {
  skillMdBytes: 1 * MiB,
  fileBytes: 16 * MiB,
  skillBytes: 64 * MiB,
  skillFiles: 2000,
  pathBytes: 512,
  nameBytes: 255,
  pathDepth: 16,
  editsPerCall: 1000,
  rewrittenBytesPerCall: 1024 * MiB,
  matchesPerCall: 20_000_000,
  verbatimSourceBytes: 2 * MiB,
  configBytes: 64 * KiB,
  changeSummaryBytes: 16 * KiB,
} as const;
