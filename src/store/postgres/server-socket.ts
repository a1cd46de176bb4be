import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";

type Done = (error?: Error | null) => void;
export type Opener = (startup: Buffer, signal: AbortSignal) => Promise<Socket>;

/** The codes of the server's messages in a whole SCRAM exchange: offer, challenge, proof and acceptance. */
const SCRAM_STEPS = [10, 11, 12, 0];

/**
 * What node-postgres takes for its socket. It knows one host and one way to connect, so the choice among several is
 * made behind this, once it has written its startup message.
 */
export class ServerSocket extends Duplex {
  readonly #closed = new AbortController();
  readonly #awaitedSteps: number[];
  #unchecked = Buffer.alloc(0);
  #socket: Socket | undefined;
  #keepAliveMs: number | undefined;

  constructor(
    private readonly open: Opener,
    requiresBinding: boolean,
  ) {
    super({ allowHalfOpen: false });
    this.#awaitedSteps = requiresBinding ? [...SCRAM_STEPS] : [];
  }

  get bytesRead(): number {
    return this.#socket?.bytesRead ?? 0;
  }

  get bytesWritten(): number {
    return this.#socket?.bytesWritten ?? 0;
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  /** Every socket is opened without delay already. */
  setNoDelay(): void {}

  setKeepAlive(_enable: true, milliseconds: number): void {
    this.#keepAliveMs = milliseconds;
  }

  ref(): void {
    this.#socket?.ref();
  }

  unref(): void {
    this.#socket?.unref();
  }

  getPeerCertificate(): unknown {
    return (this.#socket as TLSSocket).getPeerCertificate();
  }

  override _read(): void {
    this.#socket?.resume();
  }

  override _writev(chunks: { chunk: Buffer }[], done: Done): void {
    const socket = this.#socket;
    if (!socket) {
      this.#start(Buffer.concat(chunks.map(({ chunk }) => chunk))).then(() => done(), done);
      return;
    }
    socket.cork();
    for (const [index, { chunk }] of chunks.entries())
      socket.write(chunk, index === chunks.length - 1 ? done : undefined);
    socket.uncork();
  }

  override _final(done: Done): void {
    this.#socket?.end();
    done();
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#closed.abort();
    done(error);
  }

  async #start(startup: Buffer): Promise<void> {
    const socket = await this.open(startup, this.#closed.signal);
    if (socket.destroyed) throw new Error("the server closed the connection.");
    this.#socket = socket;
    if (this.#keepAliveMs !== undefined) socket.setKeepAlive(true, this.#keepAliveMs);
    socket.on("error", (error) => this.destroy(error));
    socket.on("close", () => this.destroy());
    socket.on("data", (bytes: Buffer) => {
      if (!this.#keepsToBinding(bytes))
        this.destroy(new Error("channel_binding=require needs TLS and a SCRAM password, and the server skipped one."));
      else if (!this.push(bytes)) socket.pause();
    });
    socket.resume();
  }

  /** node-postgres binds the channel if it can, but would also give its password to a server that offers less. */
  #keepsToBinding(bytes: Buffer): boolean {
    if (this.#awaitedSteps.length === 0) return true;
    if (!(this.#socket instanceof TLSSocket)) return false;
    this.#unchecked = Buffer.concat([this.#unchecked, bytes]);
    while (this.#awaitedSteps.length > 0 && this.#unchecked.length >= 5) {
      const end = 1 + this.#unchecked.readUInt32BE(1);
      if (this.#unchecked.length < end) break;
      const message = this.#unchecked.subarray(0, end);
      this.#unchecked = this.#unchecked.subarray(end);
      const kind = message.toString("latin1", 0, 1);
      if (kind === "E") continue;
      const step = this.#awaitedSteps.shift();
      if (kind !== "R" || end < 9 || message.readUInt32BE(5) !== step) return false;
      const mechanisms = message.toString("latin1", 9).split("\0");
      if (step === SCRAM_STEPS[0] && !mechanisms.slice(0, mechanisms.indexOf("")).includes("SCRAM-SHA-256-PLUS"))
        return false;
    }
    return true;
  }
}
