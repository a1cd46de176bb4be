import { ServiceError } from "../../errors/service-error.js";

const JSON_VALUES = 200_000;
const JSON_DEPTH = 100;
/** The native search is far quicker over a long string, but a call costs as much as stepping over this many bytes. */
const STEPS_PER_LEAP = 64;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, OPEN_OBJECT, CLOSE_LIST, CLOSE_OBJECT] = Buffer.from('"\\,[{]}');

/**
 * Refuses JSON by its shape, before it is parsed. Parsed, `{},` takes twenty times its room, so a body within
 * its size could still exhaust the heap, and deep nesting would exhaust the stack.
 */
export function checkJsonShape(json: Buffer): void {
  let values = 0;
  let depth = 0;
  for (let index = 0; index < json.length; index++) {
    const byte = json[index];
    if (byte === QUOTE) {
      index = endOfString(json, index + 1);
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      depth--;
    } else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++values > JSON_VALUES) refuse(`${JSON_VALUES.toLocaleString("en")} JSON values`);
      if (byte !== COMMA && ++depth > JSON_DEPTH) refuse(`${JSON_DEPTH} levels of JSON`);
    }
  }
}

function endOfString(json: Buffer, start: number): number {
  let leapAt = start + STEPS_PER_LEAP;
  let index = start;
  while (index < json.length && json[index] !== QUOTE) {
    index += json[index] === BACKSLASH ? 2 : 1;
    if (index < leapAt) continue;
    const quote = json.indexOf('"', index);
    if (quote < 0) return json.length;
    if (json[quote - 1] !== BACKSLASH) return quote;
    leapAt = quote + STEPS_PER_LEAP;
  }
  return index;
}

function refuse(limit: string): never {
  throw new ServiceError("LIMIT_EXCEEDED", `The request is over its limit of ${limit}.`);
}
