// Spells names and paths briefly, but never two alike.

const NAME_LENGTH = 160;

/**
 * @template Item
 * @param {Iterable<Item>} items
 * @param {(item: Item) => string} textOf
 */
export function byText(items, textOf) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const text = textOf(item);
    groups.get(text)?.push(item) ?? groups.set(text, [item]);
  }
  return groups;
}

/**
 * Each text at the least detail, from 1, at which it reads like no other.
 * @param {Iterable<string>} texts
 * @param {(text: string, detail: number) => string} spell With enough detail, it gives the text itself.
 */
function toldApart(texts, spell) {
  /** @type {Map<string, string>} */
  const spellings = new Map();
  for (let left = [...new Set(texts)], detail = 1; left.length > 0; detail++) {
    const groups = byText(left, (text) => spell(text, detail));
    left = [];
    for (const [spelling, alike] of groups) {
      if (alike.length === 1) spellings.set(alike[0], spelling);
      else left = left.concat(alike);
    }
  }
  return spellings;
}

/**
 * Long names lose their middle, since a specialisation's site and a method are at the end.
 * @param {string[]} names
 */
export const shortNames = (names) => toldApart(names, (name, detail) => {
  const half = (NAME_LENGTH / 2) * detail;
  return name.length <= 2 * half ? name : `${name.slice(0, half)}…${name.slice(-half)}`;
});

/** @param {string[]} paths */
export const shortPaths = (paths) => toldApart(paths, (path, detail) => path.split("/").slice(-detail).join("/"));

/**
 * FNV-1a.
 * @param {string} text
 */
export function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
