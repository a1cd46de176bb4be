const SHORTEST_PIECE = 8;
/** About half of a key's letters are capitals. In names and paths, far fewer are. */
const LEAST_SHARE_OF_CAPITALS = 0.3;

/**
 * Whether a word could be part of a key. A piece has lost the format that a whole key is known by, so this goes by how
 * random it looks. Text in one case passes, since hashes and ids are far more common than keys that look like them.
 */
export function isPieceOfSecret(word: string): boolean {
  return word.split(/[_=-]/).some((part) => {
    if (part.length < SHORTEST_PIECE) return false;
    const capitals = part.replace(/[^A-Z]/g, "").length;
    const letters = part.replace(/[^A-Za-z]/g, "").length;
    const changesOfCase = part.match(/[a-z][\d+]*[A-Z]/g)?.length ?? 0;
    return changesOfCase >= 2 && capitals >= letters * LEAST_SHARE_OF_CAPITALS;
  });
}
