// Tells the keys and passwords that documents print from real ones. Each test is one that a random key almost never meets.

const LONG_WORD = /example|sample|placeholder|redacted|changeme|replace|secret|dummy|insert|deadbeef|notreal/i;
/** Random text spells a short word now and then, but seldom in one case. */
const SHORT_WORD = /[Yy]our|YOUR|[Ff]ake|FAKE|[Tt]est|TEST|[Hh]ere|HERE|[Tt]oken|TOKEN|xxxx|XXXX/;
const REPEATED = /(.)\1{6}|(.{2,8})\2{3}/;

/** Pieces of the random-looking values in providers' own documentation, and of their emulators' fixed keys. */
const PUBLISHED = [
  "16C7e42F292c", // GitHub
  "1B4a2e778383",
  "4eC39HqLyjWD", // Stripe
  "DaGmWKa4JsXZ", // Google Cloud
  "Eby8vdM02xNO", // Azurite
  "C2y6yDjf5/R+", // The Cosmos DB emulator
  "MfKQ9r8GKYqr", // Svix
  "N7UND0UgjKTV", // Supabase's local stack
  "dqTcvCH1vGWJ", // Telegram
];

const PASSWORD_WORD = /pass|pwd|pswd|secret|secure|strong|admin|user|root|guest|token|key|test|demo|change|mypw/;
const LOOKALIKES: Record<string, string> = { 0: "o", 3: "e", 4: "a", 5: "s", "@": "a", $: "s" };
const TEMPLATE = /[{}<>[\]]|\$\(|^\$\w+$(?<=^\$(?:[A-Z\d_]+|[a-z_]+))|^%\w+%$|%\(|\*\*|\.\.\.|[^ -~]/;
const EXAMPLE_HOST = /^[^.]*$|^(?:127|0)\.|example|localhost|(?:^|[.-])(?:your|my|host|proxy)|\.(?:test|invalid)$/i;

/** Whether the random part of a key was made up by a writer. */
export function isExampleKey(random: string): boolean {
  return (
    isMadeUp(random) ||
    new Set(random).size < 8 ||
    (/[-_]/.test(random) && random.split(/[-_]/).every((part) => /^(?:[A-Z]?[a-z]*|[A-Z]*)\d*$/.test(part))) ||
    PUBLISHED.some((piece) => random.includes(piece))
  );
}

/** A generated password counts wherever it leads. One that a person chose counts only on a host that could be real. */
export function isRealPassword(typed: string, host: string): boolean {
  const password = typed.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (password.length < 8 || TEMPLATE.test(typed) || /^[<[{].*[>\]}]$/.test(password)) return false;
  if (isMadeUp(password) || /abc123|abcd|1234/i.test(password)) return false;
  const changesOfKind = password.match(/[A-Z]?[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]+/g)?.length ?? 0;
  const spelt = password.toLowerCase().replace(/[0345@$]/g, (sign) => LOOKALIKES[sign] ?? sign);
  if (/passw|secret|secure/.test(spelt)) return false;
  const generated = password.length >= 12 && changesOfKind >= 5 && !/^[A-Z_]+$|^[a-z_-]+$/.test(password);
  if (generated && !(changesOfKind < 7 && PASSWORD_WORD.test(spelt))) return true;
  if (EXAMPLE_HOST.test(host) || PASSWORD_WORD.test(spelt)) return false;
  return /\d/.test(password) && /[a-z]/i.test(password);
}

function isMadeUp(text: string): boolean {
  return (
    LONG_WORD.test(text) ||
    SHORT_WORD.test(text) ||
    REPEATED.test(text) ||
    // Letters and digits are followed apart, to see the counting in "a1B2c3D4e5F6".
    countsUp(text.replace(/[^a-z]/gi, "").toLowerCase(), 6) ||
    countsUp(text.replace(/\D/g, ""), 7)
  );
}

function countsUp(text: string, length: number): boolean {
  let run = 1;
  for (let at = 1; at < text.length && run < length; at++) {
    run = text.charCodeAt(at) === text.charCodeAt(at - 1) + 1 ? run + 1 : 1;
  }
  return run === length;
}
