// The exact figures for one choice of threads and one grouping.
import { countKeys, countNeighbours, countWhole, findKeys, weighedEnds } from "./counting.js";
import { data } from "./data.js";
import { amount, isSamplingNoise } from "./figures.js";
import { allThreads } from "./threads.js";

/** @typedef {import("./figures.js").Weight} Weight */
/** @typedef {import("./grouping.js").Grouping} Grouping */
/** @typedef {import("./grouping.js").Row} Row */
/** @typedef {import("./stacks.js").Samples} Samples */
/** @typedef {{row: Row, weight: Weight}} Edge */
/**
 * @typedef {object} Search
 * @property {Uint8Array} matches By key.
 * @property {import("./counting.js").Finds} finds
 * @property {Weight} weight Of the stacks that have a match.
 * @property {boolean} isExpression
 */

/**
 * Each row's weight, from arrays for the profile and the base.
 * @param {Float64Array[]} sides
 * @param {Row} row
 * @returns {Weight}
 */
function weightIn(sides, row) {
  const weight = { now: sides[0][row.key], base: sides[1][row.key], isNoise: false };
  weight.isNoise = !data.whole && isSamplingNoise(weight);
  return weight;
}

/**
 * By stack; 0 for those of other threads.
 * @param {Samples} samples
 * @param {number[]} chosen
 */
function weightsOf({ weights, threads }, chosen) {
  const isChosen = new Uint8Array(allThreads.length);
  for (const thread of chosen) isChosen[thread] = 1;
  const kept = new Float64Array(weights.length);
  for (let stack = 0; stack < kept.length; stack++) if (isChosen[threads[stack]]) kept[stack] = weights[stack];
  return kept;
}

/** @param {string} source */
function expressionOf(source) {
  try {
    return new RegExp(source, "i");
  } catch {
    return null;
  }
}

export class Analysis {
  /**
   * @param {Samples} samples
   * @param {Grouping} grouping
   * @param {number[] | undefined} threads Undefined for all.
   * @param {Grouping} functions Whose stacks decide what the whole is.
   */
  constructor(samples, grouping, threads, functions) {
    const { stacks, rows } = grouping;
    this.grouping = grouping;
    this.firstOfBase = samples.firstOfBase;
    this.weights = threads ? weightsOf(samples, threads) : samples.weights;
    const ends = weighedEnds(stacks, this.weights);
    this.sides = [[0, this.firstOfBase], [this.firstOfBase, stacks.count]].map(([from, to]) => (
      { stacks, weights: this.weights, ends, from, to, keyCount: rows.length }));

    const [now, base] = this.sides.map((side) => countWhole({ ...side, stacks: functions.stacks }));
    /** @type {Weight} */
    this.whole = data.whole ?? { now, base, isNoise: isSamplingNoise({ now, base }) };
    const costs = this.sides.map(countKeys);
    this.selfs = costs.map(({ self }) => self);
    this.totals = costs.map(({ total }) => total);

    /** Those that `top` lists. */
    this.rows = rows.filter((row) => !row.isCutOff && (amount(this.total(row)) !== 0 || amount(this.self(row)) !== 0 || row.calls > 0));
  }

  /** @param {Row} row */
  self(row) {
    return row.medians?.[0] ?? weightIn(this.selfs, row);
  }

  /** @param {Row} row */
  total(row) {
    const weight = row.medians?.[1] ?? weightIn(this.totals, row);
    const isShort = weight.now < this.whole.now || weight.base < this.whole.base;
    return row.isLowerBound && isShort ? { ...weight, isLowerBound: true } : weight;
  }

  /**
   * The heaviest first.
   * @param {Row} chosen
   */
  neighbours(chosen) {
    const counts = this.sides.map((side) => countNeighbours(side, chosen.key));
    /** @param {Float64Array[]} sides */
    const edges = (sides) => this.grouping.rows
      .filter(({ key, isCutOff }) => !isCutOff && (sides[0][key] !== 0 || sides[1][key] !== 0))
      .map((row) => ({ row, weight: weightIn(sides, row) }))
      .sort((a, b) => Math.abs(amount(b.weight)) - Math.abs(amount(a.weight)) || (a.row.name < b.row.name ? -1 : 1));
    return { callers: edges(counts.map(({ callers }) => callers)), callees: edges(counts.map(({ callees }) => callees)) };
  }

  /**
   * Finds the rows whose name, file or library matches `query`, in any letter case. They may also hold it as it is,
   * so that a pasted `f(int)` finds itself.
   * @param {string} query
   * @returns {Search}
   */
  search(query) {
    const expression = expressionOf(query);
    const literal = new RegExp(query.replace(/[^\w\s]/g, "\\$&"), "i");
    /** @param {string} text */
    const fits = (text) => text !== "" && (literal.test(text) || expression?.test(text));
    const matches = Uint8Array.from(this.grouping.rows, (row) => +(!row.isCutOff && [row.name, row.file, row.lib].some(fits)));
    const finds = findKeys(this.grouping.stacks, matches);
    const [now, base] = this.sides.map(({ from, to }) => {
      let sum = 0;
      for (let stack = from; stack < to; stack++) sum += finds.first[stack] >= 0 ? this.weights[stack] : 0;
      return sum;
    });
    return { matches, finds, weight: { now, base }, isExpression: expression !== null };
  }
}
