import type { IncomingMessage, ServerResponse } from "node:http";
import { once } from "es-toolkit/function";
import { collectDefaultMetrics, register } from "prom-client";
import { paced } from "../../util/paced.js";
import type { Service } from "../service.js";
import { sendError, sendText } from "./respond.js";

// The endpoints that a load balancer and a monitor use.

/** Anyone may ask, so those who ask at nearly the same time share one visit to the database. */
const READINESS_GAP_MS = 50;

export function readinessEndpoint(service: Service): (response: ServerResponse) => Promise<void> {
  const isReady = paced(READINESS_GAP_MS, () => service.isReady());
  return async (response) => {
    if (await isReady()) sendText(response, 200, "ready");
    else sendText(response, 503, "not ready");
  };
}

/** These sample the event loop all the time, so they start only once something is watching. */
const collectProcessMetrics = once(collectDefaultMetrics);

export async function serveMetrics(
  service: Service,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    await service.admitOperator(request);
    collectProcessMetrics();
    sendText(response, 200, await register.metrics(), { "content-type": register.contentType });
  } catch (error) {
    sendError(response, error);
  }
}
