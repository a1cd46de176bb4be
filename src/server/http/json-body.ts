import { isUtf8 } from "node:buffer";
import type { IncomingMessage, ServerResponse } from "node:http";
import { ServiceError } from "../../errors/service-error.js";
import type { Project } from "../../store/project.js";
import { checkJsonShape } from "./json-shape.js";
import { readBody } from "./read-body.js";

export const JSON_ONLY = 'Send the request as JSON, with "Content-Type: application/json".';

export const NOT_JSON = "The request body is not valid JSON.";

const decoder = new TextDecoder();

export async function readJsonBody(
  project: Project,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  const bytes = await readBody(project, request, response);
  if (!isUtf8(bytes)) throw new ServiceError("INVALID_INPUT", "The request body is not UTF-8.");
  checkJsonShape(bytes);
  try {
    return JSON.parse(decoder.decode(bytes));
  } catch {
    throw new ServiceError("INVALID_INPUT", NOT_JSON);
  }
}
