import { isUtf8 } from "node:buffer";
import type { IncomingMessage, ServerResponse } from "node:http";
import { ServiceError } from "../../errors/service-error.js";
import type { Project } from "../../store/project.js";
import { describeSize } from "../../util/sizes.js";
import { BODY_BYTES, Intake, UNBUDGETED_BYTES } from "../admission/intake.js";
import { checkJsonShape } from "./json-shape.js";

export const JSON_ONLY = 'Send the request as JSON, with "Content-Type: application/json".';

const intakes = new WeakMap<ServerResponse, Intake>();

const DROPPED = {
  slow: "The request body arrived too slowly, and was dropped. Try again.",
  busy: "The server is busy with other large requests. Try again.",
};

const tooLarge = () =>
  new ServiceError("LIMIT_EXCEEDED", `The request body is over its limit of ${describeSize(BODY_BYTES)}.`);
const cutShort = () => new ServiceError("INVALID_INPUT", "The request body was cut short.");

/** Reads a body within the budget for bytes in flight, of which it holds its part until `releaseBody`. */
export function readBody(project: Project, request: IncomingMessage, response: ServerResponse): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const length = request.headers["content-length"];
    const declared = length === undefined ? undefined : Number(length);
    if ((declared ?? 0) > BODY_BYTES) return reject(tooLarge());
    if (request.destroyed) return reject(cutShort());

    // One growing buffer, since a list of tiny chunks would take a hundred times their size.
    let body: Buffer = Buffer.alloc(0);
    let size = 0;
    const append = (chunk: Buffer) => {
      const needed = size + chunk.length;
      if (needed > BODY_BYTES) return fail(tooLarge());
      if (needed > body.length) {
        const room = declared && size > UNBUDGETED_BYTES ? declared : Math.min(needed * 2, declared ?? BODY_BYTES);
        const grown = Buffer.allocUnsafe(room);
        body.copy(grown, 0, 0, size);
        body = grown;
      }
      size += chunk.copy(body, size);
      intake.progress(size);
    };
    const stop = () => {
      request.off("data", append).off("close", abort).off("end", finish);
      intake.stopReading();
      body = Buffer.alloc(0);
    };
    const finish = () => {
      resolve(body.subarray(0, size));
      stop();
    };
    const fail = (error: ServiceError) => {
      stop();
      intake.release();
      reject(error);
    };
    const abort = () => fail(cutShort());
    const drop = (reason: keyof typeof DROPPED) => {
      response.setHeader("connection", "close");
      fail(new ServiceError("UNAVAILABLE", DROPPED[reason]));
    };
    const intake = new Intake(
      project,
      { pause: () => request.pause(), resume: () => request.resume(), drop },
      declared,
    );
    intakes.set(response, intake);
    request.on("data", append).on("close", abort).on("end", finish);
  });
}

/** To be called once the reply is ready, and not once it is read, or a stalled reader would keep the budget. */
export function releaseBody(response: ServerResponse): void {
  intakes.get(response)?.release();
}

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
