import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { checkServerIdentity, connect as connectTls, TLSSocket } from "node:tls";
import { noop } from "es-toolkit/function";
import { logger } from "../../telemetry/logger.js";
import type { TlsPolicy } from "./tls-policy.js";

/** A host that starts with a slash is the folder of a Unix socket. */
export interface Address {
  host: string;
  port: number;
}

/** The protocol's SSLRequest: its length, then the code 1234 5679. */
const ASK_FOR_TLS = Buffer.from("0000000804d2162f", "hex");

const warned = new Set<string>();

/**
 * Sends the startup message to one server, with or without TLS as the policy says. The socket comes back paused, with
 * the server's answer still to be read. `signal` destroys it, then or later.
 */
export async function dial(address: Address, tls: TlsPolicy, startup: Buffer, signal: AbortSignal): Promise<Socket> {
  const { host, port } = address;
  const local = host.startsWith("/");
  const attempts = local ? ["plain"] : tls.attempts;
  let refusal: Socket | undefined;
  for (const attempt of attempts) {
    signal.throwIfAborted();
    const secureContext = attempt === "tls" ? tls.context() : undefined;
    let socket = connect(local ? { path: `${host}/.s.PGSQL.${port}` } : { host, port, noDelay: true });
    signal.addEventListener("abort", () => socket.destroy());
    await once(socket.on("error", noop), "connect", { signal });

    if (secureContext && (tls.direct || (await offersTls(socket, signal)))) {
      socket = connectTls({
        socket,
        host,
        secureContext,
        servername: tls.sendsName && !isIP(host) ? host : undefined,
        ALPNProtocols: ["postgresql"],
        rejectUnauthorized: tls.verifies !== "nothing",
        checkServerIdentity: tls.verifies === "authority and name" ? checkServerIdentity : () => undefined,
      }).on("error", noop);
      await once(socket, "secureConnect", { signal }).catch((error: Error) => {
        throw new Error(`TLS failed: ${error.message}. Check sslrootcert, and that the certificate names this host.`);
      });
    } else if (secureContext) {
      if (!attempts.includes("plain")) throw new Error("the server does not offer TLS, which the URL requires.");
      socket.destroy();
      continue;
    }

    socket.write(startup);
    const answer = await firstBytes(socket, signal);
    socket.unshift(answer);
    // pg_hba.conf can refuse one kind of connection and take the other.
    const refused = answer.toString("latin1", 0, 1) === "E";
    if (!refused && !local) warnIfExposed(address, tls, socket instanceof TLSSocket);
    if (!refused) return socket;
    refusal ??= socket;
  }
  return refusal as Socket;
}

async function offersTls(socket: Socket, signal: AbortSignal): Promise<boolean> {
  socket.write(ASK_FOR_TLS);
  const answer = (await firstBytes(socket, signal)).toString("latin1");
  if (answer !== "S" && answer !== "N") throw new Error("the server did not answer as PostgreSQL does.");
  return answer === "S";
}

function firstBytes(socket: Socket, signal: AbortSignal): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    socket.once("data", (bytes: Buffer) => {
      socket.pause();
      resolve(bytes);
    });
    socket.once("error", reject);
    socket.once("close", () => reject(signal.reason ?? new Error("the server closed the connection.")));
    socket.resume();
  });
}

/** Said once for each server, and again if a later connection has less protection than the first. */
function warnIfExposed({ host, port }: Address, { verifies, expected }: TlsPolicy, encrypted: boolean): void {
  if (encrypted ? verifies === "authority and name" : !expected) return;
  const unchecked = verifies === "authority" ? "the name in the server's certificate" : "the server's certificate";
  const state = encrypted ? `encrypted but not verified: ${unchecked} is not checked` : "not encrypted";
  const key = `${host} ${port} ${state}`;
  if (warned.has(key)) return;
  warned.add(key);
  logger.warn(
    { host, port },
    `the connection to PostgreSQL is ${state}. Use sslmode=verify-full, with sslrootcert for a private authority`,
  );
}
