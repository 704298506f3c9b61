// Draws index.html from its URL. Each figure is worked out again only when what it depends on has changed.
import { Analysis } from "./analysis.js";
import { connectControls, showControls } from "./controls.js";
import { data } from "./data.js";
import { byId } from "./dom.js";
import { FlameGraph } from "./flame_graph.js";
import { FlameTree } from "./flame_tree.js";
import { peekAt, showPeek } from "./function_panel.js";
import { FunctionTable, sortedRows } from "./function_table.js";
import { groupBy, groupingNames } from "./grouping.js";
import { unpack } from "./stacks.js";
import { threadChoices } from "./threads.js";
import { linkTo, watchView } from "./view_state.js";

/** @typedef {import("./view_state.js").View} View */

/**
 * Makes a function that keeps its latest results.
 * @template {unknown[]} Arguments, Result
 * @param {(...given: Arguments) => Result} compute
 * @returns {(...given: Arguments) => Result}
 */
function remembering(compute, capacity = 1) {
  /** @type {{given: Arguments, result: Result}[]} */
  let kept = [];
  return (...given) => {
    const entry = kept.find((each) => each.given.every((value, i) => value === given[i])) ?? { given, result: compute(...given) };
    kept = [entry, ...kept.filter((each) => each !== entry)].slice(0, capacity);
    return entry.result;
  };
}

/**
 * A link may have been made for another report.
 * @param {View} view
 * @returns {View}
 */
const withKnownChoices = (view) => ({
  ...view,
  by: groupingNames.includes(view.by) ? view.by : "function",
  thread: threadChoices.some(({ id }) => id === view.thread) ? view.thread : "",
});

class Page {
  /** @param {import("./stacks.js").Samples} samples */
  constructor(samples) {
    this.groupingFor = remembering((/** @type {string} */ by) => groupBy(samples, by), groupingNames.length);
    this.analysisFor = remembering((/** @type {string} */ by, /** @type {string} */ thread) =>
      new Analysis(samples, this.groupingFor(by), threadChoices.find(({ id }) => id === thread)?.threads, this.groupingFor("function")),
    2 * groupingNames.length);
    this.searchFor = remembering((/** @type {Analysis} */ analysis, /** @type {string} */ query) =>
      query ? analysis.search(query) : undefined);
    this.treeFor = remembering((/** @type {ConstructorParameters<typeof FlameTree>} */ ...given) => new FlameTree(...given), 2);
    this.rowsFor = remembering(sortedRows);
    this.peekFor = remembering(peekAt);
    this.table = new FunctionTable();
    /** @type {FlameGraph | undefined} */
    this.flameGraph = undefined;
  }

  /** Makes the other groupings while the page is idle, a short step at a time. */
  prepareGroupings() {
    const steps = groupingNames.flatMap((by) => [() => this.groupingFor(by), () => this.analysisFor(by, "")]);
    const next = () => {
      steps.shift()?.();
      if (steps.length > 0) window.requestIdleCallback?.(next);
    };
    next();
  }

  /** @param {View} view */
  draw(view) {
    const analysis = this.analysisFor(view.by, view.thread);
    const [chosen, merged] = [view.fn, view.merged].map((id) => analysis.grouping.rowById.get(id));
    const search = this.searchFor(analysis, view.search);
    const tree = this.treeFor(analysis, view.inverted !== "", merged);
    (this.flameGraph ??= new FlameGraph(tree)).show(tree, view.zoom, { search, chosen });
    showControls(view, analysis, { search, merged });
    this.table.show(analysis, this.rowsFor(analysis, view.sort), { sort: view.sort, search, chosen });
    showPeek(this.peekFor(analysis, chosen));

    const regrouped = view.by === "function" ? {} : { by: "function", merged: "", zoom: "" };
    for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-row]"))) {
      link.href = linkTo({ ...regrouped, fn: this.groupingFor("function").rows[Number(link.dataset.row)].id });
    }
  }
}

/**
 * On a narrow screen, or from the runtime's costs, the panel is out of sight when a name is followed.
 * @param {MouseEvent} event
 */
function revealPanel({ target }) {
  if (target instanceof Element && target.matches(".text > a[href^='#']")) {
    byId("peek").querySelector("h2")?.scrollIntoView({ block: "nearest" });
  }
}

unpack(data.profiles).then((samples) => {
  const page = new Page(samples);
  connectControls(samples);
  watchView((view) => page.draw(withKnownChoices(view)));
  addEventListener("click", revealPanel);
  document.body.classList.add("drawn");
  page.prepareGroupings();
});
