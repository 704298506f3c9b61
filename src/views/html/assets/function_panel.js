// The chosen function: its weights, its source, who calls it and what it calls.
import { fillAmount, fillName, fillPlace, fillShare, kernelText, namesFor, tacticText } from "./cells.js";
import { append, byId, focusAddedRow, isShortcut, refill } from "./dom.js";
import { weightPhrase } from "./figures.js";
import { go, leadTo } from "./view_state.js";

/** @typedef {{analysis: Analysis, row: Row, callers: Edge[], callees: Edge[]}} Peek */

const FIRST_EDGES = 10;
const MORE_EDGES = 100;

/**
 * @param {Analysis} analysis
 * @param {Row | undefined} row
 * @returns {Peek | undefined}
 */
export const peekAt = (analysis, row) =>
  row && { analysis, row, ...analysis.neighbours(row) };

/**
 * @param {HTMLElement} panel
 * @param {Peek} peek
 * @param {"callers" | "callees"} kind
 * @param {string} limit
 */
function appendEdges(panel, peek, kind, limit) {
  const edges = peek[kind];
  append(append(panel, "h3", kind === "callers" ? "Callers" : "Callees"), "small", edges.length ? String(edges.length) : "none");
  const table = append(panel, "table");
  table.id = kind;
  const shown = edges.slice(0, Math.max(FIRST_EDGES, Number(limit) || 0));
  const names = namesFor(peek.analysis.grouping, shown.map(({ row }) => row));
  for (const { row, weight } of shown) {
    const line = append(table, "tr");
    fillAmount(append(line, "td"), weight);
    fillShare(append(line, "td"), weight, peek.analysis.whole);
    fillName(append(line, "td", "", "text"), row, names);
  }
  if (edges.length === shown.length) return;
  const more = append(panel, "button", `Show more ${kind}`, "button");
  more.dataset.key = kind;
  more.addEventListener("click", () => {
    go({ [kind]: String(shown.length + MORE_EDGES) }, true);
    focusAddedRow(byId(kind), shown.length);
  });
}

/**
 * @param {HTMLElement} panel
 * @param {Peek} peek
 */
function appendFacts(panel, { analysis, row }) {
  const facts = append(panel, "dl");
  /** @param {string} term */
  const fact = (term, text = "") => append(facts, "dt", term) && append(facts, "dd", text);
  if (!analysis.grouping.theorems) fact("Self", weightPhrase(analysis.self(row), analysis.whole));
  fact("Total", weightPhrase(analysis.total(row), analysis.whole));
  if (kernelText(analysis, row)) fact("Kernel", kernelText(analysis, row));
  if (tacticText(analysis, row)) fact("Tactic", tacticText(analysis, row));
  if (row.calls) fact("Calls", String(row.calls));
  if (row.file) fillPlace(fact("Source"), row, row.file);
  if (row.lib) fact("Library", row.lib);
}

/**
 * A theorem's tactics, and what they call, are in the graph of functions.
 * @param {HTMLElement} panel
 * @param {Peek} peek
 */
function appendActions(panel, { analysis: { grouping }, row }) {
  /** @type {[string, Changes][]} */
  const choices = row.asFunction
    ? [["Show its tactics and calls", { by: "function", merged: row.asFunction, fn: row.asFunction, inverted: "" }]]
    : [["Merge its calls", { inverted: "" }], ["Merge its callers", { inverted: "1" }]];
  const actions = append(panel, "p", "", "actions");
  for (const [text, changes] of choices) {
    const link = append(actions, "a", text, "button");
    leadTo(link, { merged: grouping.names.idOf(row), zoom: "", ...changes });
    link.dataset.key = text;
    link.addEventListener("click", () => byId("flame-graph").scrollIntoView({ block: "nearest" }));
  }
}

/** @type {Row | undefined} */
let shownRow;

/**
 * @param {Peek | undefined} peek
 * @param {string} callers How many to show.
 * @param {string} callees
 */
export function showPeek(peek, callers, callees) {
  const panel = byId("peek");
  panel.classList.toggle("unused", !peek);
  if (peek?.row !== shownRow) panel.scrollTop = 0;
  shownRow = peek?.row;
  refill(panel, () => {
    if (!peek) {
      append(panel, "p", "Choose a box or a row to see its callers and callees.", "note");
      return;
    }
    const close = append(panel, "a", "×", "close");
    leadTo(close, { fn: "" });
    close.title = "Close (Esc)";
    close.setAttribute("aria-label", "Close");
    const qualifier = peek.analysis.grouping.names.qualifier(peek.row);
    append(panel, "h2", peek.row.name || "(unnamed)");
    if (qualifier) append(panel, "p", qualifier, "note qualifier");
    appendFacts(panel, peek);
    appendActions(panel, peek);
    if (peek.analysis.grouping.stacks.deepest < 2) return;
    appendEdges(panel, peek, "callers", callers);
    appendEdges(panel, peek, "callees", callees);
  });
}

/** Takes the reader to the panel when a name is followed, and back to that name when it is closed. */
export function connectPanel() {
  const panel = byId("peek");
  let origin = "#flame";
  let isByKey = true;
  addEventListener("pointerdown", () => (isByKey = false), true);
  addEventListener("keydown", () => (isByKey = true), true);
  const returnToOrigin = () => {
    const element = /** @type {HTMLElement} */ (document.querySelector(origin) ?? byId("flame"));
    element.focus({ preventScroll: true });
    if (isByKey || getComputedStyle(panel).position === "static") element.scrollIntoView({ block: "nearest" });
  };
  byId("flame").addEventListener("focus", () => (origin = "#flame"));
  // Before the click redraws the table.
  addEventListener("click", ({ target }) => {
    const table = target instanceof HTMLElement && target.closest("#functions, #cost-table");
    if (table && target.matches(".text > a")) origin = `#${table.id} .text > a[data-key="${target.dataset.key}"]`;
  }, true);
  addEventListener("click", ({ target, defaultPrevented }) => {
    if (!(target instanceof Element) || !defaultPrevented) return;
    if (target.matches(".close")) returnToOrigin();
    if (!target.matches(".text > a")) return;
    if (isByKey) panel.focus({ preventScroll: true });
    panel.querySelector("dl")?.scrollIntoView({ block: "nearest" });
    panel.querySelector("h2")?.scrollIntoView({ block: "nearest" });
  });
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !isShortcut(event)) return;
    go({ fn: "" });
    returnToOrigin();
  });
}
