import { throttle } from "es-toolkit/function";
import { GraphQLError, type GraphQLFormattedError } from "graphql";
import { Refusal } from "../../errors/refusal.js";
import { ServiceError } from "../../errors/service-error.js";
import { logger } from "../../telemetry/logger.js";
import { metrics } from "../../telemetry/metrics.js";

/** Messages about bad variables quote the value, which can be a whole file. */
const LONGEST_MESSAGE = 2000;

const THROWN_AS_IS = new Set(["FORBIDDEN", "NOT_FOUND", "LIMIT_EXCEEDED"]);

/** An outage fails every request, and one line a second says as much as thousands. */
const logOutage = throttle((err: unknown) => logger.warn({ err }, "a request failed in the database"), 1000, {
  edges: ["leading"],
});

/** What a client is told of an error, on any transport. Anything unforeseen is logged and masked. */
export function publicError(error: unknown): GraphQLFormattedError {
  return counted(format(error));
}

function counted(error: GraphQLFormattedError): GraphQLFormattedError {
  metrics.errors.inc({ code: String(error.extensions?.code) });
  return error;
}

function format(error: unknown): GraphQLFormattedError {
  const { locations, path } = error instanceof GraphQLError ? error : { locations: undefined, path: undefined };
  const { message, extensions } = describe(causeOf(error));
  return { message: shorten(message), ...(locations && { locations }), ...(path && { path }), extensions };
}

/** For the libraries that take only their own class of error. */
export function toGraphQLError(formatted: GraphQLFormattedError): GraphQLError {
  const { message, extensions = {} } = formatted;
  return Object.assign(new GraphQLError(message, { extensions }), { toJSON: () => formatted });
}

/** An operation that could not start. */
export class RequestErrors extends Error {
  readonly errors: GraphQLFormattedError[];

  constructor(errors: readonly unknown[], code?: string) {
    super("The operation could not start.");
    this.errors = errors.map(format).map((error) => (code ? { ...error, extensions: { code } } : error));
  }
}

export function publicErrors(error: unknown): GraphQLFormattedError[] {
  return error instanceof RequestErrors ? error.errors.map(counted) : [publicError(error)];
}

function causeOf(error: unknown): unknown {
  // Only an error with a path came from a resolver. The others are about the request, and are safe to show.
  return error instanceof GraphQLError && error.path && error.originalError ? causeOf(error.originalError) : error;
}

function describe(error: unknown): { message: string; extensions: Record<string, unknown> } {
  if (error instanceof ServiceError) {
    const { message, code, retryAfterSeconds, cause } = error;
    if (cause) logOutage(cause);
    return { message, extensions: { code, ...(retryAfterSeconds !== undefined && { retryAfterSeconds }) } };
  }
  if (error instanceof Refusal) {
    const code = error.problems.find((problem) => THROWN_AS_IS.has(problem.code))?.code ?? "INVALID_INPUT";
    return { message: error.message, extensions: { code } };
  }
  if (error instanceof GraphQLError) {
    return { message: error.message, extensions: { code: error.extensions?.code ?? "INVALID_INPUT" } };
  }
  if (error instanceof RangeError && error.message.includes("call stack")) {
    return { message: "The request is nested too deeply.", extensions: { code: "LIMIT_EXCEEDED" } };
  }
  logger.error({ err: error }, "unexpected error");
  return { message: "Unexpected error.", extensions: { code: "INTERNAL_SERVER_ERROR" } };
}

function shorten(message: string): string {
  if (message.length <= LONGEST_MESSAGE) return message;
  return `${message.slice(0, LONGEST_MESSAGE / 2)} … ${message.slice(-LONGEST_MESSAGE / 2)}`.toWellFormed();
}
