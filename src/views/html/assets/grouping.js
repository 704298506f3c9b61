// What a row of the table, or a box of the flame graph, stands for: a function, or a group of them.
import { data, isRepeated } from "./data.js";
import { RowNames } from "./row_names.js";
import { Stacks } from "./stacks.js";
import { THEOREM_LIB, Theorems } from "./theorems.js";
import { allThreads, processes, threads } from "./threads.js";

/**
 * @typedef {object} Row
 * @property {number} key
 * @property {string} name
 * @property {string} lib
 * @property {string} file
 * @property {number} line The hottest; 0 if unknown.
 * @property {string} page Of that line; empty if there is none.
 * @property {number} calls
 * @property {boolean} [isLowerBound] Its total may be too low.
 * @property {boolean} [isCutOff] It is no function, but the root of the stacks that lost theirs.
 * @property {string} [asFunction] A theorem's id among the functions.
 * @property {boolean} [comesLast] It is no theorem, but the rest of the time.
 * @property {string} [meaning] Of such a row.
 * @property {Listing["medians"][0]} [medians]
 */

const CELLS_IN_ROW = 7;
const [LOWER_BOUND, CUT_OFF] = [1, 2];

/** @param {string} by */
export const nounOf = (by) => (by === "lib" ? "library" : by);

export class Grouping {
  /**
   * @param {string} by
   * @param {Row[]} rows
   * @param {Stacks} stacks Their keys index the rows.
   * @param {(thread: number, frame: number) => number | undefined} [keyOfCost] If the runtime's costs can be grouped so.
   */
  constructor(by, rows, stacks, keyOfCost) {
    this.by = by;
    this.noun = nounOf(by);
    this.heading = this.noun[0].toUpperCase() + this.noun.slice(1);
    this.rows = rows;
    this.stacks = stacks;
    this.keyOfCost = keyOfCost;
    this.names = new RowNames(rows);
    /** @type {Theorems | undefined} */
    this.theorems = undefined;
  }
}

/**
 * Stacks of one level.
 * @param {Uint32Array} keys
 */
const flatStacks = (keys) => new Stacks(new Uint32Array(keys.length), new Uint32Array(keys.length + 1).map((_, stack) => stack), keys);

/** @param {Grouping} functions */
function groupTheorems(functions) {
  const theorems = new Theorems(functions);
  return Object.assign(new Grouping("theorem", theorems.rows, flatStacks(theorems.keyOfStack)), { theorems });
}

/**
 * @param {Samples} samples
 * @param {string} by
 * @param {ThreadChoice[]} sets
 */
function groupThreads(samples, by, sets) {
  const keyOfThread = new Uint32Array(allThreads.length);
  const rows = sets.map((set, key) => {
    for (const thread of set.threads) keyOfThread[thread] = key;
    return { key, name: set.label, lib: "", file: "", line: 0, page: "", calls: 0 };
  });
  const stacks = flatStacks(samples.threads.map((thread) => keyOfThread[thread]));
  return new Grouping(by, rows, stacks, (thread) => keyOfThread[thread]);
}

/**
 * Calls within a group are no calls, so only functions can follow themselves.
 * @param {Samples} samples
 * @param {Listing} listing
 */
function groupFrames(samples, { by, cells, medians, rowOfFrame }) {
  const { texts } = data;
  /** @type {Row[]} */
  const rows = [];
  for (let key = 0, at = 0; at < cells.length; key++, at += CELLS_IN_ROW) {
    rows.push({
      key, name: texts[cells[at]], lib: texts[cells[at + 1]], file: texts[cells[at + 2]], line: cells[at + 3],
      page: texts[cells[at + 4]], calls: cells[at + 5],
      isLowerBound: cells[at + 6] === LOWER_BOUND, isCutOff: cells[at + 6] === CUT_OFF, medians: medians[key],
    });
  }
  const stacks = samples.stacks.rekeyed(Uint32Array.from(rowOfFrame), by !== "function");
  return new Grouping(by, rows, stacks, (_, frame) => rowOfFrame[frame]);
}

/**
 * Those that this report offers, by their names for `top --by`.
 * @type {Map<string, (samples: Samples, other: (by: string) => Grouping) => Grouping>}
 */
export const groupings = new Map(data.groupings.map((listing) => [listing.by, (samples) => groupFrames(samples, listing)]));
for (const [by, sets] of Object.entries({ thread: threads, process: processes })) {
  if (sets.length > 1 && !isRepeated) groupings.set(by, (samples) => groupThreads(samples, by, sets));
}
if (data.texts.includes(THEOREM_LIB) && !isRepeated) groupings.set("theorem", (_, other) => groupTheorems(other("function")));
