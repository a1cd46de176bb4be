import type { IncomingHttpHeaders, Server } from "node:http";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { noop } from "es-toolkit/function";
import type { ExecutionArgs } from "graphql";
import { CloseCode, handleProtocols, makeServer } from "graphql-ws";
import { type WebSocket, WebSocketServer } from "ws";
import { schema } from "../../schema/schema.js";
import { logger } from "../../telemetry/logger.js";
import { MESSAGE_BYTES } from "../admission/intake.js";
import { forwardedFor } from "../admission/refused-tokens.js";
import { publicError, publicErrors, toGraphQLError } from "../graphql/errors.js";
import { checkJsonShape } from "../http/json-shape.js";
import { pathOf } from "../http/routes.js";
import type { Service } from "../service.js";
import { Connection, MESSAGE_TOO_BIG, SERVICE_RESTART } from "./connection.js";
import type { Delivery } from "./delivery.js";

/** An operation that waits for a client to read must not keep its part of the budget for good. */
const LONGEST_RESERVATION_MS = 10_000;
const PING_MS = 20_000;
const PINGS_BEFORE_DROPPING = 3;

const deliveryOf = ({ rootValue }: ExecutionArgs) => rootValue as Delivery;

const protocol = makeServer<Record<string, unknown>, Connection>({
  // Each connection keeps this deadline itself.
  connectionInitWaitTimeout: 0,
  onConnect: ({ extra, connectionParams }) => extra.admit(connectionParams),
  // A throw here would close the socket, and end every other operation on it.
  async onSubscribe({ extra }, id, payload) {
    try {
      const starting = extra.start(id, payload);
      extra.lastStart = starting.then(noop, noop);
      const { operation, delivery } = await starting;
      return {
        schema,
        document: operation.document,
        operationName: operation.name,
        rootValue: delivery,
        contextValue: null,
      };
    } catch (error) {
      return publicErrors(error).map(toGraphQLError);
    }
  },
  execute: deliveryOf,
  subscribe: deliveryOf,
});

/** Serves graphql-transport-ws at /graphql. Returns the function that tells every client to reconnect. */
export function serveWebSockets(server: Server, service: Service): () => void {
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MESSAGE_BYTES,
    handleProtocols,
  });
  const connections = new Set<Connection>();

  const accept = (socket: WebSocket, wire: Socket, headers: IncomingHttpHeaders) => {
    const connection = new Connection(service, socket, wire, headers.authorization, forwardedFor(headers));
    const closed = speakProtocol(connection);
    connections.add(connection);
    socket.on("close", (code) => {
      connections.delete(connection);
      connection.closed();
      void closed(code, "");
    });
  };
  server.on("upgrade", (request, wire, head) => {
    if (pathOf(request) !== "/graphql") wire.destroy();
    else sockets.handleUpgrade(request, wire, head, (socket) => accept(socket, request.socket, request.headers));
  });

  const pinging = setInterval(() => connections.forEach(ping), PING_MS).unref();
  return () => {
    clearInterval(pinging);
    for (const { socket } of connections) socket.close(SERVICE_RESTART, "Restarting");
  };
}

function speakProtocol(connection: Connection) {
  const { socket } = connection;
  // ws reports a bad or oversized frame here, having already closed the socket with the right code.
  socket.on("error", () => connection.close(undefined, undefined));
  socket.on("ping", (data) => connection.meter?.controlFrame(data.length));
  socket.on("pong", (data) => {
    connection.unansweredPings = 0;
    connection.meter?.controlFrame(data.length);
  });
  connection.wire.on("data", (chunk) => connection.read(chunk.length));
  return protocol.opened(
    {
      protocol: socket.protocol,
      send: (message) => socket.send(message),
      close: (code, reason) => connection.close(code, reason),
      onMessage: (handle) => socket.on("message", (message: Buffer) => receive(connection, message, handle)),
    },
    connection,
  );
}

function receive(connection: Connection, message: Buffer, handle: (text: string) => Promise<void>): void {
  const intake = connection.meter?.message(message.length);
  if (connection.takes(message) && hasSafeShape(connection, message)) {
    const { socket } = connection;
    const backlog = socket.isPaused ? undefined : connection.backlog();
    if (backlog) {
      socket.pause();
      void backlog.then(() => socket.resume());
    }
    handle(message.toString()).catch((err) => {
      logger.warn({ err }, "closed a WebSocket that broke the protocol");
      connection.close(CloseCode.BadRequest, "Invalid message received");
    });
  }
  if (!intake) return;
  const waited = sleep(LONGEST_RESERVATION_MS, undefined, { ref: false });
  void Promise.race([connection.lastStart, waited]).then(() => intake.release());
}

/** Unparsed, a message has no id to answer, so the whole socket is closed. */
function hasSafeShape(connection: Connection, message: Buffer): boolean {
  try {
    checkJsonShape(message);
    return true;
  } catch (error) {
    connection.close(MESSAGE_TOO_BIG, publicError(error).message);
    return false;
  }
}

/** A socket with a backlog cannot answer, and is left to TCP: it may only be slow. */
function ping(connection: Connection): void {
  if (connection.wire.writableNeedDrain || connection.socket.isPaused) return;
  if (connection.unansweredPings++ < PINGS_BEFORE_DROPPING) connection.socket.ping();
  else connection.socket.terminate();
}
