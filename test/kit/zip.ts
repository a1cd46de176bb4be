import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { temporaryFolder } from "./cleanup.js";

export interface ZipEntry {
  /** Written as it is, and never marked as UTF-8. */
  name: string | Buffer;
  /** Goes in Info-ZIP's Unicode path field. */
  unicodeName?: string;
  content: string | Buffer;
  mode?: number;
  /** What the headers claim, if not the truth. */
  size?: number;
  crc?: number;
}

const NOTHING = deflateRawSync("");

/** Writes a zip byte by byte, since libraries refuse the names and sizes that tests need. */
export function writeZip(entries: ZipEntry[], fileName = "Archive.zip") {
  const [bodies, directory]: Buffer[][] = [[], []];
  let offset = 0;
  for (const { content, mode = 0, size = Buffer.byteLength(content), crc = crc32(content), ...entry } of entries) {
    const [name, packed] = [Buffer.from(entry.name), content.length > 0 ? deflateRawSync(content) : NOTHING];
    const extra = entry.unicodeName ? unicodePathField(name, entry.unicodeName) : Buffer.alloc(0);
    const shared = [u16(20, 0, 8, 0, 33), u32(crc, packed.length, size), u16(name.length, extra.length)];
    const body = Buffer.concat([u32(0x04034b50), ...shared, name, extra, packed]);
    directory.push(u32(0x02014b50), u16(mode ? 0x314 : 20), ...shared, u16(0, 0, 0, 0, mode), u32(offset), name, extra);
    bodies.push(body);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const count = Math.min(entries.length, 0xffff);
  const end = [u32(0x06054b50), u16(0, 0, count, count), u32(listing.length, offset), u16(0)];
  if (count === 0xffff) end.unshift(...zip64End(entries.length, listing.length, offset));
  const path = join(temporaryFolder(), fileName);
  writeFileSync(path, Buffer.concat([...bodies, listing, ...end]));
  return path;
}

/** The record that holds a count too large for the usual one, and the pointer to it. */
function zip64End(count: number, listingBytes: number, offset: number) {
  const record = [u32(0x06064b50), u64(44), u16(45, 45), u32(0, 0), u64(count, count, listingBytes, offset)];
  return [...record, u32(0x07064b50, 0), u64(offset + listingBytes), u32(1)];
}

function unicodePathField(name: Buffer, unicodeName: string) {
  const data = Buffer.concat([Buffer.of(1), u32(crc32(name)), Buffer.from(unicodeName)]);
  return Buffer.concat([u16(0x7075, data.length), data]);
}

const u16 = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const u64 = (...values: number[]) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
const u32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
