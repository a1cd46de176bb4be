import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Stands between a node and its database on loopback, to play the network's part. */
export class TcpProxy {
  /** The database's URL, by way of this proxy. */
  url;
  #port;
  #links = new Set();
  #partitioned = false;
  #trap;
  #server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => this.#link(socket));

  static async to(url) {
    const proxy = new TcpProxy();
    proxy.pointAt(url);
    await once(proxy.#server.listen(0, "127.0.0.1"), "listening");
    proxy.url = Object.assign(new URL(url), { port: proxy.#server.address().port }).href;
    return proxy;
  }

  /** Only new connections go there, as after a change in DNS. */
  pointAt(url) {
    this.#port = new URL(url).port || 5432;
  }

  /** Closes every open connection. */
  cut() {
    for (const { sockets } of this.#links) for (const socket of sockets) socket.destroy();
    this.#links.clear();
  }

  /** Nothing passes on the open connections ever again, not even that one end has closed. New ones work. */
  silence(isChosen = (_firstPacket) => true) {
    for (const link of this.#links) link.silent ||= isChosen(link.firstPacket ?? "");
  }

  /** Silences new connections too, until `heal`. */
  partition() {
    this.#partitioned = true;
    this.silence();
  }

  heal() {
    this.#partitioned = false;
  }

  /** Runs `fault` once a connection has sent these texts in turn. The last reaches the server, and is not answered. */
  after(texts, fault) {
    return new Promise((resolve) => {
      this.#trap = { texts, progress: new Map(), spring: () => resolve(fault()) };
    });
  }

  async close() {
    this.cut();
    await once(this.#server.close(), "close");
  }

  #link(node) {
    const database = connect({ host: "127.0.0.1", port: this.#port, noDelay: true });
    const link = { sockets: [node, database], silent: this.#partitioned };
    this.#links.add(link);
    for (const [from, to] of [link.sockets, [database, node]]) {
      from.on("data", (bytes) => link.silent || to.write(bytes));
      from.on("end", () => link.silent || to.end());
      from.on("error", () => link.silent || to.destroy());
    }
    node.on("close", () => {
      if (link.silent) return;
      database.destroy();
      this.#links.delete(link);
    });
    node.on("data", (bytes) => {
      link.firstPacket ??= bytes.toString("latin1");
      if (this.#trap && !link.silent) this.#advanceTrap(link, bytes);
    });
  }

  #advanceTrap(link, bytes) {
    const { texts, progress, spring } = this.#trap;
    const seen = progress.get(link) ?? 0;
    if (!bytes.includes(texts[seen])) return;
    progress.set(link, seen + 1);
    if (seen + 1 < texts.length) return;
    this.#trap = undefined;
    spring();
  }
}
