import { InvalidArgumentError, Option } from "commander";

/** A flag with an environment twin: --skills-dir is SKILLWIRE_SKILLS_DIR. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`SKILLWIRE_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export function dataFlag(description: string): Option {
  return flag("--data <dir>", description).default(".skillwire");
}

export function wholeNumber(smallest: number, largest: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= smallest && Number(value) <= largest) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${smallest} to ${largest}.`);
  };
}

/** Help text to add after a command's options. */
export function examples(...lines: string[]): string {
  return ["\nExamples:", ...lines.map((line) => `  skillwire ${line}`)].join("\n");
}
