import { bytesToHex, randomBytes } from "@noble/hashes/utils";
import { toName } from "../../../folder/naming.js";
import { originName } from "../../../folder/upload/origin-name.js";

const CHECKOUT_KEY = "skillwire-checkout";

/** The name of the remote in a .git/config. Undefined if it has none, or only a folder on the user's disk. */
export function remoteOrigin(config: string): string | undefined {
  const remotes = config.split(/^\s*\[/m).filter((section) => /^remote\s+"/i.test(section));
  const remote = remotes.find((section) => /^remote\s+"origin"/i.test(section)) ?? remotes[0];
  const url = /^\s*url\s*=\s*"?([^\s"]+)/im.exec(remote ?? "")?.[1];
  if (!url || !/^(?!file:)[^/\\]{2,}:/.test(url)) return undefined;
  return originName(/:\/\/|^[^/]*@/.test(url) ? url : `git@${url}`);
}

/** A page is not told where a folder is, and many are called "skills", so the name alone must not be the origin. */
export function newOrigin(name: string): string {
  return `${toName(name) || "upload"}-${bytesToHex(randomBytes(4))}`;
}

/** Whether an origin is named as a git remote is, so that CI jobs may import it too. */
export function isRepository(origin: string): boolean {
  return /^[^/:]+\.[^/:]+\//.test(originName(origin));
}

/** Tells this browser's working copies from other people's. */
export function checkoutId(): string {
  const id = localStorage.getItem(CHECKOUT_KEY) ?? bytesToHex(randomBytes(16));
  localStorage.setItem(CHECKOUT_KEY, id);
  return id;
}
