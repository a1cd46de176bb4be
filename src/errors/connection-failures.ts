/** Why a connection failed, in words, and what to do about it. */
export interface ConnectionFailure {
  reason: string;
  advice: string;
  /** Whether it is certain that the other side received nothing. */
  neverSent: boolean;
}

const CLOSED = "the other side closed the connection";
const CHECK_NETWORK = "Check the address and the network.";
const TRUST_ADVICE = "If you trust its issuer, name the issuer's certificate file in NODE_EXTRA_CA_CERTS.";

/** By the codes that Node, its fetch and OpenSSL give. The first match counts. */
const FAILURES: [code: RegExp, reason: string, advice: string, neverSent?: true][] = [
  [/^ECONNREFUSED$/, "nothing is listening there", "Is the server running?", true],
  [/^ENOTFOUND$/, "no host has that name", "Check its spelling.", true],
  [/^EAI_(AGAIN|FAIL)$/, "the host's name could not be looked up", CHECK_NETWORK, true],
  [/^UND_ERR_CONNECT_TIMEOUT$/, "it did not answer in time", CHECK_NETWORK, true],
  [/^(ETIMEDOUT|UND_ERR_(HEADERS|BODY)_TIMEOUT)$/, "it did not answer in time", CHECK_NETWORK],
  [/^E(HOST|NET)(UNREACH|DOWN)$/, "there is no route to it", CHECK_NETWORK],
  [/^(ECONNRESET|ECONNABORTED|UND_ERR_SOCKET)$/, CLOSED, "Try again."],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/, "its certificate is out of date", "Renew it, or check this machine's clock."],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, "its certificate is for another host", "Use the name that is on the certificate."],
  [/(^|_)CERT(_|$)|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$/, "its certificate is not trusted", TRUST_ADVICE],
  [/^(ERR_SSL_|EPROTO$)/, "no secure connection could be agreed", "Check that it serves TLS on that port."],
  [/^HPE_/, "it does not answer in HTTP", "Check the address and the port."],
];

/** Undefined if the error is of some other kind. */
export function connectionFailure(error: unknown): ConnectionFailure | undefined {
  const { code } = Object(error) as { code?: unknown };
  const [, reason, advice, neverSent = false] = FAILURES.find(([pattern]) => pattern.test(String(code))) ?? [];
  return reason && advice ? { reason, advice, neverSent } : undefined;
}

/** For whatever `fetch`, or reading its reply, has thrown. */
export function fetchFailure(error: unknown): ConnectionFailure {
  const cause = (Object(error) as Error).cause ?? error;
  const { syscall, code, message } = Object(cause) as { syscall?: string; code?: unknown; message?: string };
  let reason = message || "no reason was given";
  // The message of a system error is little more than its code.
  if (syscall) reason = code === "EPIPE" ? CLOSED : "this machine could not make or keep the connection";
  return connectionFailure(cause) ?? { reason, advice: CHECK_NETWORK, neverSent: false };
}
