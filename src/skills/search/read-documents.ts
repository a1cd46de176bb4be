import { readBlobs } from "../../store/blobs.js";
import { throwRedacted } from "../../store/contents.js";
import type { Project } from "../../store/project.js";
import type { Skill, Version } from "../../store/records.js";
import { MiB } from "../../util/sizes.js";
import { skillMdOf } from "../versions.js";
import type { Document } from "./documents.js";

/** Small enough that reading a batch holds up no request, and indexing it no other project's search. */
const BATCH = { bytes: MiB / 2, documents: 200 };

type Unread = Omit<Document, "skillMd"> & { digest: string; size: number };

/** The latest and the labeled versions of these skills, in batches. */
export async function* readDocuments(project: Project, skills: readonly Skill[]): AsyncGenerator<Document[]> {
  let batch: Unread[] = [];
  let bytes = 0;
  for (const skill of skills) {
    for (const document of documentsOf(skill)) {
      bytes += document.size;
      if (batch.push(document) < BATCH.documents && bytes < BATCH.bytes) continue;
      yield await read(project, batch);
      batch = [];
      bytes = 0;
    }
  }
  if (batch.length > 0) yield await read(project, batch);
}

function documentsOf({ id, archived, latest, labels }: Skill): Unread[] {
  const versions = new Map<number, { version: Version; names: string[] }>();
  versions.set(latest.number, { version: latest, names: [] });
  for (const { name, version } of labels.values()) {
    const entry = versions.get(version.number) ?? { version, names: [] };
    entry.names.push(name);
    versions.set(version.number, entry);
  }
  return [...versions.values()].flatMap(({ version: { number, description, files }, names }) => {
    const traits = { id, archived, latest: number === latest.number, labels: new Set(names) };
    const file = skillMdOf({ files });
    return file ? { traits, description, digest: file.digest, size: file.size } : [];
  });
}

/** Bypasses the blob cache, where every skill's text would push out those that agents are using. */
async function read({ database, name }: Project, batch: readonly Unread[]): Promise<Document[]> {
  const texts = await database.read((client) => readBlobs(client, name, batch));
  return batch.map(({ traits, description, digest }) => ({
    traits,
    description,
    skillMd: texts.get(digest) ?? throwRedacted(),
  }));
}
