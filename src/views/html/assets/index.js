// Draws index.html from its URL. Each figure is worked out, and each table drawn, again only when what it depends on
// has changed.
/// <reference path="./types.d.ts" />
import { Analysis } from "./analysis.js";
import { showBundle } from "./bundle_list.js";
import { connectControls, showControls } from "./controls.js";
import { countCosts, showCosts } from "./cost_table.js";
import { data } from "./data.js";
import { append, byId } from "./dom.js";
import { boxAt } from "./flame_address.js";
import { FlameGraph } from "./flame_graph.js";
import { FlameTree } from "./flame_tree.js";
import { connectPanel, peekAt, showPeek } from "./function_panel.js";
import { connectTable, markChosen, showTable } from "./function_table.js";
import { groupings } from "./grouping.js";
import { unpack } from "./stacks.js";
import { scopeOf, threadChoices } from "./threads.js";
import { watchView } from "./view_state.js";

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
 * @param {(string | false | undefined)[]} doubts
 */
function showDoubts(doubts) {
  const said = [...new Set(doubts.filter(Boolean))].join(" ");
  byId("stale").hidden = !said;
  byId("stale").replaceChildren();
  if (said) append(byId("stale"), "b", "The link was made for another report.").after(` ${said}`);
}

/**
 * @param {Analysis} analysis
 * @param {Row | undefined} merged
 * @param {ThreadChoice | undefined} threads
 */
function whyEmpty({ weights }, merged, threads) {
  if (merged && weights.some((weight) => weight !== 0)) return `${merged.name} has no weight in ${scopeOf(threads)}.`;
  return `No sample in ${threads ? scopeOf(threads) : "this profile"} has any weight.`;
}

class Page {
  /** @param {Samples} samples */
  constructor(samples) {
    /** @type {(by: string) => Grouping} */
    this.groupingFor = remembering((by) => /** @type {Grouping} */ (groupings.get(by)?.(samples, this.groupingFor)), groupings.size);
    this.analysisFor = remembering((/** @type {string} */ by, /** @type {ThreadChoice | undefined} */ choice) =>
      new Analysis(samples, this.groupingFor(by), choice?.threads, this.groupingFor("function")), 2 * groupings.size);
    this.searchFor = remembering((/** @type {Analysis} */ analysis, /** @type {string} */ query) =>
      query ? analysis.search(query) : undefined);
    this.treeFor = remembering((/** @type {ConstructorParameters<typeof FlameTree>} */ ...given) => new FlameTree(...given), 2);
    this.boxFor = remembering(boxAt);
    this.peekFor = remembering(peekAt);
    this.costsFor = remembering(countCosts);
    this.showBundle = remembering(showBundle);
    this.showTable = remembering(showTable);
    this.showPeek = remembering(showPeek);
    this.showCosts = remembering(showCosts);
    /** @type {FlameGraph | undefined} */
    this.flameGraph = undefined;
  }

  /** Makes the other groupings while the page is idle, a short step at a time. */
  prepareGroupings() {
    const steps = [...groupings.keys()].flatMap((by) => [() => this.groupingFor(by), () => this.analysisFor(by, undefined)]);
    const next = () => {
      steps.shift()?.();
      if (steps.length > 0) window.requestIdleCallback?.(next);
    };
    next();
  }

  /**
   * @param {View} view
   * @param {Position} [position]
   */
  draw(view, position) {
    const by = groupings.has(view.by) ? view.by : "function";
    const threads = threadChoices.find(({ id }) => id === view.thread);
    const analysis = this.analysisFor(by, threads);
    const [chosen, merged] = [view.fn, view.merged].map((id) => analysis.grouping.names.find(id));
    const search = this.searchFor(analysis, view.search.trim());
    const tree = this.treeFor(analysis, view.inverted !== "", merged.row);
    const zoomed = this.boxFor(tree, view.zoom);
    showDoubts([
      by !== view.by && `This one has no grouping by ${view.by}.`,
      view.thread !== "" && !threads && `This one has no ${view.thread.replace(/^name:/, "thread:").replace(":", " ")}, so all threads are shown.`,
      chosen.doubt, merged.doubt,
      !zoomed && "The calls that it zoomed to are gone, so the whole graph is shown.",
    ]);

    byId("flame-empty").textContent = tree.root.width === 0 ? whyEmpty(analysis, merged.row, threads) : "";
    (this.flameGraph ??= new FlameGraph(tree)).show(tree, zoomed ?? tree.root, { search, chosen: chosen.row });
    this.showPeek(this.peekFor(analysis, chosen.row), view.callers, view.callees);
    this.showBundle(tree, zoomed ?? tree.root, search);
    showControls({ ...view, by, thread: threads?.id ?? "" }, analysis, { search, merged: merged.row, threads });
    this.showTable(analysis, search, view.sort, view.rows);
    markChosen(chosen.row);
    const isRegrouped = !analysis.grouping.keyOfCost;
    const costs = this.costsFor(isRegrouped ? this.analysisFor("function", threads) : analysis);
    this.showCosts(costs, isRegrouped ? undefined : search, scopeOf(threads), isRegrouped);
    if (!position) return;
    this.flameGraph.scrollTo(position.graph);
    scrollTo(0, position.page);
  }
}

unpack(data.profiles).then((samples) => {
  const page = new Page(samples);
  connectControls(samples);
  connectTable();
  watchView((view, position) => page.draw(view, position));
  connectPanel();
  document.body.classList.add("drawn");
  page.prepareGroupings();
});
