// Browsers load this file too, so it imports nothing.

const URL_FORM = /^[a-z][a-z\d+.-]*:\/\/(?:.*@)?(\[[^\]]*\]|[^/:?#]*)(?::\d*)?([^?#]*)/i;
/** As in git@example.com:team/skills.git. With no user and a path from the root, it is how a folder is named. */
const SCP_FORM = /^(?:[^/]*@([^/:]+):|([^/:\s]+\.[^/:\s]+):(?!\/))(.*)/;

/** Hosts whose ssh and https addresses differ in more than their start. */
const ALIASES: [RegExp, string][] = [
  [/^(?:ssh|altssh|www)\./, ""],
  [/^dev\.azure\.com\/v3\//, "dev.azure.com/"],
  [/\/_git\//, "/"],
  [/^([^/]+)\/scm\/(?=[^/]+\/[^/]+$)/, "$1/"],
];

/**
 * The one name of an origin. A repository's addresses, over ssh or https and with any credentials, all become such as
 * "example.com/team/skills". Any other name stays as it is.
 */
export function originName(given: string): string {
  const text = given.trim();
  const url = URL_FORM.exec(text);
  const scp = url ? null : SCP_FORM.exec(text);
  if (!url && !scp) return text;
  const segments = `${url?.[1] ?? scp?.[1] ?? scp?.[2]}/${url?.[2] ?? scp?.[3]}`.split("/").filter(Boolean);
  const address = segments
    .join("/")
    .toLowerCase()
    .replace(/\/?\.git$/, "");
  return ALIASES.reduce((name, [form, plain]) => name.replace(form, plain), address);
}
