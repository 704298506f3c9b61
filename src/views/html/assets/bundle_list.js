// The calls of a zoomed bundle, by name: a hundred boxes side by side have no room for any.
import { fillAmount, fillName, namesFor } from "./cells.js";
import { append, byId, refill } from "./dom.js";
import { weightPhrase } from "./figures.js";
import { addressOf } from "./flame_address.js";
import { nameOfBox } from "./flame_painter.js";

/**
 * @param {FlameTree} tree
 * @param {Box} zoomed
 * @param {Search | undefined} search
 */
export function showBundle(tree, zoomed, search) {
  const list = byId("bundle-calls");
  if (!zoomed.members && list.matches(":focus-within")) byId("flame").focus({ preventScroll: true });
  byId("bundle").hidden = !zoomed.members;
  const { members = [] } = zoomed;
  const { grouping, whole } = tree.analysis;
  byId("bundle-weight").textContent = zoomed.members ? `${nameOfBox(zoomed)}: ${weightPhrase(zoomed, whole)}` : "";
  const names = namesFor(grouping, members.map(({ row }) => /** @type {Row} */ (row)));
  refill(list, () => {
    for (const member of members) {
      const item = append(list, "li", "", search && tree.matchedWidth(member, search) > 0 ? "matched" : "");
      fillAmount(append(item, "span"), member);
      fillName(append(item, "span"), /** @type {Row} */ (member.row), { ...names, changes: { zoom: addressOf(tree, member) } });
    }
  });
}
