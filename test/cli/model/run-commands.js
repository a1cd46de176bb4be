// Runs the built import and sync commands on request, one after another, which spares a process for each.
import { COMMANDS } from "../../../dist/cli/commands.js";

const { fetch } = globalThis;
let run;

for (const stream of ["stdout", "stderr"]) {
  process[stream].write = (text) => {
    run[stream] += text;
    return true;
  };
}
globalThis.fetch = (url, request) => {
  run.sent += request.body;
  return fetch(url, request);
};

process.on("message", async ([name, ...args]) => {
  run = { stdout: "", stderr: "", sent: "" };
  const command = COMMANDS.find((known) => known.name() === name);
  await command.parseAsync(args, { from: "user" }).catch((error) => {
    run.crash = error.stack;
  });
  process.send({ ...run, code: process.exitCode ?? 0 });
  process.exitCode = 0;
  for (const signal of ["SIGINT", "SIGTERM"]) process.removeAllListeners(signal);
});
process.on("disconnect", () => process.exit());
