// Names a box of the flame graph for the URL, in a few characters however deep it is, and so that a report that is made
// again finds the same calls or none. An address is one of the box's stacks, which is only a hint, its level, the hash
// of its row and that of its path. A bundle has its first member's, and its size.

const RADIX = 36;

/**
 * @param {FlameTree} tree
 * @param {number} stack
 * @param {number} level
 */
const rowHash = (tree, stack, level) => tree.analysis.grouping.names.hashAt(tree.keyBelow(stack, level - 1));

/**
 * @param {FlameTree} tree
 * @param {number} stack
 * @param {number} level
 */
function pathHash(tree, stack, level) {
  let hash = 0;
  for (; level > 0; level--) hash = Math.imul((hash ^ (hash >>> 15)) + rowHash(tree, stack, level), 0x2c1b3c6d);
  return hash >>> 0;
}

/**
 * @param {FlameTree} tree
 * @param {Box} box
 * @returns {string}
 */
export function addressOf(tree, box) {
  if (box.members) return `${addressOf(tree, box.members[0])}.${box.members.length.toString(RADIX)}`;
  if (!box.parent) return "";
  const stack = tree.order.subarray(box.from, box.to).reduce((a, b) => Math.min(a, b));
  return [stack, box.level, rowHash(tree, stack, box.level), pathHash(tree, stack, box.level)]
    .map((number) => number.toString(RADIX)).join(".");
}

/**
 * @param {FlameTree} tree
 * @param {string} address
 * @returns {Box | undefined}
 */
export function boxAt(tree, address) {
  if (address === "") return tree.root;
  const [hint, level, row, path, size] = address.split(".").map((digits) => parseInt(digits, RADIX));
  /** @param {number} stack */
  const fits = (stack) => level > 0 && level <= tree.lengths[stack] && tree.analysis.weights[stack] !== 0 &&
    rowHash(tree, stack, level) === row && pathHash(tree, stack, level) === path;
  const stack = fits(hint) ? hint : tree.order.subarray(0, tree.root.to).find(fits);
  if (stack === undefined) return undefined;
  /** @type {Box | undefined} */
  let box = tree.root;
  while (box && box.level < level) {
    /** @type {number} */
    const key = tree.keyBelow(stack, box.level);
    box = tree.childrenOf(box).find((child) => child.row?.key === key);
  }
  return box?.parent && size > 0 ? tree.bundle(box.parent, box.place, box.place + size) : box;
}
