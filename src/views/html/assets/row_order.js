// The order of the table's rows.
import { isRepeated } from "./data.js";
import { amount } from "./figures.js";

/** @typedef {(row: Row) => number | string} Value The least comes first. */

/**
 * @param {Analysis} analysis
 * @returns {Map<string, Value>}
 */
const valuesIn = (analysis) => new Map(Object.entries(/** @type {Record<string, Value>} */ ({
  self: (row) => -Math.abs(analysis.selfAmounts[row.key]),
  total: (row) => -Math.abs(analysis.totalAmounts[row.key]),
  "self-growth": (row) => -analysis.selfAmounts[row.key],
  "total-growth": (row) => -analysis.totalAmounts[row.key],
  before: (row) => -analysis.self(row).base,
  after: (row) => -analysis.self(row).now,
  calls: (row) => -row.calls,
  kernel: (row) => -(analysis.parts?.[row.key].kernel ?? 0),
  tactic: (row) => -(analysis.parts?.[row.key].inTactic ?? 0),
  name: (row) => row.name,
  file: (row) => row.file,
  lib: (row) => row.lib,
})));

/**
 * Ties are broken as `top` breaks them, and as there the real changes of repeated runs come first.
 * @param {Analysis} analysis
 * @param {string} sort
 * @param {Search | undefined} search
 * @returns {(a: Row, b: Row) => number}
 */
export function comparatorFor(analysis, sort, search) {
  const known = valuesIn(analysis);
  const column = sort.replace(/^-/, "") || "self";
  const values = [column, "self", "total", "name"].flatMap((name) => known.get(name) ?? []);
  const directions = values.map((_, i) => (i === 0 && sort.startsWith("-") ? -1 : 1));
  /** @param {Value} value */
  const putFirst = (value) => values.unshift(value) && directions.unshift(1);
  if (isRepeated && /^(self|total)/.test(column)) {
    putFirst((row) => {
      const weight = column.startsWith("self") ? analysis.self(row) : analysis.total(row);
      return +(weight.isNoise || amount(weight) === 0);
    });
  }
  if (analysis.parts) putFirst((row) => (row.comesLast ? 1 : 0));
  if (search && sort === "") putFirst((row) => -search.matches[row.key]);
  return (a, b) => {
    for (let i = 0; i < values.length; i++) {
      const [first, second] = [values[i](a), values[i](b)];
      if (first !== second) return first < second ? -directions[i] : directions[i];
    }
    return a.key - b.key;
  };
}

/**
 * The first `count` in order. Sorting all of some ten thousand would take most of a click's time.
 * @param {Row[]} rows
 * @param {(a: Row, b: Row) => number} compare
 * @param {number} count
 */
export function firstRows(rows, compare, count) {
  /** @type {Row[]} */
  let kept = [];
  /** @type {Row | undefined} */
  let last;
  for (const row of rows) {
    if ((last && compare(row, last) > 0) || kept.push(row) < 2 * count) continue;
    kept = kept.sort(compare).slice(0, count);
    last = kept[count - 1];
  }
  return kept.sort(compare).slice(0, count);
}
