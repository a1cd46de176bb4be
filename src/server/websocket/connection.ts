import { once } from "node:events";
import type { Socket } from "node:net";
import { CloseCode, type SubscribePayload } from "graphql-ws";
import PQueue from "p-queue";
import type { WebSocket } from "ws";
import { isStillValid, tokenRefused } from "../../access/authenticate.js";
import type { Caller } from "../../access/caller.js";
import { watchSession } from "../../access/sessions.js";
import { ServiceError } from "../../errors/service-error.js";
import { countRequest } from "../../telemetry/metrics.js";
import type { Release } from "../../util/fair-share.js";
import { afterPatience } from "../admission/patience.js";
import { connectionQuota } from "../admission/quotas.js";
import { strangerLimits } from "../admission/strangers.js";
import { drained } from "../backpressure.js";
import { publicError } from "../graphql/errors.js";
import { type Operation, prepareOperation } from "../graphql/operation.js";
import { executeOperation } from "../graphql/reply.js";
import { Subscription } from "../graphql/subscription.js";
import type { Service } from "../service.js";
import { Delivery } from "./delivery.js";
import { nextPrefix, sendNext } from "./framing.js";
import { MessageMeter } from "./message-meter.js";

/** Close codes after which graphql-ws clients connect again. */
export const SERVICE_RESTART = 1012;
const TRY_AGAIN_LATER = 1013;

export const MESSAGE_TOO_BIG = 1009;
/** HTTP's 429, after which graphql-ws clients do not connect again. */
const TOO_MANY = 4429;

/** How long a socket that is turned away gets to learn why. */
const FAREWELL_MS = 2000;
const SUBSCRIPTIONS = 1000;
const OPERATIONS_AT_ONCE = 8;

/** One client's socket: who it is, and the operations that it has running. */
export class Connection {
  #caller: Caller | undefined;
  #stopWatching: (() => void) | undefined;
  #release: Release | undefined;
  /** Set when the token is good, but has no room for another connection. */
  #refusal: ServiceError | undefined;
  #strangerBytes = 0;
  #subscriptions = 0;
  readonly #stopAwaitingInit = afterPatience(strangerLimits.waitMs, () =>
    this.close(CloseCode.ConnectionInitialisationTimeout, "Connection initialisation timeout"),
  );
  /** Present once the client has signed in. */
  meter: MessageMeter | undefined;
  /** Settles when the operation that was sent last has run, or has subscribed. */
  lastStart: Promise<unknown> | undefined;
  /** Queries and mutations. Made on first use, since most sockets only subscribe. */
  #operations: PQueue | undefined;
  /** Keep-alive pings sent since the client was last heard from. */
  unansweredPings = 0;

  constructor(
    private readonly service: Service,
    readonly socket: WebSocket,
    readonly wire: Socket,
    private readonly authorizationHeader: string | undefined,
    private readonly forwardedFor: string | undefined,
  ) {}

  /** False has graphql-ws close the socket with 4403. */
  async admit(parameters: Readonly<Record<string, unknown>> | undefined): Promise<boolean> {
    this.#stopAwaitingInit();
    try {
      const authorization = parameters?.authorization ?? parameters?.Authorization ?? this.authorizationHeader;
      const headers = { authorization, "x-forwarded-for": this.forwardedFor };
      this.#caller = await this.service.admit("websocket", { socket: this.wire, headers });
    } catch (error) {
      const { extensions, message } = publicError(error);
      // A close frame holds 123 bytes of reason.
      const reason = Buffer.byteLength(message) <= 123 ? message : "The service is unavailable";
      if (extensions?.code !== "UNAUTHENTICATED") this.socket.close(TRY_AGAIN_LATER, reason);
      return false;
    }
    if (this.socket.readyState !== this.socket.OPEN) return false;
    try {
      this.#release = connectionQuota.take(this.#caller);
    } catch (error) {
      // Clients take most closings as a reason to come back, so the first operation is failed with the reason.
      const refusal = error as ServiceError;
      this.#refusal = refusal;
      setTimeout(() => this.close(TOO_MANY, refusal.message), FAREWELL_MS).unref();
      return true;
    }
    this.meter = new MessageMeter(this.socket, this.#caller.project);
    this.#stopWatching = watchSession({
      caller: this.#caller,
      end: (reason) =>
        reason === "revoked"
          ? this.socket.close(CloseCode.Forbidden, "The token was revoked or has expired")
          : this.socket.close(SERVICE_RESTART, "Restarting"),
    });
    return true;
  }

  /** Is told of each chunk from the wire, after ws has parsed it. */
  read(bytes: number): void {
    if (this.meter) {
      this.meter.read(bytes);
      return;
    }
    this.#strangerBytes += bytes;
    if (this.#strangerBytes <= strangerLimits.socketBytes) return;
    this.close(MESSAGE_TOO_BIG, "Too much was sent before signing in");
    this.socket.pause();
  }

  /** Whether a message may be parsed. ws hands over those in a chunk before the chunk is counted. */
  takes(message: Buffer): boolean {
    if (this.socket.readyState !== this.socket.OPEN) return false;
    return this.meter !== undefined || message.length <= strangerLimits.socketBytes;
  }

  /** ws would give a stranger half a minute to answer. */
  close(code: number | undefined, reason: string | undefined): void {
    this.socket.close(code, reason);
    if (!this.meter) setTimeout(() => this.socket.terminate(), FAREWELL_MS).unref();
  }

  closed(): void {
    this.#stopAwaitingInit();
    this.#release?.();
    this.meter?.close();
    this.#stopWatching?.();
  }

  async start(
    id: string,
    { query, operationName, variables }: SubscribePayload,
  ): Promise<{ operation: Operation; delivery: Delivery }> {
    countRequest("websocket");
    if (this.#refusal) throw this.#refusal;
    // Left unanswered, an operation is sent again once the client has reconnected. An error would end it.
    if (this.service.stopping) await once(this.socket, "close");
    const caller = this.#caller;
    await caller?.project.current();
    if (!caller || !isStillValid(caller)) throw tokenRefused();
    const operation = prepareOperation(query, operationName);
    const prefix = nextPrefix(id);
    const send = (json: Buffer) => sendNext(this.socket, this.wire, prefix, json);

    if (operation.kind !== "subscription") {
      const { json } = await this.#inTurn(caller, () =>
        executeOperation(this.service, caller, operation, variables ?? {}),
      );
      return { operation, delivery: new Delivery(async () => this.#withNextMessage(() => send(json))) };
    }

    try {
      if (++this.#subscriptions > SUBSCRIPTIONS) {
        throw new ServiceError(
          "LIMIT_EXCEEDED",
          `A connection may hold ${SUBSCRIPTIONS.toLocaleString("en")} subscriptions at most. Open another.`,
        );
      }
      const subscription = await Subscription.open(this.service.store, caller, operation, variables ?? {}, query);
      const stop = () => {
        this.#subscriptions -= 1;
        subscription.end();
      };
      return {
        operation,
        delivery: new Delivery(() => subscription.pipeTo({ send, drained: () => drained(this.wire) }), stop),
      };
    } catch (error) {
      this.#subscriptions -= 1;
      throw error;
    }
  }

  /** Something to wait for before reading more: the client is not reading its replies, or has operations waiting. */
  backlog(): Promise<void> | undefined {
    return this.#operations?.size ? this.#operations.onEmpty() : drained(this.wire);
  }

  /** One read can bring hundreds of operations, so each waits until there is room for its reply. */
  #inTurn<T>(caller: Caller, run: () => T | Promise<T>): Promise<T> {
    this.#operations ??= new PQueue({ concurrency: OPERATIONS_AT_ONCE });
    return this.#operations.add(async () => {
      for (let wait = drained(this.wire); wait; wait = drained(this.wire)) await wait;
      if (!isStillValid(caller)) throw tokenRefused();
      return run();
    });
  }

  /** A reply and the "complete" that follows it leave in one system call. */
  #withNextMessage(send: () => void): void {
    this.wire.cork();
    send();
    process.nextTick(() => this.wire.uncork());
  }
}
