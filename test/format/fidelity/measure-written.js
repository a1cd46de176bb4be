// Prints how often the report is right on the written ports in a folder.
import { Command } from "commander";
import { checkFidelity } from "../../../dist/format/fidelity/check.js";
import { isRight, writtenPorts } from "./written.js";

const program = new Command("node test/format/fidelity/measure-written.js")
  .argument("<folder>", "holds files like those in test/fixtures/ports/tuning")
  .option("--misses", "print each wrong report")
  .parse();

const ports = writtenPorts(program.args[0]);
const aims = { faithful: "pass", lossy: "fail and name the passage", edited: "pass and are listed" };
for (const [kind, aim] of Object.entries(aims)) {
  const chosen = ports.filter((port) => port.kind === kind);
  let right = 0;
  for (const port of chosen) {
    const report = checkFidelity(port.source, port.files);
    if (isRight(port, report)) right++;
    else if (program.opts().misses) {
      console.log(
        `${port.name}: ${kind}, ${report.verdict}. ${JSON.stringify(port.lost ?? port.changed ?? port.note)}`,
      );
      for (const { text, nearest } of report.missing) console.log("   ", JSON.stringify([text, nearest?.text]));
    }
  }
  console.log(`${kind}: ${right} of ${chosen.length} (${((100 * right) / chosen.length).toFixed(1)}%) ${aim}`);
}
