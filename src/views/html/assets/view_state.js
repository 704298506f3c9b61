// What the page shows is decided by its URL alone, so that Back, reload and a copied link need nothing more.
import { enterPosition, leavePosition } from "./positions.js";

/** The members of the URL's fragment, each as it is when it is left out. */
const DEFAULT_VIEW = {
  thread: "",
  by: "function",
  /** A column's name, after "-" for its other direction. Without one, the best matches and the heaviest come first. */
  sort: "",
  search: "",
  inverted: "",
  /** The function at which the flame graph starts. */
  merged: "",
  zoom: "",
  /** The chosen function. */
  fn: "",
  /** How many each list shows, if more were asked for. */
  rows: "",
  callers: "",
  callees: "",
};
/** @typedef {typeof DEFAULT_VIEW} View */

const VIEW_KEYS = /** @type {(keyof View)[]} */ (Object.keys(DEFAULT_VIEW));

/** @type {[limit: keyof View, decidesList: (keyof View)[]][]} Another list starts short again. */
const LIMITS = [["rows", ["thread", "by", "sort", "search"]], ["callers", ["fn"]], ["callees", ["fn"]]];

let parsed = { hash: "", view: DEFAULT_VIEW };

/** @returns {Readonly<View>} */
export function currentView() {
  const { hash } = location;
  if (hash === parsed.hash) return parsed.view;
  const members = new URLSearchParams(hash.slice(1));
  parsed = { hash, view: { ...DEFAULT_VIEW } };
  for (const key of VIEW_KEYS) parsed.view[key] = members.get(key) ?? DEFAULT_VIEW[key];
  return parsed.view;
}

/**
 * A link to the current view, with changes.
 * @param {Partial<View>} changes
 */
export function linkTo(changes) {
  const current = currentView();
  const view = { ...current, ...changes };
  for (const [limit, keys] of LIMITS) if (keys.some((key) => view[key] !== current[key])) view[limit] = "";
  const members = VIEW_KEYS.filter((key) => view[key] !== DEFAULT_VIEW[key]).map((key) => [key, view[key]]);
  return `#${new URLSearchParams(members)}`;
}

/** @type {WeakMap<Element, () => string>} */
const targets = new WeakMap();

/**
 * @param {HTMLAnchorElement} anchor
 * @param {() => string} target
 */
function lead(anchor, target) {
  targets.set(anchor, target);
  anchor.href = "#"; // So that it can take the focus before `updateLinks`.
}

/**
 * Makes an anchor lead to whichever view is current, with changes.
 * @param {HTMLAnchorElement} anchor
 * @param {Partial<View>} changes
 */
export const leadTo = (anchor, changes) => lead(anchor, () => linkTo(changes));

/**
 * The link carries the view, for the way back, and the file, since a report that is made again may give the page's name
 * to another.
 * @param {HTMLAnchorElement} anchor
 * @param {{page: string, file: string, line?: number}} place
 */
export const leadToSource = (anchor, { page, file, line }) => lead(anchor, () =>
  `${page}?${new URLSearchParams({ file, view: parsed.hash.slice(1) })}${line ? `#L${line}` : ""}`);

function updateLinks() {
  for (const anchor of document.querySelectorAll("a")) {
    const target = targets.get(anchor)?.();
    if (target !== undefined && target !== anchor.getAttribute("href")) anchor.href = target;
  }
}

/** @typedef {(view: View, position?: Position) => void} Draw */

/** @type {Draw} */
let drawView = () => {};

/**
 * @param {string} link
 * @param {boolean} replaces Whether Back is to pass over the view that is left.
 */
function follow(link, replaces) {
  if (link === linkTo({})) return;
  leavePosition();
  history[replaces ? "replaceState" : "pushState"](String(Math.random()), "", link);
  enterPosition();
  drawView(currentView());
}

/** @param {Partial<View>} changes */
export const go = (changes, replaces = false) => follow(linkTo(changes), replaces);

/**
 * Calls `draw` now, and whenever the view changes. A view that is come back to has a position.
 * @param {Draw} draw
 */
export function watchView(draw) {
  drawView = (view, position) => {
    draw(view, position);
    updateLinks();
  };
  addEventListener("popstate", () => {
    leavePosition();
    drawView(currentView(), enterPosition());
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault(); // The browser would scroll to the top for a bare "#".
    if (event.detail <= 1) follow(link.getAttribute("href") ?? "", false);
  });
  drawView(currentView(), enterPosition());
}
