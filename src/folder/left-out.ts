const HISTORIES = new Set([".git", ".hg", ".svn", ".bzr", ".jj"]);
/** Only names that no author would choose. `venv`, `build` and `.vscode` may be a skill's own. */
const CLUTTER = new Set([
  ...HISTORIES,
  ...["node_modules", ".venv", ".direnv", ".tox", ".nox"],
  ...["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".ipynb_checkpoints", ".eslintcache"],
  ...["__macosx", ".ds_store", "icon\r", ".appledouble", ".spotlight-v100", ".trashes", ".fseventsd"],
  ...["thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin"],
]);
/** What macOS, editors, office programs and WSL put beside a file. */
const COMPANIONS =
  /~$|^#.*#$|^\.[_#]|^\..+\.sw[op]$|\.(?:crswap|kate-swp)$|___jb_\w{3}___$|^\.~lock\.|^\.goutputstream-|^~\$.+\.(?:doc|xls|ppt)[xm]?$|:zone\.identifier$/;
/** What programs write while they save a file, such as Vim's 4913. An author could also mean one of these names. */
const MAYBE_TEMPORARY =
  /^\..*\.sw[a-px]$|\.(?:swp|tmp)$|\.tmp[.-][\d.a-f-]+$|^4913$|^~\$|^\.subl\w+$|^sed[A-Za-z\d]{6}$/;
const SECRETS = /^\.env(?:$|rc$|rc\.(?!example$)|\.(?!example$))/;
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

/** Whether a file that has just appeared is likely to be an editor's. It takes in more names than are left out. */
export function isTemporary(name: string): boolean {
  // "sediments" is a word; sed's own names are random.
  return COMPANIONS.test(name.toLowerCase()) || (MAYBE_TEMPORARY.test(name) && !/^sed[a-z]{6}$/.test(name));
}

/** Whether it is version control's own folder, which no one expects to be imported. */
export function isHistory(name: string): boolean {
  return HISTORIES.has(name.toLowerCase());
}

/** Whether no link may lead into it. A package in `node_modules` can hold a skill, but these hold credentials. */
export function isPrivate(name: string): boolean {
  const folded = name.toLowerCase();
  return isHistory(name) || SECRETS.test(folded) || OWN_STATE.test(folded);
}

/** A virtual environment can have any name, so it is known by what it holds. A skill's own folder is never one. */
export function isVirtualEnvironment(holds: (name: string) => boolean): boolean {
  return holds("pyvenv.cfg") && !holds("SKILL.md");
}
