// The chosen function: its weights, its source, who calls it and what it calls.
import { fillAmount, fillName, fillPlace, fillShare } from "./cells.js";
import { append, byId, refill } from "./dom.js";
import { weightPhrase } from "./figures.js";
import { linkTo } from "./view_state.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */
/** @typedef {import("./analysis.js").Edge} Edge */
/** @typedef {import("./grouping.js").Row} Row */
/** @typedef {{analysis: Analysis, row: Row, callers: Edge[], callees: Edge[], limits: Record<string, number>}} Peek */

const FIRST_EDGES = 10;
const MORE_EDGES = 200;

/**
 * @param {Analysis} analysis
 * @param {Row | undefined} row
 * @returns {Peek | undefined}
 */
export const peekAt = (analysis, row) =>
  row && { analysis, row, ...analysis.neighbours(row), limits: { callers: FIRST_EDGES, callees: FIRST_EDGES } };

/**
 * @param {HTMLElement} panel
 * @param {Peek} peek
 * @param {"callers" | "callees"} kind
 */
function appendEdges(panel, peek, kind) {
  const edges = peek[kind];
  append(append(panel, "h3", kind === "callers" ? "Callers" : "Callees"), "small", edges.length ? String(edges.length) : "none");
  const table = append(panel, "table");
  table.id = kind;
  for (const { row, weight } of edges.slice(0, peek.limits[kind])) {
    const line = append(table, "tr");
    fillAmount(append(line, "td"), weight);
    fillShare(append(line, "td"), weight, peek.analysis.whole);
    fillName(append(line, "td", "", "text"), row);
  }
  if (edges.length <= peek.limits[kind]) return;
  const more = append(panel, "button", `Show more ${kind}`, "button");
  more.dataset.key = kind;
  more.addEventListener("click", () => {
    peek.limits[kind] += MORE_EDGES;
    showPeek(peek);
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
  fact("Self", weightPhrase(analysis.self(row), analysis.whole));
  fact("Total", weightPhrase(analysis.total(row), analysis.whole));
  if (row.calls) fact("Calls", String(row.calls));
  if (row.file) fillPlace(fact("Source"), row, row.file);
  if (row.lib) fact("Library", row.lib);

  const actions = append(panel, "p", "", "actions");
  for (const [text, inverted] of [["Merge its calls", ""], ["Merge its callers", "1"]]) {
    const link = append(actions, "a", text, "button");
    link.href = linkTo({ merged: row.id, inverted, zoom: "" });
    link.dataset.key = text;
    link.addEventListener("click", () => byId("flame-graph").scrollIntoView({ block: "nearest" }));
  }
}

/** @param {Peek | undefined} peek */
export function showPeek(peek) {
  const panel = byId("peek");
  panel.classList.toggle("unused", !peek);
  refill(panel, () => {
    if (!peek) {
      append(panel, "p", "Choose a box or a row to see its callers and callees.", "note");
      return;
    }
    const close = append(panel, "a", "×", "close");
    close.href = linkTo({ fn: "" });
    close.setAttribute("aria-label", "Close");
    append(panel, "h2", peek.row.name || "(unnamed)");
    appendFacts(panel, peek);
    appendEdges(panel, peek, "callers");
    appendEdges(panel, peek, "callees");
  });
}
