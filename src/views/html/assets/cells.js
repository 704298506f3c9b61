// The cells that the page's tables share.
import { isComparison } from "./data.js";
import { append } from "./dom.js";
import { amount, amountText, shareText } from "./figures.js";
import { linkTo } from "./view_state.js";

/** @typedef {import("./figures.js").Weight} Weight */
/** @typedef {import("./grouping.js").Row} Row */

/**
 * @param {HTMLElement} cell
 * @param {Weight} weight
 */
export function fillAmount(cell, weight) {
  cell.textContent = amountText(weight);
}

/**
 * @param {HTMLElement} cell
 * @param {Weight} weight
 * @param {Weight} whole
 */
export function fillShare(cell, weight, whole) {
  cell.textContent = shareText(weight, whole);
  cell.classList.add("share");
  if (isComparison) cell.classList.add(amount(weight) > 0 ? "more" : "less");
  cell.style.setProperty("--share", cell.textContent.replace(/^[+-]/, ""));
}

/**
 * @param {HTMLElement} cell
 * @param {Row} row
 */
export function fillName(cell, row) {
  const link = append(cell, "a", row.name || "(unnamed)");
  link.href = linkTo({ fn: row.id });
  link.title = row.name;
  link.dataset.key = String(row.key);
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
  if (place instanceof HTMLAnchorElement) place.href = `${row.page}#L${row.line}`;
}
