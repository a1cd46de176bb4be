import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createSecureContext, type SecureContext, type SecureContextOptions, type SecureVersion } from "node:tls";
import type { Parameters } from "./url-parameters.js";
import { refuseUrl } from "./url-syntax.js";

/** Where Debian, Red Hat, and Alpine or macOS keep the authorities that they trust. */
const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"];

export interface TlsPolicy {
  /** The kinds of connection to try, in order. */
  attempts: ("tls" | "plain")[];
  verifies: "nothing" | "authority" | "authority and name";
  /** Whether the URL speaks of TLS, so that a plain connection would be a surprise. */
  expected: boolean;
  direct: boolean;
  sendsName: boolean;
  requiresBinding: boolean;
  /** Reads the files afresh, so that a renewed certificate needs no restart. */
  context(): SecureContext;
}

/** What libpq's and Prisma's TLS parameters ask for. */
export function tlsPolicy(given: Parameters): TlsPolicy {
  const key = given.sslkey ?? inHome("postgresql.key");
  // To libpq, sslcert is the client's certificate and needs a key. To Prisma it is the server's authority.
  const prismaRoot = !key || given.sslidentity ? given.sslcert : undefined;
  const cert = prismaRoot || !key ? undefined : (given.sslcert ?? inHome("postgresql.crt"));
  const root = given.sslrootcert ?? prismaRoot ?? inHome("root.crt");

  let mode = given.sslmode ?? (root === "system" ? "verify-full" : "prefer");
  if (given.sslaccept === "strict" && mode !== "disable") mode = "verify-full";
  if (root === "system" && mode !== "verify-full") refuseUrl("sslrootcert=system needs sslmode=verify-full.");
  const acceptsAny = mode === "no-verify" || given.ssl === "no-verify" || given.sslaccept === "accept_invalid_certs";
  const mustVerify = mode.startsWith("verify-");
  if (acceptsAny && mustVerify) refuseUrl(`it asks both for sslmode=${mode} and to accept any certificate.`);

  const optional: Record<string, TlsPolicy["attempts"]> = {
    disable: ["plain"],
    allow: ["plain", "tls"],
    prefer: ["tls", "plain"],
  };
  const attempts = optional[mode] ?? ["tls"];
  const direct = given.sslnegotiation === "direct";
  if (direct && attempts.includes("plain")) refuseUrl("sslnegotiation=direct needs sslmode=require or stronger.");

  let verifies: TlsPolicy["verifies"] = root && !acceptsAny ? "authority" : "nothing";
  // Anyone can get a certificate from a public authority, so with those the name has to be checked.
  if (mode === "verify-full" || (mustVerify && !root)) verifies = "authority and name";

  const sendsCertificate = given.sslcertmode !== "disable";
  const files = (): SecureContextOptions => ({
    ca: read("sslrootcert", root === "system" ? systemBundle() : root),
    crl: read("sslcrl", given.sslcrl ?? inHome("root.crl"))
      ?.toString()
      .split(/(?=-----BEGIN X509 CRL)/),
    ...(sendsCertificate && {
      cert: read("sslcert", cert),
      key: read("sslkey", cert && key),
      pfx: read("sslidentity", given.sslidentity),
    }),
    passphrase: given.sslpassword,
    minVersion: given.ssl_min_protocol_version as SecureVersion | undefined,
    maxVersion: given.ssl_max_protocol_version as SecureVersion | undefined,
  });
  return {
    attempts,
    verifies,
    expected: mode !== "disable" && Boolean(given.sslmode ?? given.sslrootcert ?? given.sslcert ?? given.sslkey),
    direct,
    sendsName: given.sslsni !== "0",
    requiresBinding: given.channel_binding === "require",
    context: () => secureContext(files()),
  };
}

function secureContext(options: SecureContextOptions): SecureContext {
  try {
    return createSecureContext(options);
  } catch (error) {
    refuseUrl(`a TLS file cannot be used (${(error as Error).message}). Check its format, its key and sslpassword.`);
  }
}

function systemBundle(): string | undefined {
  return process.env.SSL_CERT_FILE || SYSTEM_BUNDLES.find((path) => existsSync(path));
}

function inHome(name: string): string | undefined {
  const { APPDATA, HOME } = process.env;
  const path = APPDATA ? join(APPDATA, "postgresql", name) : join(HOME ?? homedir(), ".postgresql", name);
  return existsSync(path) ? path : undefined;
}

function read(parameter: string, path: string | undefined): Buffer | undefined {
  try {
    return path ? readFileSync(path) : undefined;
  } catch (error) {
    refuseUrl(`the file for ${parameter} cannot be read (${(error as NodeJS.ErrnoException).code}). Check its path.`);
  }
}
