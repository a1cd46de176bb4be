// Loaded into each node. SIGUSR2 puts its time of day 90 seconds ahead, and the next one puts it right.
const SKEW_MS = 90_000;
const RealDate = Date;
let offset = 0;
const now = () => RealDate.now() + offset;

process.on("SIGUSR2", () => {
  offset = SKEW_MS - offset;
});
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
  get: (target, key) => (key === "now" ? now : target[key]),
});
