/** Messages about a URL never quote its values: with one character left unescaped, any of them can be a password. */
export function refuseUrl(reason: string): never {
  throw new Error(`Cannot use the database URL: ${reason}`);
}

/**
 * A URL's parts and parameters, by libpq's names, with several hosts and ports joined by commas. `URL` cannot read
 * these: it takes one host, needs one after a user, and ends a password at `#` or `?`.
 */
export function splitUrl(url: string): { parts: Record<string, string>; query: [string, string][] } {
  const rest = /^postgres(?:ql)?:\/\/(.*)$/s.exec(url.trim())?.[1];
  if (rest === undefined) throw new Error("--database-url must start with postgres:// or postgresql://.");
  const [, credentials = "", hosts = "", path = "", query = ""] =
    /^(?:((?:(?!\?\w+=)[^/])*)@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(rest) ?? [];
  if (path.includes("@")) refuseUrl("it has an @ after a /. Write / in a password as %2F, and @ in a name as %40.");
  const [user = "", ...password] = credentials.split(":");
  const addresses = hosts.split(",").map(splitAddress);
  const parts = {
    user: decode(user),
    password: decode(password.join(":")),
    host: addresses.map(({ host }) => host).join(),
    port: addresses.map(({ port }) => port).join(),
    dbname: decode(path),
  };
  return { parts, query: query.split("&").filter(Boolean).map(splitParameter) };
}

function splitAddress(address: string): { host: string; port: string } {
  const match = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::([^:]*))?$/.exec(address);
  if (!match) refuseUrl("a host is not of the form name:port. Put an IPv6 address in [brackets].");
  return { host: decode(match[1] ?? match[2] ?? ""), port: decode(match[3] ?? "") };
}

function splitParameter(parameter: string): [string, string] {
  const [name = "", ...pieces] = parameter.split("=");
  if (pieces.length === 0) refuseUrl("a parameter has no =. Write & in a value as %26.");
  const value = pieces.join("=");
  // A + is itself to libpq and a space to Prisma. Beside a switch, only a space makes sense.
  return [decode(name), decode(name === "options" ? value.replace(/(?<=(?:^|\+|%20| )-c)\+|\+(?=-)/g, " ") : value)];
}

function decode(text: string): string {
  if (text.includes("%00")) refuseUrl("it holds %00, which PostgreSQL cannot take.");
  try {
    return decodeURIComponent(text);
  } catch {
    refuseUrl("it has a % that does not encode UTF-8 text. Write % itself as %25.");
  }
}
