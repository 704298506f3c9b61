// The search box, the choices of thread and grouping, and the flame graph's buttons.
import { data, isComparison } from "./data.js";
import { append, byId, isShortcut } from "./dom.js";
import { counted, percent, rounded, weightPhrase } from "./figures.js";
import { groupings, nounOf } from "./grouping.js";
import { allThreads, scopeOf, threadChoices } from "./threads.js";
import { currentView, go, leadToSource, linkTo } from "./view_state.js";

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const threadMenu = /** @type {HTMLSelectElement} */ (byId("thread"));
const groupingMenu = /** @type {HTMLSelectElement} */ (byId("by"));

const KIND_HEADINGS = { process: "Processes", name: "Threads by name", thread: "Threads" };
/** Its headings and a few rows. */
const TABLE_IN_VIEW_PIXELS = 150;

/** The view that the last key in the search box led to. Back undoes a run of keys at once. */
let typedLink = "";

/** @param {Samples} samples */
function fillThreadMenu({ threads, weights }) {
  const byThread = new Float64Array(allThreads.length);
  threads.forEach((thread, stack) => (byThread[thread] += Math.abs(weights[stack])));
  const whole = byThread.reduce((sum, weight) => sum + weight, 0);
  const weighed = threadChoices.map((choice) => (
    { ...choice, weight: choice.threads.reduce((sum, thread) => sum + byThread[thread], 0) }));
  for (const kind of new Set(threadChoices.map((choice) => choice.kind))) {
    const group = append(threadMenu, "optgroup");
    group.label = KIND_HEADINGS[kind];
    for (const choice of weighed.filter((each) => each.kind === kind).sort((a, b) => b.weight - a.weight)) {
      const count = kind === "name" && !isComparison ? ` ×${choice.threads.length}` : "";
      append(group, "option", `${choice.label}${count} · ${percent(choice.weight, whole)}`).value = choice.id;
    }
  }
  threadMenu.hidden = threadChoices.length < 2;
}

/** Brings the table to the top of the screen and keeps it there, unless it is in view below the graph. */
function searchAsTyped() {
  const table = byId("function-table");
  const { top } = table.getBoundingClientRect();
  const isInView = top > parseFloat(getComputedStyle(table).scrollMarginTop) + 1 &&
    top < (visualViewport?.height ?? innerHeight) - TABLE_IN_VIEW_PIXELS;
  go({ search: searchBox.value }, typedLink === linkTo({}));
  typedLink = linkTo({});
  if (!isInView) table.scrollIntoView();
}

/** @param {Samples} samples */
export function connectControls(samples) {
  fillThreadMenu(samples);
  for (const link of byId("files").querySelectorAll("a")) {
    leadToSource(link, { page: link.getAttribute("href") ?? "", file: link.textContent ?? "" });
  }
  for (const by of groupings.keys()) append(groupingMenu, "option", `By ${nounOf(by)}`).value = by;
  threadMenu.addEventListener("change", () => go({ thread: threadMenu.value, zoom: "" }));
  groupingMenu.addEventListener("change", () => go({ by: groupingMenu.value, merged: "", zoom: "", fn: "" }));
  searchBox.addEventListener("input", searchAsTyped);
  searchBox.addEventListener("blur", () => (typedLink = ""));
  addEventListener("popstate", () => (typedLink = ""));
  byId("invert").addEventListener("click", () => go({ inverted: currentView().inverted ? "" : "1", zoom: "" }));
  byId("unmerge").addEventListener("click", () => {
    byId("flame").focus({ preventScroll: true }); // The button is about to go.
    go({ merged: "", zoom: "" });
  });
  byId("reset").addEventListener("click", () => go({ zoom: "" }));
  addEventListener("keydown", (event) => {
    // Browsers take a link that is under a sticky heading to be in view.
    if (event.key === "Tab") setTimeout(() => document.querySelector("main :focus")?.scrollIntoView({ block: "nearest" }));
    if (event.key !== "/" || !isShortcut(event)) return;
    event.preventDefault();
    searchBox.focus({ preventScroll: true });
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
 * @param {{search?: Search, merged?: Row, threads?: ThreadChoice}} found
 */
export function showControls(view, analysis, { search, merged, threads }) {
  const { whole, rows, grouping } = analysis;
  if (searchBox.value !== view.search) searchBox.value = view.search;
  threadMenu.value = view.thread;
  groupingMenu.value = view.by;
  byId("figures").textContent = isComparison
    ? weightPhrase(whole, whole)
    : `${rounded(whole.now)} ${data.unit} in ${counted(rows.length, grouping.noun)}`;
  byId("scope").textContent = threads ? `, in ${scopeOf(threads)}` : "";
  byId("files-scope").hidden = !threads && !search;
  byId("matched").textContent = search ? searchPhrase(analysis, search) : "";
  byId("invert").setAttribute("aria-pressed", String(view.inverted !== ""));
  byId("unmerge").hidden = !merged;
  byId("merged").textContent = merged?.name ?? "";
  byId("reset").setAttribute("aria-disabled", String(view.zoom === ""));
}
