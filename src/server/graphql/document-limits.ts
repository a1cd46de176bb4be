import { sumBy } from "es-toolkit/math";
import { type DocumentNode, type FieldNode, Kind, type SelectionSetNode, visit } from "graphql";
import { ServiceError } from "../../errors/service-error.js";
import { describeSize, MiB } from "../../util/sizes.js";

export const DOCUMENT_TOKENS = 100_000;
export const QUERY_DEPTH = 15;
/** The parser keeps every comment and every line of a block string, and counts neither as a token. */
const LINES = 100_000;
const MUTATIONS = 100;
const SELECTIONS = 5000;
const ALIAS_LENGTH = 128;
/** Validation compares every pair of fields that share a name, arguments and all. */
const REPEATS = 50;
const REPEATED_TEXT = 8 * MiB;
/** What each part of an argument counts for beside its text. */
const NODE_OVERHEAD = 16;
/** Introspection lists are long and outside the reply's budget, so their fields count for more. */
const INTROSPECTION_WEIGHT = 10;

const REPEATED_BYTES = 96 * MiB;
/** What a value counts for beside its text, so that many empty ones are bounded too. */
const VALUE_OVERHEAD = 200;

export function refuseDocument(excess: string): never {
  throw new ServiceError("LIMIT_EXCEEDED", `The query is over its limit of ${excess}. Split it into smaller ones.`);
}

export function checkLines(query: string): void {
  if (query.length < LINES) return;
  let lines = 1;
  for (const _ of query.matchAll(/\r\n?|\n/g))
    if (++lines > LINES) refuseDocument(`${LINES.toLocaleString("en")} lines`);
}

export interface DocumentSize {
  selections: number;
  variableUses: ReadonlyMap<string, number>;
}

/** Walks a document with its fragments spread out, and returns its size. Fragments must be known and free of cycles. */
export function measureDocument({ definitions }: DocumentNode): DocumentSize {
  const fragments = new Map(
    definitions.filter((one) => one.kind === Kind.FRAGMENT_DEFINITION).map((one) => [one.name.value, one.selectionSet]),
  );
  let selections = 0;
  let repeatedText = 0;
  const variableUses = new Map<string, number>();
  const seen = new Set<FieldNode>();

  const countArguments = (node: FieldNode, comparisons: number) => {
    const { length, variables } = measureArguments(node);
    // A field in a fragment is met again each time that the fragment is spread.
    repeatedText += (comparisons + Number(seen.has(node))) * length;
    seen.add(node);
    if (repeatedText > REPEATED_TEXT) refuseDocument(`${describeSize(REPEATED_TEXT)} of repeated arguments`);
    for (const name of variables) variableUses.set(name, (variableUses.get(name) ?? 0) + 1);
  };

  const collect = (set: SelectionSetNode | undefined, fields: Map<string, FieldNode[]>, weight: number) => {
    for (const selection of set?.selections ?? []) {
      selections += weight;
      if (selections > SELECTIONS)
        refuseDocument(`${SELECTIONS.toLocaleString("en")} fields, with fragments spread out`);
      if (selection.kind === Kind.FIELD) {
        const key = (selection.alias ?? selection.name).value;
        if (key.length > ALIAS_LENGTH) refuseDocument(`${ALIAS_LENGTH} characters in an alias`);
        fields.set(key, [...(fields.get(key) ?? []), selection]);
      } else {
        collect(
          selection.kind === Kind.FRAGMENT_SPREAD ? fragments.get(selection.name.value) : selection.selectionSet,
          fields,
          weight,
        );
      }
    }
  };

  const walk = (sets: SelectionSetNode[], depth: number, introspecting: boolean): number => {
    // The standard introspection query is deeper than any real one needs to be.
    const deepest = introspecting ? 2 * QUERY_DEPTH : QUERY_DEPTH;
    if (depth > deepest) refuseDocument(`${deepest} levels of depth`);
    const fields = new Map<string, FieldNode[]>();
    for (const set of sets) collect(set, fields, introspecting ? INTROSPECTION_WEIGHT : 1);
    for (const nodes of fields.values()) {
      if (nodes.length > REPEATS) refuseDocument(`${REPEATS} repeats of one field`);
      for (const node of nodes) countArguments(node, nodes.length - 1);
      const children = nodes.flatMap(({ selectionSet }) => selectionSet ?? []);
      if (children.length > 0)
        walk(children, depth + 1, introspecting || nodes.some(({ name }) => name.value.startsWith("__")));
    }
    return fields.size;
  };

  for (const one of definitions) {
    if (one.kind !== Kind.OPERATION_DEFINITION) continue;
    const rootFields = walk([one.selectionSet], 1, false);
    if (one.operation === "mutation" && rootFields > MUTATIONS) refuseDocument(`${MUTATIONS} mutations`);
  }
  return { selections, variableUses };
}

function measureArguments({ arguments: args = [] }: FieldNode): { length: number; variables: string[] } {
  let length = 0;
  const variables: string[] = [];
  for (const { value } of args) {
    visit(value, {
      enter(node) {
        length += NODE_OVERHEAD + ("value" in node && typeof node.value === "string" ? node.value.length : 0);
        if (node.kind === Kind.VARIABLE) variables.push(node.name.value);
      },
    });
  }
  return { length, variables };
}

/** A variable is sent once but worked on wherever it is used, so each further use counts as if it were sent again. */
export function checkRepeatedVariables(
  uses: ReadonlyMap<string, number>,
  variables: Readonly<Record<string, unknown>>,
): void {
  let bytes = 0;
  for (const [name, count] of uses) if (count > 1) bytes += (count - 1) * sizeOf(variables[name]);
  if (bytes > REPEATED_BYTES) refuseDocument(`${describeSize(REPEATED_BYTES)} of repeated variables`);
}

function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return sumBy(Object.entries(value), ([key, child]) => VALUE_OVERHEAD + key.length + sizeOf(child));
}
