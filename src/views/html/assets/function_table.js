// The table of functions or groups.
import { fillAmount, fillName, fillPlace, fillShare } from "./cells.js";
import { isComparison, isRepeated } from "./data.js";
import { append, byId, refill } from "./dom.js";
import { amount, counted, newText, oldText } from "./figures.js";
import { go } from "./view_state.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */
/** @typedef {import("./analysis.js").Search} Search */
/** @typedef {import("./grouping.js").Row} Row */
/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} sort
 * @property {string} style "wide" ones are left out on narrow screens.
 * @property {(cell: HTMLElement, row: Row) => void} fill
 */

const FIRST_ROWS = 40;
const MORE_ROWS = 200;

/**
 * What each order compares. Numbers are listed from the largest, and texts from the first.
 * @type {Map<string, (analysis: Analysis, row: Row) => number | string>}
 */
const SORT_VALUES = new Map(Object.entries(/** @type {Record<string, (analysis: Analysis, row: Row) => number | string>} */ ({
  self: (analysis, row) => -Math.abs(amount(analysis.self(row))),
  total: (analysis, row) => -Math.abs(amount(analysis.total(row))),
  "self-growth": (analysis, row) => -amount(analysis.self(row)),
  "total-growth": (analysis, row) => -amount(analysis.total(row)),
  before: (analysis, row) => -analysis.self(row).base,
  after: (analysis, row) => -analysis.self(row).now,
  calls: (_, row) => -row.calls,
  name: (_, row) => row.name,
  file: (_, row) => row.file,
  lib: (_, row) => row.lib,
})));
const TEXT_SORTS = ["name", "file", "lib"];

/**
 * @param {Analysis} analysis
 * @returns {Column[]}
 */
function columnsOf(analysis) {
  const { whole, grouping: { noun, rows } } = analysis;
  const delta = isComparison ? "Δ " : "";
  /** @type {[boolean, string, string, string, Column["fill"]][]} */
  const columns = [
    [true, `${delta}Self`, "self", "wide", (cell, row) => fillAmount(cell, analysis.self(row))],
    [true, `${delta}Self %`, isComparison ? "self-growth" : "self", "", (cell, row) => fillShare(cell, analysis.self(row), whole)],
    [true, `${delta}Total`, "total", "wide", (cell, row) => fillAmount(cell, analysis.total(row))],
    [true, `${delta}Total %`, isComparison ? "total-growth" : "total", "", (cell, row) => fillShare(cell, analysis.total(row), whole)],
    [isComparison, "Old self", "before", "wide", (cell, row) => cell.append(oldText(analysis.self(row)))],
    [isComparison, "New self", "after", "wide", (cell, row) => cell.append(newText(analysis.self(row)))],
    [rows.some((row) => row.calls), "Calls", "calls", "wide", (cell, row) => cell.append(String(row.calls || ""))],
    [true, noun[0].toUpperCase() + noun.slice(1), "name", "text", fillName],
    [rows.some((row) => row.file), "Source", "file", "place wide", (cell, row) => fillPlace(cell, row, row.file.replace(/.*\//, ""))],
    [noun !== "library" && rows.some((row) => row.lib), "Library", "lib", "place widest", (cell, row) => append(cell, "span", row.lib)],
  ];
  return columns.filter(([isShown]) => isShown).map(([, title, sort, style, fill]) => ({ title, sort, style, fill }));
}

/**
 * Ties are broken as `top` breaks them, and as there the real changes of repeated runs come first.
 * @param {Analysis} analysis
 * @param {string} sort
 */
export function sortedRows(analysis, sort) {
  const values = [sort.replace(/^-/, ""), "self", "total", "name"].flatMap((name) => SORT_VALUES.get(name) ?? []);
  const part = isRepeated ? /^-?(self|total)/.exec(sort)?.[1] : undefined;
  /** @param {import("./figures.js").Weight} weight */
  const isDoubtful = (weight) => weight.isNoise || amount(weight) === 0;
  const entries = analysis.rows.map((row) => ({
    row,
    comesLater: part && isDoubtful(part === "self" ? analysis.self(row) : analysis.total(row)) ? 1 : 0,
    values: values.map((value) => value(analysis, row)),
  }));
  const direction = sort.startsWith("-") ? -1 : 1;
  entries.sort((a, b) => {
    if (a.comesLater !== b.comesLater) return a.comesLater - b.comesLater;
    for (let i = 0; i < values.length; i++) {
      if (a.values[i] !== b.values[i]) return (a.values[i] < b.values[i] ? -1 : 1) * (i === 0 ? direction : 1);
    }
    return 0;
  });
  return entries.map(({ row }) => row);
}

export class FunctionTable {
  constructor() {
    this.table = /** @type {HTMLTableElement} */ (byId("functions"));
    this.limit = FIRST_ROWS;
    /** @type {{rows?: Row[], search?: Search}} */
    this.shown = {};
    this.redraw = () => {};
    byId("more").addEventListener("click", () => {
      this.limit += MORE_ROWS;
      this.redraw();
    });
  }

  /**
   * @param {Analysis} analysis
   * @param {Row[]} rows In order.
   * @param {{sort: string, search?: Search, chosen?: Row}} view
   */
  show(analysis, rows, { sort, search, chosen }) {
    if (rows !== this.shown.rows || search !== this.shown.search) this.limit = FIRST_ROWS;
    this.shown = { rows, search };
    const columns = columnsOf(analysis);
    const listed = search ? rows.filter((row) => search.matches[row.key]) : rows;
    const all = `${counted(listed.length, analysis.grouping.noun)}${isComparison ? " changed" : ""}`;
    this.redraw = () => {
      refill(this.table, () => {
        this.addHeadings(columns, sort);
        const body = append(this.table, "tbody");
        for (const row of listed.slice(0, this.limit)) {
          const line = append(body, "tr", "", row === chosen ? "chosen" : "");
          for (const column of columns) column.fill(append(line, "td", "", column.style), row);
        }
      });
      byId("more").hidden = listed.length <= this.limit;
      byId("listed").textContent = (listed.length > this.limit ? `${this.limit} of ` : "") + all;
    };
    this.redraw();
  }

  /**
   * @param {Column[]} columns
   * @param {string} sort
   */
  addHeadings(columns, sort) {
    const headings = append(append(this.table, "thead"), "tr");
    for (const column of columns) {
      const heading = append(headings, "th", "", column.style);
      const button = append(heading, "button", column.title);
      button.dataset.key = column.title;
      button.addEventListener("click", () => go({ sort: sort === column.sort ? `-${sort}` : column.sort }));
      if (sort.replace(/^-/, "") !== column.sort) continue;
      heading.setAttribute("aria-sort", TEXT_SORTS.includes(column.sort) === (sort === column.sort) ? "ascending" : "descending");
    }
  }
}
