// The search box, the choices of thread and grouping, and the flame graph's buttons.
import { data, isComparison } from "./data.js";
import { append, byId, isShortcut } from "./dom.js";
import { counted, percent, rounded, weightPhrase } from "./figures.js";
import { groupingNames, nounOf } from "./grouping.js";
import { allThreads, threadChoices } from "./threads.js";
import { currentView, go, linkTo } from "./view_state.js";

/** @typedef {import("./analysis.js").Analysis} Analysis */
/** @typedef {import("./analysis.js").Search} Search */
/** @typedef {import("./grouping.js").Row} Row */
/** @typedef {import("./view_state.js").View} View */

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const threadMenu = /** @type {HTMLSelectElement} */ (byId("thread"));
const groupingMenu = /** @type {HTMLSelectElement} */ (byId("by"));

/** The view that the last key in the search box led to. Back undoes a run of keys at once. */
let typedLink = "";

/** @param {import("./stacks.js").Samples} samples */
function fillThreadMenu({ threads, weights }) {
  const byThread = new Float64Array(allThreads.length);
  threads.forEach((thread, stack) => (byThread[thread] += Math.abs(weights[stack])));
  const whole = byThread.reduce((sum, weight) => sum + weight, 0);
  const weighed = threadChoices.map((choice) => (
    { ...choice, weight: choice.threads.reduce((sum, thread) => sum + byThread[thread], 0) }));
  for (const kind of new Set(threadChoices.map((choice) => choice.kind))) {
    const group = append(threadMenu, "optgroup");
    group.label = kind;
    for (const choice of weighed.filter((each) => each.kind === kind).sort((a, b) => b.weight - a.weight)) {
      append(group, "option", `${choice.label} · ${percent(choice.weight, whole)}`).value = choice.id;
    }
  }
  threadMenu.hidden = threadChoices.length < 2;
}

/** @param {import("./stacks.js").Samples} samples */
export function connectControls(samples) {
  fillThreadMenu(samples);
  for (const by of groupingNames) append(groupingMenu, "option", `By ${nounOf(by)}`).value = by;
  threadMenu.addEventListener("change", () => go({ thread: threadMenu.value, zoom: "" }));
  groupingMenu.addEventListener("change", () => go({ by: groupingMenu.value, merged: "", zoom: "", fn: "" }));
  searchBox.addEventListener("input", () => {
    go({ search: searchBox.value }, typedLink === linkTo({}));
    typedLink = linkTo({});
  });
  searchBox.addEventListener("blur", () => (typedLink = ""));
  addEventListener("popstate", () => (typedLink = ""));
  byId("invert").addEventListener("click", () => go({ inverted: currentView().inverted ? "" : "1", zoom: "" }));
  byId("unmerge").addEventListener("click", () => go({ merged: "", zoom: "" }));
  byId("reset").addEventListener("click", () => go({ zoom: "" }));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || !isShortcut(event)) return;
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  });
}

/**
 * @param {Analysis} analysis
 * @param {Search} search
 */
function searchPhrase(analysis, { matches, weight, isExpression }) {
  const { noun, rows } = analysis.grouping;
  const count = rows.filter((row) => matches[row.key] && (analysis.total(row).now || analysis.total(row).base || row.calls)).length;
  const phrase = count ? `${counted(count, noun)} matched, in ${weightPhrase(weight, analysis.whole)}` : "Nothing matches";
  return isExpression ? phrase : `${phrase}; searched as text, since it is no regular expression`;
}

/**
 * @param {View} view
 * @param {Analysis} analysis
 * @param {{search?: Search, merged?: Row}} found
 */
export function showControls(view, analysis, { search, merged }) {
  const { whole, rows, grouping } = analysis;
  if (searchBox.value !== view.search) searchBox.value = view.search;
  threadMenu.value = view.thread;
  groupingMenu.value = view.by;
  byId("figures").textContent = isComparison
    ? weightPhrase(whole, whole)
    : `${rounded(whole.now)} ${data.unit} in ${counted(rows.length, grouping.noun)}`;
  byId("matched").textContent = search ? searchPhrase(analysis, search) : "";
  byId("invert").setAttribute("aria-pressed", String(view.inverted !== ""));
  byId("unmerge").hidden = !merged;
  byId("merged").textContent = merged?.name ?? "";
  byId("reset").setAttribute("aria-disabled", String(view.zoom === ""));
}
