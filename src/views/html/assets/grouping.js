// What a row of the table, or a box of the flame graph, stands for: a function, or a group of them.
import { data, isComparison, isRepeated } from "./data.js";
import { Stacks } from "./stacks.js";
import { allThreads, threadLabel } from "./threads.js";

/** @typedef {import("./stacks.js").Samples} Samples */
/**
 * @typedef {object} Row
 * @property {number} key
 * @property {string} id For the URL: its name, and a number if an earlier row has that too.
 * @property {string} name
 * @property {string} lib
 * @property {string} file
 * @property {number} line The hottest; 0 if unknown.
 * @property {string} page Of that line; empty if there is none.
 * @property {number} calls
 * @property {boolean} [isLowerBound] Its total may be too low.
 * @property {boolean} [isCutOff] It is no function, but the root of the stacks that lost theirs.
 * @property {import("./data.js").Listing["medians"][0]} [medians]
 */
/** @typedef {Omit<Row, "key" | "id">} Description */

const CELLS_IN_ROW = 7;
const [LOWER_BOUND, CUT_OFF] = [1, 2];

export const groupingNames = [...data.groupings.map(({ by }) => by), ...(allThreads.length > 1 && !isRepeated ? ["thread"] : [])];

/** @param {string} by */
export const nounOf = (by) => (by === "lib" ? "library" : by);

export class Grouping {
  /**
   * @param {string} by
   * @param {Description[]} descriptions
   * @param {Stacks} stacks Their keys index the descriptions.
   */
  constructor(by, descriptions, stacks) {
    this.noun = nounOf(by);
    this.stacks = stacks;
    /** @type {Map<string, Row>} */
    this.rowById = new Map();
    /** @type {Map<string, number>} */
    const namesakes = new Map();
    this.rows = descriptions.map((description, key) => {
      const { name } = description;
      const nth = (namesakes.get(name) ?? 0) + 1;
      namesakes.set(name, nth);
      const row = { key, id: nth > 1 || !name ? `${name}\n${nth}` : name, ...description };
      this.rowById.set(row.id, row);
      return row;
    });
  }
}

/** @param {Samples} samples */
function groupByThread({ stacks: { count }, threads }) {
  /** @type {Map<string | number, number>} */
  const keys = new Map();
  /** @type {Description[]} */
  const descriptions = [];
  const keyOfThread = allThreads.map((thread, index) => {
    if (!thread) return 0;
    const identity = isComparison ? thread.name : index;
    const description = { name: threadLabel(thread), lib: "", file: "", line: 0, page: "", calls: 0 };
    if (!keys.has(identity)) keys.set(identity, descriptions.push(description) - 1);
    return keys.get(identity) ?? 0;
  });
  const starts = new Uint32Array(count + 1).map((_, stack) => stack);
  const stacks = new Stacks(new Uint32Array(count), starts, threads.map((thread) => keyOfThread[thread]));
  return new Grouping("thread", descriptions, stacks);
}

/**
 * Calls within a group are no calls, so only functions can follow themselves.
 * @param {Samples} samples
 * @param {string} by
 */
export function groupBy(samples, by) {
  const listing = data.groupings.find((each) => each.by === by);
  if (!listing) return groupByThread(samples);
  const { texts } = data;
  /** @type {Description[]} */
  const descriptions = [];
  for (let { cells } = listing, at = 0; at < cells.length; at += CELLS_IN_ROW) {
    const [name, lib, file, page] = [texts[cells[at]], texts[cells[at + 1]], texts[cells[at + 2]], texts[cells[at + 4]]];
    descriptions.push({
      name, lib, file, line: cells[at + 3], page, calls: cells[at + 5],
      isLowerBound: cells[at + 6] === LOWER_BOUND, isCutOff: cells[at + 6] === CUT_OFF, medians: listing.medians[descriptions.length],
    });
  }
  return new Grouping(by, descriptions, samples.stacks.rekeyed(Uint32Array.from(listing.rowOfFrame), by !== "function"));
}
