import type { ApiOptions } from "./connect.js";
import { plain, print, printJson, warn } from "./output.js";

/** Says what a command did: a sentence for a person, or the facts for a script. */
export function report({ json }: ApiOptions, facts: object, sentence: string): void {
  if (json) printJson(facts);
  else print(plain(sentence));
}

/** The secret is alone on stdout, so that `$(skillwire token create …)` captures it. */
export function reportSecret(
  { json }: ApiOptions,
  { secret, token }: { secret: string | null; token: object | null },
  sentence: string,
): void {
  if (json) printJson({ ...token, secret });
  else {
    warn(`${sentence} Its secret is shown only this once.`);
    print(plain(secret ?? ""));
  }
}
