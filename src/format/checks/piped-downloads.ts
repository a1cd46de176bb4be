import type { Sighting } from "./introduced.js";

const DOWNLOADER = /\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|DownloadString)\b/gi;
const INTO_SHELL =
  /^[^|`;]*\|\s*(?:sudo(?: -\S+)* )?(?:\w+=\S+ )*(?:\/[a-z/]+\/)?(?:(?:ba|z|da|k)?sh|iex|Invoke-Expression|pwsh|python3? ?-?$)(?![\w.-])/im;
/** As in `bash <(curl …)`, `sh -c "$(curl …)"` and `iex (irm …)`. */
const INSIDE_SHELL =
  /\b(?:(?:(?:ba|z)?sh|source) (?:-\w+ )?["']?[<$]\(|eval "?\$\(|iex ?\(+(?:New-Object [\w.]+\)\.)?) ?$/i;
const REACH = 300;

export function* findPipedDownloads(text: string): Generator<Sighting> {
  let next = 0;
  for (const { index } of text.matchAll(DOWNLOADER)) {
    // Without this, a line that says only "curl" over and over would be read once for each.
    if (index < next) continue;
    const rest = text.slice(index, index + REACH);
    const command = rest.split(/[\r\n|`;]/, 1)[0] ?? "";
    next = index + command.length;
    const piped = INTO_SHELL.test(rest.replace(/\\\r?\n/g, " ").split("\n", 1)[0] ?? "");
    if (piped || INSIDE_SHELL.test(text.slice(Math.max(0, index - 48), index))) {
      yield { index, identity: command.trim(), what: "a download" };
    }
  }
}
