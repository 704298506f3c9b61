// What Lean's runtime spent for each row, in the chosen threads.
import { fillName, namesFor } from "./cells.js";
import { data } from "./data.js";
import { append, byId, refill } from "./dom.js";
import { percent, rounded } from "./figures.js";

/** @typedef {ReturnType<typeof countCosts>} Costs */

const CELLS_IN_COST = 4;
const MAX_ROWS = 20;

/** @param {Analysis} analysis */
export function countCosts(analysis) {
  const { cells, kinds } = data.costs ?? { cells: [], kinds: [] };
  const { grouping, isChosen } = analysis;
  const sums = kinds.map(() => 0);
  /** @type {Map<number, {sum: number, byKind: number[]}>} */
  const byKey = new Map();
  for (let at = 0; at < cells.length; at += CELLS_IN_COST) {
    const thread = cells[at], kind = cells[at + 2], weight = cells[at + 3];
    if (!isChosen[thread]) continue;
    sums[kind] += weight;
    const key = grouping.keyOfCost?.(thread, cells[at + 1]);
    if (key === undefined) continue;
    const costs = byKey.get(key) ?? { sum: 0, byKind: kinds.map(() => 0) };
    costs.sum += weight;
    costs.byKind[kind] += weight;
    byKey.set(key, costs);
  }
  const rows = [...byKey].filter(([, { sum }]) => sum > 0).sort(([, a], [, b]) => b.sum - a.sum)
    .map(([key, { byKind }]) => ({ row: grouping.rows[key], byKind }));
  return { analysis, sums, rows };
}

/** @param {Costs} costs */
function explain({ analysis: { whole }, sums }) {
  const { kinds, large } = /** @type {NonNullable<typeof data.costs>} */ (data.costs);
  byId("cost-meanings").replaceChildren();
  for (const [kind, sum] of [...sums.entries()].sort(([, a], [, b]) => b - a)) {
    const [name, meaning] = kinds[kind];
    if (sum > 0 && sum >= large * whole.now) append(byId("cost-meanings"), "p", `${name} (${percent(sum, whole.now)}): ${meaning}.`);
  }
}

/**
 * @param {Costs} costs
 * @param {Search | undefined} search
 * @param {string} scope
 * @param {boolean} isRegrouped Whether they are of another grouping than the view's.
 */
export function showCosts(costs, search, scope, isRegrouped) {
  byId("costs").hidden = !data.costs?.cells.length;
  if (!data.costs?.cells.length) return;
  const { kinds } = data.costs;
  const { grouping } = costs.analysis;
  const listed = costs.rows.filter(({ row }) => !search || search.matches[row.key]).slice(0, MAX_ROWS);
  byId("cost-noun").textContent = grouping.noun;
  byId("cost-scope").textContent = `${listed.length ? `In ${data.unit}` : "Nothing"}, for ${scope}` +
    (isRegrouped ? ", whatever the grouping and the search." : search ? ", and only what the search matches." : ".");
  const table = byId("cost-table");
  const names = namesFor(grouping, listed.map(({ row }) => row), isRegrouped ? { by: grouping.by, merged: "", zoom: "" } : {});
  const shownKinds = [...kinds.keys()].filter((kind) => costs.sums[kind] !== 0);
  table.hidden = listed.length === 0;
  refill(table, () => {
    const headings = append(append(table, "thead"), "tr");
    for (const kind of shownKinds) append(headings, "th", kinds[kind][0]).title = kinds[kind][1];
    append(headings, "th", grouping.heading, "text");
    const body = append(table, "tbody");
    for (const { row, byKind } of listed) {
      const line = append(body, "tr");
      for (const kind of shownKinds) append(line, "td", byKind[kind] ? rounded(byKind[kind]) : "");
      fillName(append(line, "td", "", "text"), row, names);
    }
  });
  explain(costs);
}
