import { styleText } from "node:util";

const INDENT = "    ";

export function showTitle(): void {
  console.log(
    `\n${styleText("bold", "Skillwire")}: edit a skill, and every agent that has it loaded gets the new text.`,
  );
}

export function showStep(text: string): void {
  console.log(`\n  ${styleText("cyan", "●")} ${styleText("bold", text)}`);
}

export function showDetail(text: string): void {
  console.log(INDENT + styleText("dim", text));
}

export function showEdit({ find, replace }: { find: string; replace: string }): void {
  console.log(`${INDENT}find     ${styleText("red", JSON.stringify(find))}`);
  console.log(`${INDENT}replace  ${styleText("green", JSON.stringify(replace))}`);
}

/** Shows what was pushed, then the changed line of the block between its neighbours. */
export function showChange(before: string, after: string, splices: readonly object[]): void {
  showDetail("The server pushed only the difference:");
  for (const splice of splices) console.log(INDENT + styleText("yellow", JSON.stringify(splice)));

  const [oldLines, newLines] = [before.split("\n"), after.split("\n")];
  const at = oldLines.findIndex((line, index) => line !== newLines[index]);
  console.log();
  showDetail("┌ loaded_skills");
  showDetail(`│   ${oldLines[at - 1]}`);
  console.log(`${INDENT}${styleText("dim", "│")} ${styleText("red", `- ${oldLines[at]}`)}`);
  console.log(`${INDENT}${styleText("dim", "│")} ${styleText("green", `+ ${newLines[at]}`)}`);
  showDetail(`│   ${newLines[at + 1]}`);
  showDetail(`└ ${Buffer.byteLength(after)} bytes, matching the server's SHA-256`);
}

export function showInvitation(link: string, skills: number, agents: number): void {
  showStep(`Now watch it in the dashboard, with ${skills} skills and ${agents} simulated agents`);
  console.log(INDENT + link);
  showDetail("A skill is edited or a label is moved every few seconds. Press Ctrl-C to stop.");
}

export function showEnding(): void {
  console.log(`\nThe server and its data are gone. Start your own with ${styleText("bold", "npm start")}.\n`);
}
