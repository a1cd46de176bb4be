const HISTORIES = new Set([".git", ".hg", ".svn", ".bzr", ".jj"]);
/** Only names that no author would choose. `venv`, `build` and `.vscode` may be a skill's own. */
const CLUTTER = new Set([
  ...HISTORIES,
  ...["node_modules", ".venv", ".direnv", ".tox", ".nox"],
  ...["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".ipynb_checkpoints", ".eslintcache"],
  ...["__macosx", ".ds_store", "icon\r", ".appledouble", ".spotlight-v100", ".trashes", ".fseventsd"],
  ...["thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin"],
]);
/** What macOS, Emacs, Vim, office programs and WSL put beside a file. */
const COMPANIONS = /^\._|^\.#|^\..+\.sw[op]$|^\.~lock\..+#$|^~\$.+\.(?:doc|xls|ppt)[xm]?$|:zone\.identifier$/;
const SECRETS = /^\.env(?:$|\.(?!example$))/;
const OWN_STATE = /^\.skillwire(?:$|-)/;

export const OWN_DATA = "it is this service's own data";
export const VIRTUAL_ENVIRONMENT = "it is a Python virtual environment";

/** Why a file or folder of this name is never imported, or undefined if it is. */
export function whyLeftOut(name: string): string | undefined {
  const folded = name.toLowerCase();
  if (CLUTTER.has(folded) || COMPANIONS.test(folded)) return "it is a tool's own bookkeeping";
  if (SECRETS.test(folded)) return "it may hold secrets";
  return OWN_STATE.test(folded) ? OWN_DATA : undefined;
}

/** Whether no link may lead into it. A package in `node_modules` can hold a skill, but these hold credentials. */
export function isPrivate(name: string): boolean {
  const folded = name.toLowerCase();
  return HISTORIES.has(folded) || SECRETS.test(folded) || OWN_STATE.test(folded);
}

/** A virtual environment can have any name, so it is known by what it holds. A skill's own folder is never one. */
export function isVirtualEnvironment(holds: (name: string) => boolean): boolean {
  return holds("pyvenv.cfg") && !holds("SKILL.md");
}
