import { uniqBy } from "es-toolkit/array";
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
  const versions = uniqBy([latest, ...[...labels.values()].map(({ version }) => version)], ({ number }) => number);
  // Only positions are sent to the index, because a version lists all its files.
  const brief = ({ position }: Version) => ({ position });
  const briefLabels = new Map([...labels].map(([name, label]) => [name, { ...label, version: brief(label.version) }]));
  return versions.flatMap(({ position, description, files }) => {
    const traits = { id, archived, position, latest: brief(latest), labels: briefLabels };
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
