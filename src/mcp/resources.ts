import {
  type ListResourcesResult,
  type ReadResourceResult,
  type Resource,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import { type BlockLabel, blockDescriptions } from "../agents/block.js";
import { readBlock } from "../agents/memory.js";
import { isBinary } from "../format/diff/diff.js";
import { type FileEntry, SKILL_MD } from "../format/files/files.js";
import { findFile } from "../format/files/paths.js";
import { findSkill } from "../skills/find-skill.js";
import { nameOf } from "../skills/skill-ids.js";
import type { Version } from "../store/records.js";
import { agentOf, type Connection } from "./connection.js";
import { readablePage, versionRead } from "./readable.js";
import { blockUri, fileUri, parseFileUri } from "./uris.js";

export const SKILLS_PER_PAGE = 100;
const MARKDOWN = "text/markdown";

const labels = Object.keys(blockDescriptions) as BlockLabel[];

export async function listResources(connection: Connection, cursor: string | undefined): Promise<ListResourcesResult> {
  const { page, ...next } = await readablePage(connection, cursor, SKILLS_PER_PAGE);
  const blocks = (cursor === undefined ? labels : []).map((name) => ({
    uri: blockUri(name),
    name,
    description: blockDescriptions[name],
    mimeType: MARKDOWN,
  }));
  return { resources: [...blocks, ...page.flatMap(filesOf)], ...next };
}

function filesOf({ skillId: id, files, description }: Version): Resource[] {
  return files.map(({ path, size }) => ({
    uri: fileUri(id, path),
    size,
    ...(path === SKILL_MD ? { name: nameOf(id), description } : { name: `${nameOf(id)}/${path}` }),
    ...(isMarkdown(path) && { mimeType: MARKDOWN }),
  }));
}

export async function readResource(connection: Connection, uri: string): Promise<ReadResourceResult> {
  const { project } = connection.caller;
  const label = labels.find((one) => blockUri(one) === uri);
  const block = label && (await readBlock(project, agentOf(connection), label));
  if (block) return { contents: [{ uri, mimeType: MARKDOWN, text: block.value }] };

  const { file } = await requireFile(connection, uri);
  const bytes = await project.contents.read(file);
  const content = isBinary(bytes)
    ? { mimeType: "application/octet-stream", blob: bytes.toString("base64") }
    : { mimeType: isMarkdown(file.path) ? MARKDOWN : "text/plain", text: bytes.toString() };
  return { contents: [{ uri, ...content }] };
}

export async function requireFile(connection: Connection, uri: string): Promise<{ version: Version; file: FileEntry }> {
  const { caller } = connection;
  const named = parseFileUri(uri);
  const version = named && (await versionRead(caller.project, agentOf(connection), findSkill(caller, named.skillId)));
  const file = version && findFile(version.files, named.path);
  if (!file) throw new ResourceNotFoundError(uri);
  return { version, file };
}

function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}
