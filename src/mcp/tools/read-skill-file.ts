import { quote, refuse } from "../../errors/refusal.js";
import { isBinary } from "../../format/diff/diff.js";
import { refuseMissingFile } from "../../format/files/missing-file.js";
import { findFile } from "../../format/files/paths.js";
import { requireReadable } from "../readable.js";
import { fileUri } from "../uris.js";
import type { Tool } from "./tool.js";

/** Hosts commonly refuse a result of more than about 25,000 tokens. */
const PART_CHARACTERS = 50_000;

interface Arguments {
  skill_id: string;
  path: string;
  version?: number;
  start_line?: number;
  end_line?: number;
}

export const readSkillFileTool: Tool<Arguments> = async (connection, args) => {
  const { skill, version } = await requireReadable(connection, args.skill_id, args.version);
  const { files, number } = version;
  const file = findFile(files, args.path) ?? refuseMissingFile(args.path, files, "get_skill lists the files.");
  const bytes = await connection.caller.project.contents.read(file);
  const whereWhole = `The host can read all of it as the resource ${fileUri(skill.id, file.path)}`;
  if (isBinary(bytes)) refuse("NOT_TEXT", `${quote(file.path)} is binary (${file.size} bytes). ${whereWhole}`);

  const { start_line: first = 1, end_line: wanted = Number.POSITIVE_INFINITY } = args;
  if (wanted < first) refuse("INVALID_INPUT", "end_line cannot come before start_line.");
  const { part, last, total } = cutLines(bytes.toString(), first, wanted);
  if (first > Math.max(total, 1)) {
    refuse("INVALID_INPUT", `${quote(file.path)} ends at line ${total}. Give a start_line no later than that.`);
  }

  const heading = [
    `${file.path} of ${skill.id}, version ${number}`,
    first > 1 || last < total ? `, lines ${first} to ${last} of ${total}.` : ".",
    part.length > PART_CHARACTERS ? ` This line is cut at ${PART_CHARACTERS} characters. ${whereWhole}` : "",
    last < Math.min(wanted, total) ? ` Go on with start_line ${last + 1} and version ${number}.` : "",
  ];
  return { text: `${heading.join("")}\n\n${part.slice(0, PART_CHARACTERS).toWellFormed()}` };
};

/** As many of the wanted lines as fit in a part, and always the first. */
function cutLines(text: string, first: number, wanted: number): { part: string; last: number; total: number } {
  let [start, end, last, total] = [0, 0, 0, 0];
  for (let at = 0; at < text.length; ) {
    if (++total === first) start = at;
    at = text.indexOf("\n", at) + 1 || text.length;
    if (total === first || (total > first && total <= wanted && at - start <= PART_CHARACTERS))
      [end, last] = [at, total];
  }
  return { part: text.slice(start, end), last, total };
}
