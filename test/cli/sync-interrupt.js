// Preloaded into sync, to put a kill or an edit at an exact point of its work. INTERRUPT holds one of:
//   { killAt: N }: dies just before its Nth change to the disk
//   { before: PATH, write: PATH, text }: writes a file just before the first rename of a path that ends so
//   { failAt: N }: its Nth change to the disk fails for lack of space
//   { fullWhile: PATH }: every write fails for lack of space while that file exists
//   { tooLong: NAME }: the disk cannot hold a file of that name
//   { windows: true }: a folder cannot be moved while it, or one inside it, is watched
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { constants } from "node:os";
import { dirname } from "node:path";

const { killAt, before, write, text, failAt, fullWhile, tooLong, windows } = JSON.parse(process.env.INTERRUPT);
const real = { ...fs };
let changes = 0;
let written = false;
const watched = new Map();

function fail(code, syscall, path) {
  throw Object.assign(new Error(`${code}: ${syscall}`), { code, errno: -constants.errno[code], syscall, path });
}

fs.watch = (path, ...rest) => {
  const watcher = real.watch(path, ...rest);
  const close = watcher.close.bind(watcher);
  watched.set(watcher, `${path}/`);
  return Object.assign(watcher, { close: () => watched.delete(watcher) && close() });
};

for (const name of ["renameSync", "writeFileSync", "rmSync", "rmdirSync"]) {
  fs[name] = (path, ...rest) => {
    if (++changes === killAt) process.kill(process.pid, "SIGKILL");
    if (changes === failAt || (name === "writeFileSync" && fullWhile && real.existsSync(fullWhile)))
      fail("ENOSPC", "write");
    if (name === "renameSync" && tooLong && rest[0].endsWith(`/${tooLong}`)) fail("ENAMETOOLONG", "rename", path);
    if (name === "renameSync" && windows && [...watched.values()].some((folder) => folder.startsWith(`${path}/`))) {
      fail("EPERM", "rename", path);
    }
    if (before && !written && name === "renameSync" && path.endsWith(before)) {
      written = true;
      real.mkdirSync(dirname(write), { recursive: true });
      real.writeFileSync(write, text);
    }
    return real[name](path, ...rest);
  };
}
syncBuiltinESMExports();
