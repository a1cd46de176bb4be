import stringWidth from "string-width";
import { colour, plain, print } from "./output.js";

const GAP = "  ";
const NARROWEST_LAST_COLUMN = 20;

/** Aligned columns. On a terminal the last is cut to fit, so that each row takes one line. */
export function printTable(headings: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  const lines = [headings, ...rows].map((row) => row.map((cell) => plain(String(cell))));
  const widths = headings
    .slice(0, -1)
    .map((_, column) => lines.reduce((widest, cells) => Math.max(widest, stringWidth(cells[column] ?? "")), 0));
  const taken = widths.reduce((sum, width) => sum + width + GAP.length, 0);
  const room = process.stdout.columns && Math.max(NARROWEST_LAST_COLUMN, process.stdout.columns - taken);
  const fit = (cell: string, column: number) => {
    const width = widths[column];
    if (width !== undefined) return cell + " ".repeat(width - stringWidth(cell));
    return room ? shorten(cell, room) : cell;
  };
  const [heading = "", ...body] = lines.map((cells) => cells.map(fit).join(GAP).trimEnd());
  print([colour("dim", heading), ...body].join("\n"));
}

function shorten(text: string, room: number): string {
  let width = 0;
  let fitting = "";
  for (const character of text) {
    width += stringWidth(character);
    if (width > room) return `${fitting}…`;
    if (width < room) fitting += character;
  }
  return text;
}
