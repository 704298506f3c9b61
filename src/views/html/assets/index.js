// Draws the flame graph and the function table of index.html. Text from the profile reaches the page only
// through textContent and title, never as markup.
"use strict";

/**
 * @typedef {object} Data What index_page.cpp writes.
 * @property {string} unit
 * @property {number} whole
 * @property {string[]} places Libraries and files.
 * @property {[string, number, number, number, number, number, string][]} functions
 *   Name, library, file, self, total, calls and link.
 * @property {number[]} boxes Function, depth and width of each box, callers first.
 * @property {number} widestLeftOut
 */
/** @typedef {{name: string, lib: string, file: string, self: number, total: number, calls: number, link: string}} Func */
/** @typedef {{func?: Func, width: number, depth: number, caller?: Box, callees: Box[]}} Box */
/** @typedef {{title: string, key: Exclude<keyof Func, "link">, kind?: "share" | "text" | "place"}} Column */

const ROW_HEIGHT = 18;
const MIN_BOX_PIXELS = 2;
const MIN_LABEL_PIXELS = 28;
const CALLERS_IN_VIEW = 2;
const ROWS_AROUND_VIEW = 80;
const FIRST_ROWS = 30;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
/** @type {Func[]} */
const functions = data.functions.map(([name, lib, file, self, total, calls, link]) => (
  { name, lib: data.places[lib], file: data.places[file], self, total, calls, link }));
let matching = new Set(functions);
let searching = false;

/** @param {number} weight */
const rounded = (weight) =>
  weight.toFixed(data.unit === "seconds" || data.unit === "ms" || !Number.isInteger(weight) ? 2 : 0);

/** @param {number} weight */
const percent = (weight) => `${(data.whole ? (100 * weight) / data.whole : 0).toFixed(1)}%`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
function append(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

// The function table

/** @type {Column[]} */
const allColumns = [
  { title: "Self", key: "self" },
  { title: "Self %", key: "self", kind: "share" },
  { title: "Total", key: "total" },
  { title: "Total %", key: "total", kind: "share" },
  { title: "Calls", key: "calls" },
  { title: "Function", key: "name", kind: "text" },
  { title: "File", key: "file", kind: "place" },
  { title: "Library", key: "lib", kind: "place" },
];
const columns = allColumns.filter(({ key }) => key === "self" || key === "total" || functions.some((func) => func[key]));
const table = /** @type {HTMLTableElement} */ (byId("functions"));
let sortColumn = columns[0];
let descending = true;
let rowLimit = FIRST_ROWS;

/**
 * @param {HTMLElement} row
 * @param {Func} func
 * @param {Column} column
 */
function appendCell(row, func, { key, kind }) {
  const value = func[key];
  const cell = append(row, "td", "", kind);
  if (typeof value === "number") {
    cell.textContent = key === "calls" ? String(value || "") : kind === "share" ? percent(value) : rounded(value);
    if (kind === "share") cell.style.setProperty("--share", percent(Math.abs(value)));
  } else if (key === "name" && func.link) {
    append(cell, "a", value).href = func.link;
  } else if (key === "file") {
    cell.textContent = value.slice(value.lastIndexOf("/") + 1);
    cell.title = value;
  } else {
    cell.textContent = value;
  }
}

function drawTable() {
  const { key } = sortColumn;
  const sign = descending ? -1 : 1;
  const rows = [...matching].sort((a, b) => sign * (a[key] < b[key] ? -1 : a[key] > b[key] ? 1 : 0));
  table.tBodies[0].replaceChildren();
  for (const func of rows.slice(0, rowLimit)) {
    const row = append(table.tBodies[0], "tr");
    for (const column of columns) appendCell(row, func, column);
  }
  columns.forEach((column, i) => {
    table.rows[0].cells[i].ariaSort = column !== sortColumn ? null : descending ? "descending" : "ascending";
  });
  byId("more").hidden = rows.length <= rowLimit;
  const self = rows.reduce((sum, func) => sum + func.self, 0);
  byId("matches").textContent = `${Math.min(rowLimit, rows.length)} of ${rows.length}` +
    (searching ? ` matches, with ${percent(self)} of self ${data.unit}` : "");
}

function addHeadings() {
  for (const column of columns) {
    const heading = append(table.rows[0], "th", "", column.kind === "share" ? "" : column.kind);
    append(heading, "button", column.title);
    heading.addEventListener("click", () => {
      descending = column === sortColumn ? !descending : column.kind !== "text" && column.kind !== "place";
      sortColumn = column;
      drawTable();
    });
  }
}

// The flame graph

/** @returns {Box} The box above all roots. */
function readBoxes() {
  /** @type {Box[]} */
  const path = [{ width: data.whole, depth: 0, callees: [] }];
  for (let i = 0; i < data.boxes.length; i += 3) {
    const depth = data.boxes[i + 1] + 1;
    const caller = path[depth - 1];
    path[depth] = { func: functions[data.boxes[i]], width: data.boxes[i + 2], depth, caller, callees: [] };
    caller.callees.push(path[depth]);
  }
  return path[0];
}

const flame = byId("flame");
const root = readBoxes();
let zoomed = root;
let rowInView = 0; // Stacks are hundreds deep, so only the rows near this one get elements.

/**
 * A warm colour that stays the same for a name.
 * @param {string} name
 */
function colourOf(name) {
  let hash = 0;
  for (let i = 0; i < Math.min(name.length, 200); i++) hash = (hash * 31 + name.charCodeAt(i)) >>> 0;
  return `hsl(${8 + (hash % 42)} 92% ${68 + ((hash >>> 8) % 12)}%)`;
}

/**
 * @param {Box} box
 * @param {number} left From 0 to 1, like `width`.
 * @param {number} width
 * @param {boolean} labelled
 */
function drawBox(box, left, width, labelled) {
  if (Math.abs(box.depth - rowInView) > ROWS_AROUND_VIEW) return;
  const name = box.func?.name ?? "all";
  const element = append(flame, "div", labelled ? name : "");
  element.title = `${rounded(box.width)} ${data.unit} (${percent(box.width)}) ${name}`;
  element.classList.toggle("caller", box.depth < zoomed.depth);
  element.classList.toggle("match", searching && box.func !== undefined && matching.has(box.func));
  Object.assign(element.style, {
    left: `${100 * left}%`,
    width: `${100 * width}%`,
    top: `${box.depth * ROW_HEIGHT}px`,
    background: box.func ? colourOf(name) : "#e4e8ec",
  });
  element.onclick = () => zoom(box);
  element.onmouseenter = () => (byId("flame-detail").textContent = element.title);
}

function drawFlame() {
  const pixels = flame.clientWidth;
  flame.replaceChildren();
  for (let box = zoomed.caller; box; box = box.caller) drawBox(box, 0, 1, true);

  let deepest = 0;
  const waiting = [{ box: zoomed, left: 0 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const width = zoomed.width ? next.box.width / zoomed.width : 1;
    drawBox(next.box, next.left, width, width * pixels >= MIN_LABEL_PIXELS);
    deepest = Math.max(deepest, next.box.depth);
    let left = next.left;
    for (const box of next.box.callees.sort((a, b) => b.width - a.width)) {
      if ((box.width / zoomed.width) * pixels < MIN_BOX_PIXELS) break;
      waiting.push({ box, left });
      left += box.width / zoomed.width;
    }
  }
  flame.style.height = `${(deepest + 1) * ROW_HEIGHT}px`;
}

/** @param {Box} box */
function zoom(box) {
  zoomed = box;
  rowInView = box.depth;
  drawFlame();
  byId("reset").hidden = box === root;
  byId("flame-window").scrollTop = (box.depth - CALLERS_IN_VIEW) * ROW_HEIGHT;
}

// Both

/**
 * Finds the functions whose name, file or library holds every word, in any letter case.
 * @param {string} query
 */
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  searching = words.length > 0;
  matching = new Set(functions.filter(({ name, file, lib }) => {
    const text = `${name} ${file.slice(file.lastIndexOf("/") + 1)} ${lib}`.toLowerCase();
    return words.every((word) => text.includes(word));
  }));
  rowLimit = FIRST_ROWS;
  drawTable();
  drawFlame();
}

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
searchBox.addEventListener("input", () => search(searchBox.value));
byId("reset").addEventListener("click", () => zoom(root));
byId("more").addEventListener("click", () => {
  rowLimit *= 4;
  drawTable();
});
byId("flame-window").addEventListener("scroll", () => {
  const row = byId("flame-window").scrollTop / ROW_HEIGHT;
  if (Math.abs(row - rowInView) < ROWS_AROUND_VIEW / 4) return;
  rowInView = row;
  drawFlame();
});
addEventListener("resize", drawFlame);
byId("flame-note").textContent = "Click a box to zoom." +
  (data.widestLeftOut ? ` Calls of ${rounded(data.widestLeftOut)} ${data.unit} or less may be left out.` : "");
addHeadings();
search(searchBox.value);
