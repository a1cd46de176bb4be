import { Composer, CST, type Document, Lexer, Parser } from "yaml";
import { refuse } from "../../errors/refusal.js";
import { describeSize, MiB } from "../../util/sizes.js";
import { SKILL_MD } from "../files/files.js";

const MAX_TOKENS = 10_000;
const MAX_DEPTH = 64;
const MAX_ALIASES = 100;
const MAX_EXPANDED_SIZE = 2 * MiB;
/** What a value counts for beside its text, so that many empty ones are bounded too. */
const VALUE_OVERHEAD = 32;

export function refuseFrontmatter(excess: string): never {
  const message = `The frontmatter of ${SKILL_MD} ${excess}. Move that data to a file in data/.`;
  return refuse("LIMIT_EXCEEDED", message, { path: SKILL_MD });
}

/** Reads YAML in bounded time and memory. The limits hold for everything that one reader is given. */
export class BoundedYaml {
  private tokens = 0;
  private size = 0;

  /** Undefined unless the text is one valid document. */
  parse(text: string): Document.Parsed | undefined {
    const composer = new Composer({ uniqueKeys: false, stringKeys: true, resolveKnownTags: false });
    const [document, another] = composer.compose(this.tokenize(text), true, text.length);
    // An unknown tag is only a warning to YAML, but "!important" would lose its first word.
    return document && !another && document.errors.length + document.warnings.length === 0 ? document : undefined;
  }

  /** The text's mapping as plain JSON, or undefined if it is anything else. */
  readMapping(text: string): Record<string, unknown> | undefined {
    const document = this.parse(text);
    const value = document && resolveAliases(document);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    return this.expandMapping(value, 0);
  }

  private *tokenize(text: string): Generator<CST.Token> {
    const parser = new Parser();
    for (const lexeme of new Lexer().lex(text)) {
      if (++this.tokens > MAX_TOKENS) refuseFrontmatter("is over the limit of 10,000 YAML tokens");
      // Beside the open lists and mappings, the stack holds the document and the value being read.
      if (parser.stack.length > MAX_DEPTH) checkDepth(parser.stack.filter(CST.isCollection).length);
      yield* parser.next(lexeme);
    }
    yield* parser.end();
  }

  private expandMapping(mapping: object, depth: number): Record<string, unknown> {
    const pairs = Object.entries(mapping).map(([key, value]) => [this.expand(key, depth), this.expand(value, depth)]);
    return Object.fromEntries(pairs);
  }

  private expand(value: unknown, depth: number): unknown {
    checkDepth(depth);
    this.size += VALUE_OVERHEAD + (typeof value === "string" ? value.length : 0);
    if (this.size > MAX_EXPANDED_SIZE) {
      refuseFrontmatter(`has YAML aliases that expand past the limit of ${describeSize(MAX_EXPANDED_SIZE)}`);
    }
    if (typeof value === "string") return value.toWellFormed();
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (Array.isArray(value)) return value.map((item) => this.expand(item, depth + 1));
    return typeof value === "object" && value !== null ? this.expandMapping(value, depth + 1) : value;
  }
}

function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) refuseFrontmatter(`is nested past the limit of ${MAX_DEPTH} levels`);
}

/** Undefined when an alias has no anchor, as in a value typed `*important*`. */
function resolveAliases(document: Document.Parsed): unknown {
  try {
    // The library counts the anchor along with its aliases.
    return document.toJS({ maxAliasCount: MAX_ALIASES + 1 });
  } catch (error) {
    if (String(error).includes("Unresolved alias")) return undefined;
    return refuseFrontmatter(`repeats YAML aliases past the limit of ${MAX_ALIASES}`);
  }
}
