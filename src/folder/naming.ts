import { partition, uniqBy } from "es-toolkit/array";
import { quote } from "../errors/refusal.js";
import { foldName, isName } from "../format/names.js";
import { isRetired } from "./find-skills.js";

export interface Candidate {
  source: string;
  folderName: string;
  parentName: string | undefined;
  /** Equal for identical copies. */
  fingerprint: string;
}

export interface Naming {
  source: string;
  /** Undefined if the folder's name has nothing to make one of. */
  name: string | undefined;
  /** The source of the identical copy that imports instead. */
  duplicateOf?: string;
  note?: string;
}

interface Claim extends Candidate {
  /** The name it would have if it were alone. */
  wanted: string;
  name?: string | undefined;
}

const LONGEST_NAME = 64;
const TAIL_LENGTHS = [8, 7, 6, 5, 4, 3, 2];

/**
 * Names the skills of one scan, in the order given. `remembered` maps each name to the source it was last imported
 * from: agents follow names, so a name stays with its skill whatever comes and goes around it. `lastRead` maps names to
 * their fingerprints then, for where paths cannot tell namesakes apart. `prefix` starts every new name.
 */
export function assignNames(
  found: readonly Candidate[],
  remembered: ReadonlyMap<string, string>,
  { lastRead = new Map(), prefix = "" }: { lastRead?: ReadonlyMap<string, string>; prefix?: string } = {},
): Naming[] {
  const nameOfSource = new Map(
    [...remembered].filter(([name]) => isName(name)).map(([name, source]) => [source, name]),
  );
  const claims = found.map(
    (skill): Claim => ({
      ...skill,
      wanted: withPrefix(prefix, toName(skill.folderName)),
      name: nameOfSource.get(skill.source),
    }),
  );
  const present = new Set(found.map(({ source }) => source));
  const vacated = new Map([...remembered].filter(([name, source]) => isName(name) && !present.has(source)));
  const wantedByLive = new Set(
    claims.filter(({ name, source }) => !name && !isRetired(source)).map(({ wanted }) => wanted),
  );
  for (const claim of claims) {
    // A retired copy keeps its folder's name only until the real skill turns up.
    if (claim.name !== claim.wanted || !wantedByLive.has(claim.wanted) || !isRetired(claim.source)) continue;
    vacated.set(claim.wanted, claim.source);
    claim.name = undefined;
  }

  const firstCopies = uniqBy([...claims.filter(({ name }) => name), ...claims], copyKey);
  const originals = new Map(firstCopies.map((claim) => [copyKey(claim), claim]));
  const newcomers = firstCopies.filter(({ name, wanted }) => !name && wanted);
  const taken = new Set(remembered.keys());
  for (const group of partition(newcomers, ({ source }) => !isRetired(source))) {
    followMoves(group, vacated, lastRead);
    // Every folder gets the chance of its own name before any is made up.
    for (const claim of group) {
      if (claim.name || (taken.has(claim.wanted) && !vacated.delete(claim.wanted))) continue;
      claim.name = claim.wanted;
      taken.add(claim.name);
    }
  }
  inventNames(newcomers, taken);
  return claims.map((claim) =>
    report(claim, remembered.get(claim.name ?? "") === claim.source, originals.get(copyKey(claim))),
  );
}

function withPrefix(prefix: string, name: string): string {
  if (!prefix || !name) return name;
  return shorten(/[-_.]$/.test(prefix) ? prefix + name : `${prefix}-${name}`, LONGEST_NAME);
}

export function toName(folderName: string): string {
  const folded = foldName(folderName);
  if (isName(folded)) return folded;
  const dashed = folded.replace(/[^\p{L}\p{M}\p{Nd}._]+/gu, "-").replace(/^[^\p{L}\p{Nd}]+|-$/gu, "");
  return shorten(dashed, LONGEST_NAME);
}

function shorten(name: string, length: number): string {
  return [...name].slice(0, length).join("");
}

function copyKey({ wanted, fingerprint }: Claim): string {
  return `${wanted}/${fingerprint}`;
}

/**
 * A new folder with the name of one that has vanished is taken as a move. Paths that end most alike are paired first.
 */
function followMoves(
  newcomers: readonly Claim[],
  vacated: Map<string, string>,
  lastRead: ReadonlyMap<string, string>,
): void {
  const tail = (source: string, segments: number) => source.split("/").slice(-segments).map(toName).join("/");
  const wanted = new Set(newcomers.map(({ source }) => tail(source, 1)));
  const isPlain = ([name, source]: [string, string]) => Number(name === tail(source, 1));
  // Names are popped from the end, so a name that is its folder's own is sorted after the made-up ones.
  const gone = [...vacated]
    .filter(([, source]) => wanted.has(tail(source, 1)))
    .sort((a, b) => isPlain(a) - isPlain(b) || (a[1] < b[1] ? 1 : -1));
  if (gone.length === 0) return;
  const likenesses: ((source: string, fingerprint: string | undefined) => string)[] = [
    ...TAIL_LENGTHS.map((segments) => (source: string) => tail(source, segments)),
    (source, fingerprint) => `${tail(source, 1)}/${fingerprint}`,
    (source) => tail(source, 1),
  ];
  for (const keyOf of likenesses) {
    const namesByKey = new Map<string, string[]>();
    for (const [name, source] of gone.filter(([name]) => vacated.has(name))) {
      const key = keyOf(source, lastRead.get(name));
      const names = namesByKey.get(key) ?? [];
      names.push(name);
      namesByKey.set(key, names);
    }
    for (const claim of newcomers) {
      claim.name ??= namesByKey.get(keyOf(claim.source, claim.fingerprint))?.pop();
      if (claim.name) vacated.delete(claim.name);
    }
  }
}

function inventNames(newcomers: readonly Claim[], taken: Set<string>): void {
  const lastNumbers = new Map<string, number>();
  for (const claim of newcomers.filter(({ name }) => !name)) {
    const prefix = shorten(toName(claim.parentName ?? ""), LONGEST_NAME / 2);
    const stem = shorten(prefix ? `${prefix}-${claim.wanted}` : claim.wanted, LONGEST_NAME);
    let number = lastNumbers.get(stem) ?? 1;
    claim.name = stem;
    while (taken.has(claim.name)) {
      const suffix = `-${++number}`;
      claim.name = shorten(stem, LONGEST_NAME - suffix.length) + suffix;
    }
    lastNumbers.set(stem, number);
    taken.add(claim.name);
  }
}

function report({ source, folderName, wanted, name }: Claim, known: boolean, original: Claim | undefined): Naming {
  const asExpected = known || name === foldName(folderName) || (name === wanted && isName(foldName(folderName)));
  if (asExpected) return { source, name };
  if (name) {
    const reason = name === wanted ? "is not a valid name" : "was the name of a different skill";
    return { source, name, note: `Named ${quote(name)}, since ${quote(folderName)} ${reason}.` };
  }
  if (!original?.name) {
    return { source, name, note: `The folder name ${quote(folderName)} has no letter or digit. Rename the folder.` };
  }
  const note = `An identical copy of ${quote(original.source)}, which is imported instead.`;
  return { source, name: original.name, duplicateOf: original.source, note };
}
