import { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { attempt } from "es-toolkit/util";
import { explainError } from "../errors/system-errors.js";

// What a running server leaves in its data directory for the commands on the same machine.

interface Note {
  url: string;
  machine: string;
  pid: number;
  started: string | undefined;
}

export function rootTokenFile(directory: string): string {
  return join(directory, "admin-token");
}

function noteFile(directory: string): string {
  return join(directory, "server.json");
}

/** Says what is wrong with a data directory that cannot be looked into. One that does not exist yet is fine. */
export function checkDataDirectory(directory: string): void {
  const stats = statSync(directory, { throwIfNoEntry: false });
  if (stats?.isDirectory()) accessSync(directory, constants.X_OK);
  else if (stats) throw new Error(`${directory} is a file, where the data directory should be. Give --data a folder.`);
}

/** Node's error for a failed read or write names no file, so these two add it. */
export function readDataFile(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    throw new Error(explainError(error, file));
  }
}

/** The file is its owner's alone, and appears whole or not at all. */
export function writeDataFile(file: string, text: string): void {
  try {
    writeFileSync(`${file}.new`, text, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  } catch (error) {
    throw new Error(explainError(error, file));
  }
}

function loopbackHost(address: string): string | undefined {
  if (address === "0.0.0.0") return "127.0.0.1";
  if (address === "::" || address === "::1") return "[::1]";
  return address.startsWith("127.") ? address : undefined;
}

/** A server that cannot be reached by loopback leaves no note. */
export function noteAddress(directory: string, { address, port }: AddressInfo): void {
  const host = loopbackHost(address);
  if (!host) return;
  const note: Note = {
    url: `http://${host}:${port}`,
    machine: hostname(),
    pid: process.pid,
    started: startOf(process.pid),
  };
  writeDataFile(noteFile(directory), `${JSON.stringify(note)}\n`);
}

export function forgetAddress(directory: string): void {
  rmSync(noteFile(directory), { force: true });
}

/** The origin of the server that is running on the directory, if there is one. */
export function notedAddress(directory: string): string | undefined {
  if (!existsSync(noteFile(directory))) return undefined;
  const { url, machine, pid, started } = readNote(noteFile(directory));
  // A server that was killed leaves its note behind, and anything may have taken its port since.
  return machine === hostname() && isRunning(pid) && startOf(pid) === started ? url : undefined;
}

function readNote(file: string): Note {
  const text = readDataFile(file);
  // Text that is not JSON gets the same answer as JSON of the wrong shape.
  const [, note] = attempt((): Note => JSON.parse(text));
  if (typeof note?.url === "string" && Number.isInteger(note.pid)) return note;
  throw new Error(`${file} is damaged. Restart the server to have it written again, or delete it if none is running.`);
}

function isRunning(pid: number): boolean {
  const [error] = attempt(() => process.kill(pid, 0));
  return !error;
}

/** Tells a live process from an unreaped one, and from a later one with its id. Only Linux says. */
function startOf(pid: number): string | undefined {
  const [, stat] = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  if (!stat) return undefined;
  // After the program's name, which may hold anything, come the state and, 19 fields on, the start time.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" ? undefined : fields[19];
}
