// What the page shows is decided by its URL alone, so that Back, reload and a copied link need nothing more.

/** The members of the URL's fragment, each as it is when it is left out. */
const DEFAULT_VIEW = {
  thread: "",
  by: "function",
  /** A column's name, after "-" for its other direction. */
  sort: "self",
  search: "",
  inverted: "",
  /** The function at which the flame graph starts. */
  merged: "",
  zoom: "",
  /** The chosen function. */
  fn: "",
};
/** @typedef {typeof DEFAULT_VIEW} View */

const VIEW_KEYS = /** @type {(keyof View)[]} */ (Object.keys(DEFAULT_VIEW));

export function currentView() {
  const members = new URLSearchParams(location.hash.slice(1));
  const view = { ...DEFAULT_VIEW };
  for (const key of VIEW_KEYS) view[key] = members.get(key) ?? view[key];
  return view;
}

/**
 * A link to the current view, with changes.
 * @param {Partial<View>} changes
 */
export function linkTo(changes) {
  const view = { ...currentView(), ...changes };
  const members = VIEW_KEYS.filter((key) => view[key] !== DEFAULT_VIEW[key]).map((key) => [key, view[key]]);
  return `#${new URLSearchParams(members)}`;
}

/** @type {(view: View) => void} */
let drawView = () => {};

/**
 * @param {string} link
 * @param {boolean} replaces Whether Back is to pass over the view that is left.
 */
function follow(link, replaces) {
  if (link === linkTo({})) return;
  history[replaces ? "replaceState" : "pushState"](null, "", link);
  drawView(currentView());
}

/** @param {Partial<View>} changes */
export const go = (changes, replaces = false) => follow(linkTo(changes), replaces);

/**
 * Calls `draw` now, and whenever the view changes.
 * @param {(view: View) => void} draw
 */
export function watchView(draw) {
  drawView = draw;
  addEventListener("popstate", () => draw(currentView()));
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault(); // The browser would scroll to the top for a bare "#".
    if (event.detail <= 1) follow(link.getAttribute("href") ?? "", false);
  });
  draw(currentView());
}
