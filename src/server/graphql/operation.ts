import {
  type DocumentNode,
  type ExecutionResult,
  execute,
  GraphQLError,
  getOperationAST,
  KnownFragmentNamesRule,
  NoFragmentCyclesRule,
  NoUnusedFragmentsRule,
  type OperationDefinitionNode,
  parse,
  specifiedRules,
  UniqueFragmentNamesRule,
  validate,
} from "graphql";
import { type CompiledQuery, compileQuery, isCompiledQuery } from "graphql-jit";
import type { Context } from "../../schema/context.js";
import { schema } from "../../schema/schema.js";
import { contentCache } from "../../util/content-cache.js";
import type { PromiseOrValue } from "../../util/promise-or-value.js";
import {
  checkLines,
  checkRepeatedVariables,
  DOCUMENT_TOKENS,
  type DocumentSize,
  measureDocument,
  QUERY_DEPTH,
  refuseDocument,
} from "./document-limits.js";
import { differsWhenCompiled, NoDirectivesOnSubscriptionRootRule, variablesBelowRoot } from "./document-traits.js";
import { RequestErrors } from "./errors.js";

export type Variables = Readonly<Record<string, unknown>>;

/** Compiling takes milliseconds, so it is kept for documents that are small and have been run before. */
const COMPILED_SELECTIONS = 300;
const COMPILED_CHARACTERS = 16_384;
const RUNS_BEFORE_COMPILING = 2;
/** What a cached document holds on to: its compiled code, and every token that it was parsed into. */
const BYTES_PER_SELECTION = 3000;
const BYTES_PER_CHARACTER = 128;

/** These come first: measuring a document, and some of the other rules, rely on them. */
const firstRules = [
  NoDirectivesOnSubscriptionRootRule,
  UniqueFragmentNamesRule,
  KnownFragmentNamesRule,
  NoFragmentCyclesRule,
  NoUnusedFragmentsRule,
];
const otherRules = specifiedRules.filter((rule) => !firstRules.some((other) => other === rule));

let serials = 0;

/** A parsed and validated operation. */
export class Operation {
  readonly serial = ++serials;
  readonly eventVariables: readonly string[];
  #runs = 0;
  #compiled: CompiledQuery | undefined;

  constructor(
    readonly document: DocumentNode,
    private readonly definition: OperationDefinitionNode,
    readonly size: DocumentSize,
    readonly characters: number,
  ) {
    this.eventVariables = this.kind === "subscription" ? variablesBelowRoot(document) : [];
  }

  get kind(): `${OperationDefinitionNode["operation"]}` {
    return this.definition.operation;
  }

  get name(): string | undefined {
    return this.definition.name?.value;
  }

  run(rootValue: unknown, contextValue: Context, variableValues: Variables): PromiseOrValue<ExecutionResult> {
    checkRepeatedVariables(this.size.variableUses, variableValues);
    if (this.#runs++ === RUNS_BEFORE_COMPILING) this.#compile();
    const result = this.#compiled?.query(rootValue, contextValue, variableValues);
    // No data means that the variables were refused and nothing ran. graphql-js has the last word on those.
    if (result && (result instanceof Promise || "data" in result)) return result;
    return execute({
      schema,
      document: this.document,
      operationName: this.name,
      rootValue,
      contextValue,
      variableValues,
    });
  }

  #compile(): void {
    if (
      this.size.selections > COMPILED_SELECTIONS ||
      this.characters > COMPILED_CHARACTERS ||
      differsWhenCompiled(this.document)
    )
      return;
    const compiled = compileQuery(schema, this.document, this.name);
    if (isCompiledQuery(compiled)) this.#compiled = compiled;
  }
}

// A content cache, since a document can hold a skill's text as a literal.
const operations = contentCache<Operation>(
  32,
  ({ size, characters }) => size.selections * BYTES_PER_SELECTION + characters * BYTES_PER_CHARACTER,
);

export function prepareOperation(query: string, operationName: string | null | undefined): Operation {
  const key = `${JSON.stringify(operationName ?? null)}${query}`;
  const known = operations.get(key);
  if (known) return known;

  const document = parseDocument(query);
  check(validate(schema, document, firstRules));
  const size = measureDocument(document);
  check(validate(schema, document, otherRules));
  const definition = getOperationAST(document, operationName);
  if (!definition) {
    const error = new GraphQLError("Could not tell which operation to run. Give operationName as one in the query.");
    throw new RequestErrors([error], "OPERATION_RESOLUTION_FAILURE");
  }
  const operation = new Operation(document, definition, size, query.length);
  if (query.length <= COMPILED_CHARACTERS) operations.set(key, operation);
  return operation;
}

function parseDocument(query: string): DocumentNode {
  checkLines(query);
  try {
    // Each error finds its line by reading the query from the start, which a long query cannot afford.
    return parse(query, { maxTokens: DOCUMENT_TOKENS, noLocation: query.length > COMPILED_CHARACTERS });
  } catch (error) {
    if (error instanceof RangeError) refuseDocument(`${QUERY_DEPTH} levels of depth`);
    if (String(error).includes(`${DOCUMENT_TOKENS} tokens`))
      refuseDocument(`${DOCUMENT_TOKENS.toLocaleString("en")} tokens`);
    throw new RequestErrors([error], "GRAPHQL_PARSE_FAILED");
  }
}

function check(errors: readonly GraphQLError[]): void {
  if (errors.length > 0) throw new RequestErrors(errors, "GRAPHQL_VALIDATION_FAILED");
}
