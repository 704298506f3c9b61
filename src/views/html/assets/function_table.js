// The table of functions or groups.
import { fillAmount, fillName, fillPlace, fillShare, kernelText, namesFor, tacticText } from "./cells.js";
import { isComparison } from "./data.js";
import { append, byId, focusAddedRow, refill } from "./dom.js";
import { counted, newText, oldText } from "./figures.js";
import { comparatorFor, firstRows } from "./row_order.js";
import { go } from "./view_state.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} sort
 * @property {string} style "wide" ones are left out on narrow screens.
 * @property {(cell: HTMLElement, row: Row) => void} fill
 */

const FIRST_ROWS = 40;
const MORE_ROWS = 100;

const TEXT_SORTS = ["name", "file", "lib"];
const GROWTH = "-growth";

/**
 * @param {Analysis} analysis
 * @param {Row[]} listed
 * @returns {Column[]}
 */
function columnsOf(analysis, listed) {
  const { whole, parts, grouping, grouping: { rows } } = analysis;
  const names = namesFor(grouping, listed);
  const self = grouping.theorems ? "Weight" : "Self";
  const [delta, order] = isComparison ? ["Δ ", GROWTH] : ["", ""];
  /** @type {[boolean, string, string, string, Column["fill"]][]} */
  const columns = [
    [true, `${delta}${self}`, `self${order}`, "", (cell, row) => fillAmount(cell, analysis.self(row))],
    [true, `${delta}${self} %`, `self${order}`, "", (cell, row) => fillShare(cell, analysis.self(row), whole)],
    [!grouping.theorems, `${delta}Total`, `total${order}`, "", (cell, row) => fillAmount(cell, analysis.total(row))],
    [!grouping.theorems, `${delta}Total %`, `total${order}`, "", (cell, row) => fillShare(cell, analysis.total(row), whole)],
    [isComparison, `Old ${self.toLowerCase()}`, "before", "wide", (cell, row) => cell.append(oldText(analysis.self(row)))],
    [isComparison, `New ${self.toLowerCase()}`, "after", "wide", (cell, row) => cell.append(newText(analysis.self(row)))],
    [rows.some((row) => row.calls), "Calls", "calls", "wide", (cell, row) => cell.append(String(row.calls || ""))],
    [!!parts, "Kernel", "kernel", "", (cell, row) => cell.append(kernelText(analysis, row))],
    [true, grouping.heading, "name", "text", (cell, row) => fillName(cell, row, names)],
    [!!parts, "Costliest tactic", "tactic", "tactic", (cell, row) => cell.append(tacticText(analysis, row))],
    [rows.some((row) => row.file), "Source", "file", "place wide", (cell, row) => fillPlace(cell, row, grouping.names.shortFile(row))],
    [grouping.by !== "lib" && rows.some((row) => row.lib), "Library", "lib", "place widest", (cell, row) => append(cell, "span", row.lib)],
  ];
  return columns.filter(([isShown]) => isShown).map(([, title, sort, style, fill]) => ({ title, sort, style, fill }));
}

/**
 * A heading gives its order, and then the reverse. That of a change then gives the largest of either sign.
 * @param {string} own
 * @param {string} current
 */
function nextSort(own, current) {
  if (current === own) return `-${own}`;
  return current === `-${own}` && own.endsWith(GROWTH) ? own.replace(GROWTH, "") : own;
}

/**
 * @param {HTMLElement} table
 * @param {Column[]} columns
 * @param {string} sort
 */
function addHeadings(table, columns, sort) {
  const headings = append(append(table, "thead"), "tr");
  let isMarked = false;
  for (const column of columns) {
    const heading = append(headings, "th", "", column.style);
    const button = append(heading, "button", column.title);
    button.dataset.key = column.title;
    button.addEventListener("click", () => go({ sort: nextSort(column.sort, sort) }));
    if (column.sort.endsWith(GROWTH)) button.title = "What grew, then what shrank, then the largest changes";
    const isBySize = sort + GROWTH === column.sort;
    if (isMarked || !(isBySize || sort.replace(/^-/, "") === column.sort)) continue;
    isMarked = true;
    const ascends = TEXT_SORTS.includes(column.sort) === (sort === column.sort);
    heading.setAttribute("aria-sort", isBySize ? "other" : ascends ? "ascending" : "descending");
  }
}

export function connectTable() {
  const table = byId("functions");
  byId("more").addEventListener("click", () => {
    const shown = table.querySelectorAll("tbody tr").length;
    go({ rows: String(shown + MORE_ROWS) }, true);
    focusAddedRow(table, shown);
  });
}

/** @param {Row | undefined} chosen */
export function markChosen(chosen) {
  const table = byId("functions");
  table.querySelector(".chosen")?.classList.remove("chosen");
  table.querySelector(`.text > a[data-key="${chosen?.key}"]`)?.closest("tr")?.classList.add("chosen");
}

/**
 * @param {Analysis} analysis
 * @param {Search | undefined} search
 * @param {string} sort
 * @param {string} limit
 */
export function showTable(analysis, search, sort, limit) {
  const table = byId("functions");
  const matched = search ? analysis.rows.filter((row) => search.matches[row.key]) : analysis.rows;
  const listed = firstRows(matched, comparatorFor(analysis, sort, search), Math.max(FIRST_ROWS, parseInt(limit) || 0));
  const columns = columnsOf(analysis, listed);
  refill(table, () => {
    addHeadings(table, columns, sort || (search ? "" : "self"));
    const body = append(table, "tbody");
    for (const row of listed) {
      const line = append(body, "tr");
      for (const column of columns) column.fill(append(line, "td", "", column.style), row);
    }
  });
  const isCut = listed.length < matched.length;
  byId("function-table").classList.toggle("searched", search !== undefined);
  byId("more").hidden = !isCut;
  byId("listed").textContent = (isCut ? `${listed.length} of ` : "") + counted(matched.length, analysis.grouping.noun) +
    (isComparison ? " changed" : "") + (search ? `, of those that match${sort || !listed.length ? "" : "; the best names first"}` : "");
}
