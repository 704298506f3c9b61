// The boxes of a flame graph, made only as they come into view. A box is a run of `order`: the stacks that pass
// through it. Sorting that run by the next key gives its callees, or in an inverted graph its callers.
import { findKeys } from "./counting.js";

/**
 * @typedef {object} Box
 * @property {Row} [row] None for the root, and for a bundle.
 * @property {Box} [parent]
 * @property {number} level
 * @property {number} place Among its parent's children.
 * @property {number} from
 * @property {number} to
 * @property {number} width The magnitudes of its weights, in both profiles.
 * @property {number} now
 * @property {number} base
 * @property {number} lastLevel The deepest that any of its stacks reaches.
 * @property {number} lastAlike The deepest to which all its stacks surely keep together.
 * @property {Box[]} [children] The widest first.
 * @property {Box[]} [members] Of a bundle: siblings that are too narrow to draw.
 * @property {[Search, number]} [found]
 */

/** Few enough that the widest is always drawn when they fill the graph. */
export const MAX_BUNDLE = 100;

/**
 * @param {Row | undefined} row
 * @param {Box | undefined} parent
 * @returns {Box}
 */
const emptyBox = (row, parent) => ({
  row, parent, level: parent ? parent.level + 1 : 0, place: 0, from: 0, to: 0, width: 0, now: 0, base: 0, lastLevel: 0,
  lastAlike: 0, children: undefined, members: undefined, found: undefined,
});

export class FlameTree {
  /**
   * @param {Analysis} analysis
   * @param {boolean} isInverted
   * @param {Row | undefined} merged If given, stacks start at its outermost call, or if inverted at its innermost.
   */
  constructor(analysis, isInverted, merged) {
    const { stacks, rows } = analysis.grouping;
    this.analysis = analysis;
    this.step = isInverted ? -1 : 1;
    const finds = merged && findKeys(stacks, Uint8Array.from(rows, (row) => +(row === merged)));

    /** By stack, the depth that is shown at level 1, and how many levels it has. */
    this.origins = new Int32Array(stacks.count);
    this.lengths = new Int32Array(stacks.count);
    /** By stack, how many levels it surely shares with the one before it in the root, and so in those levels' boxes. */
    this.alike = new Int32Array(stacks.count);
    this.order = new Uint32Array(stacks.count);
    let size = 0;
    for (let stack = 0, shared = 0; stack < stacks.count; stack++) {
      shared = Math.min(shared, stacks.shared[stack]);
      const depth = stacks.depth(stack);
      const origin = isInverted ? (finds ? finds.last[stack] : depth - 1) : finds ? finds.first[stack] : 0;
      if (origin < 0) continue;
      this.origins[stack] = origin;
      this.lengths[stack] = isInverted ? origin + 1 : depth - origin;
      if (analysis.weights[stack] === 0) continue;
      this.alike[stack] = isInverted ? 0 : shared - origin;
      shared = depth;
      this.order[size++] = stack;
    }
    this.root = emptyBox(undefined, undefined);
    this.count(this.root, 0, size);
    this.sorted = new Uint32Array(stacks.count);
    this.nextKeys = new Int32Array(stacks.count);
    this.runEnds = new Uint32Array(stacks.count);
    /** @type {(Box | undefined)[]} */
    this.childByKey = rows.map(() => undefined);
  }

  /**
   * Adds a part of `order` to a box.
   * @param {Box} box
   * @param {number} from
   * @param {number} to
   */
  count(box, from, to) {
    const { order, lengths, alike, analysis: { weights, firstOfBase } } = this;
    let { width, now, base, lastLevel } = box;
    let lastAlike = box.to === 0 && from < to ? lengths[order[from]] : 0;
    for (let at = from; at < to; at++) {
      const stack = order[at];
      width += Math.abs(weights[stack]);
      if (stack < firstOfBase) now += weights[stack];
      else base += weights[stack];
      if (lengths[stack] > lastLevel) lastLevel = lengths[stack];
      if (at > from && alike[stack] < lastAlike) lastAlike = alike[stack];
    }
    box.to += to - from;
    box.width = width;
    box.now = now;
    box.base = base;
    box.lastLevel = lastLevel;
    box.lastAlike = lastAlike;
  }

  /**
   * The key that a stack has below a level; -1 if it ends there.
   * @param {number} stack
   * @param {number} level
   */
  keyBelow(stack, level) {
    if (level >= this.lengths[stack]) return -1;
    return this.analysis.grouping.stacks.keyAt(stack, this.origins[stack] + this.step * level);
  }

  /** @param {Box} box */
  childrenOf(box) {
    return box.members ? [] : (box.children ??= box.level < box.lastAlike ? [this.onlyChildOf(box)] : this.split(box));
  }

  /** @param {Box} box */
  onlyChildOf(box) {
    const row = this.analysis.grouping.rows[this.keyBelow(this.order[box.from], box.level)];
    return { ...box, row, parent: box, level: box.level + 1, place: 0, found: undefined };
  }

  /** @param {Box} box */
  split(box) {
    const { order, alike, sorted, nextKeys, runEnds, childByKey } = this;
    const { from, to, level } = box;
    /** @type {Box[]} */
    const children = [];
    for (let at = from, key = -1; at < to; at++) {
      if (alike[order[at]] <= level) key = this.keyBelow(order[at], level);
      nextKeys[at] = key;
    }
    for (let at = from; at < to; at = runEnds[at]) {
      const key = nextKeys[at];
      let end = at + 1;
      while (end < to && nextKeys[end] === key) end++;
      runEnds[at] = end;
      if (key < 0) continue;
      let child = childByKey[key];
      if (!child) children.push((child = childByKey[key] = emptyBox(this.analysis.grouping.rows[key], box)));
      this.count(child, at, end);
    }
    children.sort((a, b) => b.width - a.width || (a.row?.key ?? 0) - (b.row?.key ?? 0));

    let next = from;
    children.forEach((child, place) => {
      const size = child.to;
      child.place = place;
      child.from = child.to = next;
      next += size;
    });
    for (let at = from; at < to;) {
      const child = nextKeys[at] < 0 ? undefined : childByKey[nextKeys[at]];
      let place = child ? child.to : next;
      for (const end = runEnds[at]; at < end; at++) sorted[place++] = order[at];
      if (child) child.to = place;
      else next = place;
    }
    order.set(sorted.subarray(from, to), from);
    for (const { row } of children) childByKey[row?.key ?? 0] = undefined;
    return children;
  }

  /**
   * @param {Box} parent
   * @param {number} place Of the first member.
   * @param {number} end Which no member's place reaches.
   */
  bundle(parent, place, end) {
    const members = this.childrenOf(parent).slice(place, Math.min(end, place + MAX_BUNDLE));
    const bundle = emptyBox(undefined, parent);
    for (const member of members) {
      bundle.width += member.width;
      bundle.now += member.now;
      bundle.base += member.base;
    }
    return Object.assign(bundle, { members, place, from: members[0].from, to: members[members.length - 1].to });
  }

  /**
   * How much of a box's width has a match, at its level or below.
   * @param {Box} box
   * @param {Search} search
   */
  matchedWidth(box, search) {
    if (box.found?.[0] === search) return box.found[1];
    const { order, origins, step, analysis: { weights } } = this;
    const farthest = step > 0 ? search.finds.last : search.finds.first;
    const level = Math.max(box.level, 1);
    let width = 0;
    for (let at = box.from; at < box.to; at++) {
      const stack = order[at];
      if (farthest[stack] >= 0 && step * (farthest[stack] - origins[stack]) + 1 >= level) width += Math.abs(weights[stack]);
    }
    box.found = [search, width];
    return width;
  }
}
