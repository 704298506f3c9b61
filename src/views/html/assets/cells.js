// The cells that the page's tables share.
import { isComparison } from "./data.js";
import { append } from "./dom.js";
import { amount, amountText, percent, rounded, shareText } from "./figures.js";
import { shortNames } from "./names.js";
import { leadTo, leadToSource } from "./view_state.js";

/** @typedef {Partial<View>} Changes */

/**
 * @param {HTMLElement} cell
 * @param {Weight} weight
 */
function colourChange(cell, weight) {
  if (isComparison && amount(weight) !== 0) cell.classList.add(amount(weight) > 0 ? "more" : "less");
}

/**
 * @param {HTMLElement} cell
 * @param {Weight} weight
 */
export function fillAmount(cell, weight) {
  cell.textContent = amountText(weight);
  colourChange(cell, weight);
}

/**
 * @param {HTMLElement} cell
 * @param {Weight} weight
 * @param {Weight} whole
 */
export function fillShare(cell, weight, whole) {
  cell.textContent = shareText(weight, whole);
  cell.classList.add("share");
  colourChange(cell, weight);
  cell.style.setProperty("--share", cell.textContent.replace(/^[+-]/, ""));
}

/**
 * What `fillName` needs for a list of rows.
 * @param {Grouping} grouping
 * @param {Row[]} listed
 * @param {Changes} changes What else their links change.
 */
export const namesFor = ({ names }, listed, changes = {}) => ({ names, short: shortNames(listed.map((row) => row.name)), changes });

/**
 * @param {HTMLElement} cell
 * @param {Row} row
 * @param {ReturnType<typeof namesFor>} list
 */
export function fillName(cell, row, { names, short, changes }) {
  const link = append(cell, "a", short.get(row.name) || "(unnamed)");
  leadTo(link, { ...changes, fn: names.idOf(row) });
  link.title = row.name;
  link.dataset.key = String(row.key);
  const qualifier = row.meaning ?? names.qualifier(row);
  if (qualifier) append(cell, "small", ` ${qualifier}`);
}

/**
 * The row's hottest line, as a link if that has a page.
 * @param {HTMLElement} cell
 * @param {Row} row
 * @param {string} path As much of the file's as is to be shown.
 */
export function fillPlace(cell, row, path) {
  const place = append(cell, row.page ? "a" : "span", path + (path && row.line ? `:${row.line}` : ""));
  place.title = row.file;
  if (place instanceof HTMLAnchorElement) leadToSource(place, row);
}

/**
 * "12 (3.4%)", of the theorem's weight.
 * @param {number | undefined} part
 * @param {Analysis} analysis
 * @param {Row} row
 */
const partText = (part, analysis, row) => (part ? `${rounded(part)} (${percent(part, analysis.self(row).now)})` : "");

/**
 * @param {Analysis} analysis
 * @param {Row} row
 */
export const kernelText = (analysis, row) => partText(analysis.parts?.[row.key].kernel, analysis, row);

/**
 * @param {Analysis} analysis
 * @param {Row} row
 */
export function tacticText(analysis, row) {
  const parts = analysis.parts?.[row.key];
  return parts?.tactic ? `${partText(parts.inTactic, analysis, row)} ${parts.tactic}` : "";
}
