// Sums over stacks. Each takes one pass, and counts a stack once for a key however often it recurs.

/** Weighs the things that the current stack has. A weight goes to the deepest, which hands it on as it ends. */
class OpenSpans {
  /**
   * @param {number} idCount
   * @param {number} deepest
   */
  constructor(idCount, deepest) {
    this.totals = new Float64Array(idCount);
    this.isOpen = new Uint8Array(idCount);
    this.ids = new Uint32Array(deepest + 1);
    this.depths = new Int32Array(deepest + 1).fill(-1);
    this.sums = new Float64Array(deepest + 1);
    this.top = 0;
  }

  /**
   * @param {number} id
   * @param {number} depth At which no other is open.
   */
  open(id, depth) {
    if (this.isOpen[id]) return;
    this.isOpen[id] = 1;
    const top = ++this.top;
    this.ids[top] = id;
    this.depths[top] = depth;
    this.sums[top] = 0;
  }

  /** @param {number} weight */
  add(weight) {
    this.sums[this.top] += weight;
  }

  /** @param {number} depth */
  closeFrom(depth) {
    const { ids, depths, sums, totals, isOpen } = this;
    let { top } = this;
    let sum = 0;
    for (; depths[top] >= depth; top--) {
      sum += sums[top];
      totals[ids[top]] += sum;
      isOpen[ids[top]] = 0;
    }
    sums[top] += sum;
    this.top = top;
  }
}

/** Some of the stacks: those of one profile. */
/** @typedef {{stacks: Stacks, weights: Float64Array, ends: Uint32Array, from: number, to: number, keyCount: number}} Side */

/**
 * By stack, where its keys that matter end. Of one that weighs nothing, those are the ones that it lends.
 * @param {Stacks} stacks
 * @param {Float64Array} weights
 */
export function weighedEnds(stacks, weights) {
  const { count, shared, starts } = stacks;
  const ends = new Uint32Array(count);
  for (let stack = count - 1, needed = 0; stack >= 0; stack--) {
    if (weights[stack] !== 0) needed = stacks.depth(stack);
    ends[stack] = starts[stack] + Math.max(0, needed - shared[stack]);
    needed = Math.min(needed, shared[stack]);
  }
  return ends;
}

/**
 * Each key's self and total weight.
 * @param {Side} side
 */
export function countKeys({ stacks, weights, ends, from, to, keyCount }) {
  const { shared, starts, keys } = stacks;
  const self = new Float64Array(keyCount);
  const spans = new OpenSpans(keyCount, stacks.deepest);
  for (let stack = from; stack < to; stack++) {
    if (ends[stack] === starts[stack] && weights[stack] === 0) continue;
    let depth = shared[stack];
    spans.closeFrom(depth);
    for (let at = starts[stack], end = ends[stack]; at < end; at++) spans.open(keys[at], depth++);
    if (weights[stack] === 0) continue;
    spans.add(weights[stack]);
    self[stacks.keyAt(stack, depth - 1)] += weights[stack];
  }
  spans.closeFrom(0);
  return { self, total: spans.totals };
}

/**
 * By key, the weight of the stacks in which it calls `chosen`, and in which `chosen` calls it. As in pprof, a direct
 * call of itself is neither.
 * @param {Side} side
 * @param {number} chosen
 */
export function countNeighbours({ stacks, weights, ends, from, to, keyCount }, chosen) {
  const { shared, starts, keys } = stacks;
  const spans = new OpenSpans(2 * keyCount, stacks.deepest);
  for (let stack = from; stack < to; stack++) {
    if (ends[stack] === starts[stack] && weights[stack] === 0) continue;
    const offset = shared[stack] - starts[stack];
    let caller = shared[stack] > 0 ? stacks.keyAt(stack, shared[stack] - 1) : -1;
    spans.closeFrom(shared[stack]);
    for (let at = starts[stack], end = ends[stack]; at < end; at++) {
      const key = keys[at];
      if ((key === chosen) !== (caller === chosen) && caller >= 0) {
        spans.open(key === chosen ? caller : keyCount + key, at + offset);
      }
      caller = key;
    }
    spans.add(weights[stack]);
  }
  spans.closeFrom(0);
  return { callers: spans.totals.subarray(0, keyCount), callees: spans.totals.subarray(keyCount) };
}

/**
 * What percentages are of. Negative weights cancel only among equal stacks.
 * @param {Side} side
 */
export function countWhole({ stacks, weights, from, to }) {
  let [whole, end] = [0, from];
  while (end < to && weights[end] >= 0) whole += weights[end++];
  if (end === to) return whole;
  /** @typedef {{self: number, callees: Map<number, Call>}} Call */
  /** @type {Call[]} */
  const calls = [{ self: 0, callees: new Map() }];
  const path = [calls[0]];
  for (let stack = from; stack < to; stack++) {
    let depth = stacks.shared[stack];
    for (const key of stacks.keys.subarray(stacks.starts[stack], stacks.starts[stack + 1])) {
      const { callees } = path[depth];
      if (!callees.has(key)) callees.set(key, calls[calls.push({ self: 0, callees: new Map() }) - 1]);
      path[++depth] = /** @type {Call} */ (callees.get(key));
    }
    path[depth].self += weights[stack];
  }
  return calls.reduce((sum, call) => sum + Math.abs(call.self), 0);
}

/** By stack, the depths of its first and last key that was sought; -1 if it has none. */
/** @typedef {{first: Int32Array, last: Int32Array}} Finds */

/**
 * @param {Stacks} stacks
 * @param {Uint8Array} isSought By key.
 * @returns {Finds}
 */
export function findKeys({ count, deepest, shared, starts, keys }, isSought) {
  const [first, last] = [new Int32Array(count), new Int32Array(count)];
  const depths = new Int32Array(deepest + 1).fill(-1); // Of the current stack's finds, from index 1.
  let top = 0;
  for (let stack = 0; stack < count; stack++) {
    const offset = shared[stack] - starts[stack];
    while (depths[top] >= shared[stack]) top--;
    for (let at = starts[stack], end = starts[stack + 1]; at < end; at++) {
      if (isSought[keys[at]]) depths[++top] = at + offset;
    }
    first[stack] = top > 0 ? depths[1] : -1;
    last[stack] = depths[top];
  }
  return { first, last };
}
