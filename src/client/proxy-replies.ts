import { SkillwireError } from "./skillwire-error.js";

export const CODE_BY_STATUS: Record<number, string> = {
  401: "UNAUTHENTICATED",
  // The request was not read, so even one that is not repeatable can be sent again.
  408: "UNREACHABLE",
  413: "LIMIT_EXCEEDED",
  429: "RATE_LIMITED",
  502: "UNAVAILABLE",
  503: "UNAVAILABLE",
  504: "UNAVAILABLE",
};

/** How the server's refusal of a request with no token begins. */
const ASKS_FOR_TOKEN = "Send a token, as";
const OPEN_UP = "Skillwire checks its own tokens, so let its requests through.";

type Reply = Pick<Response, "status" | "headers" | "type">;

/** For a reply that Skillwire did not write, which is usually a proxy's. */
export function foreignReply(url: URL, reply: Reply): SkillwireError {
  const { status } = reply;
  const message = `${url.origin}${url.pathname} ${explain(url, reply)}`;
  return new SkillwireError(CODE_BY_STATUS[status] ?? "BAD_REPLY", message, { proxyStatus: status });
}

/** Every request is sent with a token, so a server that asks for one was not passed it. */
export function droppedToken({ origin }: URL, status: number, text: string): SkillwireError | undefined {
  if (status !== 401 || !text.includes(ASKS_FOR_TOKEN)) return undefined;
  return new SkillwireError(
    "UNAUTHENTICATED",
    `The token was sent to ${origin} but did not reach Skillwire. Have the proxy pass the Authorization header on unchanged.`,
  );
}

export function noWebSocket({ origin }: URL): SkillwireError {
  return new SkillwireError(
    "NO_WEBSOCKET",
    `${origin} answers requests but not WebSockets, so changes cannot be pushed. Have its proxy pass them on. In nginx: ` +
      'proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection "upgrade";',
  );
}

function explain(url: URL, { status, headers, type }: Reply): string {
  const location = headers.get("location");
  // A browser hides a redirect's status and target.
  if (type === "opaqueredirect") return `redirects elsewhere, perhaps to a proxy's sign-in page. ${OPEN_UP}`;
  if (location && status >= 300 && status < 400 && URL.canParse(location, url.href)) {
    return explainRedirect(url, new URL(location, url));
  }
  const answered = `answered with HTTP ${status}`;
  if (status === 408) return `${answered}: the request did not arrive in time.`;
  if (status === 413)
    return `${answered}: the request is larger than its proxy allows. In nginx, raise client_max_body_size.`;
  if (status === 429) return `${answered}: its proxy limits how often it may be called.`;
  if (status === 502 || status === 503)
    return `${answered}: its proxy cannot reach Skillwire. Check that it is running.`;
  if (status === 504) return `${answered}: its proxy gave up waiting for Skillwire. In nginx, see proxy_read_timeout.`;
  if (status === 401 || status === 403)
    return `${answered}: a proxy refuses it, or wants a sign-in of its own. ${OPEN_UP}`;
  const isPage = status === 200 && headers.get("content-type")?.startsWith("text/html");
  const what = isPage ? "answered with a web page, perhaps a proxy's sign-in page" : `${answered} and no result`;
  return `${what}. Check that Skillwire is running at that URL, and that any proxy passes it on.`;
}

/** A redirect is never followed, since the token would go with it. The target's query may hold a secret. */
function explainRedirect(from: URL, to: URL): string {
  if (to.pathname !== from.pathname)
    return `redirects to ${to.origin}${to.pathname}, perhaps a proxy's sign-in page. ${OPEN_UP}`;
  return `is redirected by its proxy. Use ${to.origin}${to.pathname.replace(/\/[^/]*$/, "")} as the server's URL.`;
}
