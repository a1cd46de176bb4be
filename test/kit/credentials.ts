// Credentials are made up here at run time, so that no file of the repository holds one.
import { createHash } from "node:crypto";

const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS = "0123456789";
const HEX = `${DIGITS}abcdef`;
const BASE62 = UPPER + UPPER.toLowerCase() + DIGITS;
const BASE64 = `${BASE62}+/`;
const BASE64URL = `${BASE62}-_`;

/** One of each common kind. The same seed gives the same values. */
export function madeUpCredentials(seed = 1) {
  let calls = 0;
  const random = (outputLength: number, alphabet = BASE62) => {
    const bytes = createHash("shake256", { outputLength }).update(`${seed} ${calls++}`).digest();
    return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
  };
  const pem = (label: string, length: number) =>
    [`-----BEGIN ${label}-----`, ...(random(length, BASE64).match(/.{1,64}/g) ?? []), `-----END ${label}-----`].join(
      "\n",
    );
  return {
    skillwire: `sw_${random(43, BASE64URL)}`,
    aws: `AKIA${random(16, `${UPPER}234567`)}`,
    awsSecret: `aws_secret_access_key = ${random(40, BASE64)}`,
    github: `ghp_${random(36)}`,
    githubFineGrained: `github_pat_${random(22)}_${random(59)}`,
    gitlab: `glpat-${random(20, BASE64URL)}`,
    slack: `xoxb-${random(12, DIGITS)}-${random(13, DIGITS)}-${random(24)}`,
    slackWebhook: `https://hooks.slack.com/services/T${random(10, UPPER)}/B${random(10, UPPER)}/${random(24)}`,
    stripe: `sk_live_${random(24)}`,
    openai: `sk-proj-${random(74, BASE64URL)}T3BlbkFJ${random(74, BASE64URL)}`,
    openaiLegacy: `sk-${random(20)}T3BlbkFJ${random(20)}`,
    anthropic: `sk-ant-api03-${random(93, BASE64URL)}AA`,
    google: `AIzaSy${random(33, BASE64URL)}`,
    npm: `npm_${random(36)}`,
    pypi: `pypi-AgEIcHlwaS5vcmc${random(150, BASE64URL)}`,
    huggingFace: `hf_${random(34, UPPER + UPPER.toLowerCase())}`,
    sendgrid: `SG.${random(22, BASE64URL)}.${random(43, BASE64URL)}`,
    azure: `AccountName=shop;AccountKey=${random(86, BASE64)}==;`,
    twilio: `SK${random(32, HEX)}`,
    url: `postgres://app:${random(20)}@db.example.com:5432/shop`,
    rsa: pem("RSA PRIVATE KEY", 1588),
    ed25519: pem("PRIVATE KEY", 64),
    keyInJson: JSON.stringify({ private_key: pem("PRIVATE KEY", 1624) }),
  };
}

/** ASCII text spelt in Unicode's invisible tag characters. */
export function inTags(text: string) {
  return String.fromCodePoint(...[...Buffer.from(text)].map((code) => 0xe0000 + code));
}
