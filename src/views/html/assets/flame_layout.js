// Where the boxes of a flame graph go, for one zoom and one width.
import { MAX_BUNDLE } from "./flame_tree.js";

/** In pixels. */
/** @typedef {{box: Box, left: number, width: number}} Tile */

const MIN_BOX_PIXELS = 2;

export class FlameLayout {
  /**
   * @param {FlameTree} tree
   * @param {Box} zoomed
   * @param {number} width
   */
  constructor(tree, zoomed, width) {
    this.tree = tree;
    this.zoomed = zoomed;
    this.width = width;
    this.scale = width / (zoomed.width || 1);
    /** @type {Tile[][]} Each level's, from the left. Deeper ones are added when they are asked for. */
    this.levels = [];
    for (let box = zoomed.members ? zoomed.parent : zoomed; box; box = box.parent) {
      this.levels.push([{ box, left: 0, width }]);
    }
    this.levels.reverse();
    if (zoomed.members) this.levels.push(this.place(zoomed.members, 0, []));
  }

  /**
   * Appends siblings to `tiles`. Those that are too narrow go in bundles, so that none leaves a gap.
   * @param {Box[]} siblings
   * @param {number} left
   * @param {Tile[]} tiles
   */
  place(siblings, left, tiles) {
    const end = siblings[0]?.place + siblings.length;
    for (let i = 0; i < siblings.length; i++) {
      let box = siblings[i];
      if (box.width * this.scale < MIN_BOX_PIXELS && box.parent) {
        box = this.tree.bundle(box.parent, box.place, end);
        i += MAX_BUNDLE - 1;
      }
      tiles.push({ box, left, width: box.width * this.scale });
      left += box.width * this.scale;
    }
    return tiles;
  }

  /**
   * @param {number} level
   * @returns {Tile[]}
   */
  tilesAt(level) {
    for (let last; this.levels.length <= level && (last = this.levels[this.levels.length - 1]).length > 0;) {
      /** @type {Tile[]} */
      const tiles = [];
      for (const { box, left } of last) this.place(this.tree.childrenOf(box), left, tiles);
      this.levels.push(tiles);
    }
    return this.levels[level] ?? [];
  }

  /** How many levels there can be at most. It gets exact as they are laid out. */
  levelCount() {
    const last = this.levels[this.levels.length - 1];
    return last.reduce((count, { box }) => Math.max(count, box.lastLevel + 1), this.levels.length - +(last.length === 0));
  }

  /**
   * @param {number} level
   * @param {number} x
   */
  tileAt(level, x) {
    return this.tilesAt(level).find(({ left, width }) => x >= left && x < left + width);
  }
}
