// The exact figures for one choice of threads and one grouping.
import { countKeys, countNeighbours, countWhole, findKeys, weighedEnds } from "./counting.js";
import { data, isComparison } from "./data.js";
import { amount, denoised, isSamplingNoise } from "./figures.js";
import { allThreads } from "./threads.js";

/** @typedef {{row: Row, weight: Weight}} Edge */
/**
 * @typedef {object} Search
 * @property {Uint8Array} matches By key: 0 for no match, and more for a better one.
 * @property {Finds} finds
 * @property {Weight} weight Of the stacks that have a match.
 * @property {boolean} isExpression
 */

/** Before parameters, template arguments or Lean's modifiers. */
const NAME_END = "(?:$|[(<]| \\[)";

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
 * @param {Float64Array[]} sides
 * @param {Row[]} rows
 * @param {0 | 1} part Of a row's medians.
 */
function amountsIn([now, base], rows, part) {
  const amounts = new Float64Array(rows.length);
  for (let key = 0; key < rows.length; key++) {
    const medians = rows[key].medians;
    amounts[key] = medians ? amount(medians[part]) : denoised(now[key] - base[key]);
  }
  return amounts;
}

/**
 * By stack; 0 for those of other threads.
 * @param {Samples} samples
 * @param {Uint8Array} isChosen
 */
function weightsOf({ weights, threads }, isChosen) {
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
    /** By thread. */
    this.isChosen = new Uint8Array(allThreads.length).fill(+!threads);
    for (const thread of threads ?? []) this.isChosen[thread] = 1;
    this.weights = threads ? weightsOf(samples, this.isChosen) : samples.weights;
    const ends = weighedEnds(stacks, this.weights);
    this.sides = [[0, this.firstOfBase], [this.firstOfBase, stacks.count]].map(([from, to]) => (
      { stacks, weights: this.weights, ends, from, to, keyCount: rows.length }));

    const [now, base] = this.sides.map((side) => countWhole({ ...side, stacks: functions.stacks }));
    /** @type {Weight} */
    this.whole = data.whole ?? { now, base, isNoise: isSamplingNoise({ now, base }) };
    const costs = this.sides.map(countKeys);
    this.selfs = costs.map(({ self }) => self);
    this.totals = costs.map(({ total }) => total);

    /** By key, the figures that the table gives. */
    this.selfAmounts = amountsIn(this.selfs, rows, 0);
    this.totalAmounts = amountsIn(this.totals, rows, 1);
    this.parts = isComparison ? undefined : grouping.theorems?.countParts(this.weights);
    /** Those that `top` lists. */
    this.rows = rows.filter(({ key, isCutOff, calls }) =>
      !isCutOff && (this.totalAmounts[key] !== 0 || this.selfAmounts[key] !== 0 || calls > 0));
  }

  /** @param {Row} row */
  self(row) {
    return row.medians?.[0] ?? weightIn(this.selfs, row);
  }

  /** @param {Row} row */
  total(row) {
    return this.marked(row.medians?.[1] ?? weightIn(this.totals, row), row);
  }

  /**
   * For a weight that lacks the stacks which have lost `row`.
   * @param {Weight} weight
   * @param {Row} row
   * @returns {Weight}
   */
  marked(weight, row) {
    const isShort = weight.now < this.whole.now || weight.base < this.whole.base;
    return row.isLowerBound && isShort ? { ...weight, isLowerBound: true } : weight;
  }

  /**
   * The heaviest first.
   * @param {Row} chosen
   */
  neighbours(chosen) {
    const counts = this.sides.map((side) => countNeighbours(side, chosen.key));
    /**
     * @param {Float64Array[]} sides
     * @param {Row} [caller] If it is not the neighbour.
     */
    const edges = (sides, caller) => this.grouping.rows
      .filter(({ key, isCutOff }) => !isCutOff && (sides[0][key] !== 0 || sides[1][key] !== 0))
      .map((row) => ({ row, weight: this.marked(weightIn(sides, row), caller ?? row) }))
      .sort((a, b) => Math.abs(amount(b.weight)) - Math.abs(amount(a.weight)) || (a.row.name < b.row.name ? -1 : 1));
    return { callers: edges(counts.map(({ callers }) => callers)), callees: edges(counts.map(({ callees }) => callees), chosen) };
  }

  /**
   * Finds the rows whose name, file or library matches `query`, in any letter case. They may also hold it as it is,
   * so that a pasted `f(int)` finds itself. The best match is the whole name, then that less its parameters, then its
   * last part, and the worst is one of only the file or library.
   * @param {string} query
   * @returns {Search}
   */
  search(query) {
    const expression = expressionOf(query);
    const escaped = query.replace(/[^\w\s]/g, "\\$&");
    const [literal, start, lastPart] = [escaped, `^(?:\\w+ )?${escaped}${NAME_END}`, `^\\S*[.:]${escaped}${NAME_END}`]
      .map((source) => new RegExp(source, "i"));
    /** @param {string} text */
    const fits = (text) => text !== "" && (literal.test(text) || expression?.test(text));
    /** @param {Row} row */
    const grade = ({ name, file, lib }) => {
      if (!fits(name)) return fits(file) || fits(lib) ? 1 : 0;
      return name === query ? 5 : start.test(name) ? 4 : lastPart.test(name) ? 3 : 2;
    };
    const matches = Uint8Array.from(this.grouping.rows, (row) => (row.isCutOff ? 0 : grade(row)));
    const finds = findKeys(this.grouping.stacks, matches);
    const [now, base] = this.sides.map(({ from, to }) => {
      let sum = 0;
      for (let stack = from; stack < to; stack++) sum += finds.first[stack] >= 0 ? this.weights[stack] : 0;
      return sum;
    });
    return { matches, finds, weight: { now, base }, isExpression: expression !== null };
  }
}
