// Preloaded into a command. No host name resolves, so that a test asks no name server. With LATE_FAULT set to "throw"
// or "reject", a system error that nothing catches is raised once the command has printed something.
import dns from "node:dns";
import fs from "node:fs";

const { lookup } = dns;
dns.lookup = (hostname, ...rest) => {
  if (hostname === "127.0.0.1") return lookup(hostname, ...rest);
  const details = { code: "ENOTFOUND", syscall: "getaddrinfo", hostname };
  process.nextTick(rest.at(-1), Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), details));
};

const raise = { throw: fs.readFileSync, reject: fs.promises.readFile }[process.env.LATE_FAULT];
if (raise) {
  const { write } = process.stderr;
  process.stderr.write = (...text) => {
    process.stderr.write = write;
    setImmediate(() => raise("absent"));
    return process.stderr.write(...text);
  };
}
