// Remembers how far the page and the graph were scrolled in each view. The browser cannot: it restores a position
// before the script has drawn anything.
import { byId } from "./dom.js";

/** @typedef {{page: number, graph: number}} Position */

const STORE = `profilt ${location.pathname}`;
const MAX_KEPT = 200;

/** A sandboxed page has no storage, and then forgets positions when it is left. */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORE) ?? "[]");
  } catch {
    return [];
  }
}

/** @type {Map<string, Position>} By entry of the history, and by link for a source page's way back. */
const positions = new Map(stored());

/** @type {string[]} Those of the view that is shown. */
let keys = [];

export function leavePosition() {
  for (const key of keys) {
    positions.delete(key);
    positions.set(key, { page: scrollY, graph: byId("flame").scrollTop });
  }
}

/** Call it when the URL has changed. Gives the position at which its view was left, if it has been shown. */
export function enterPosition() {
  if (!history.state) history.replaceState(String(Math.random()), "");
  keys = [history.state, location.hash];
  return positions.get(keys[0]) ?? positions.get(keys[1]);
}

history.scrollRestoration = "manual";
addEventListener("pagehide", () => {
  leavePosition();
  try {
    sessionStorage.setItem(STORE, JSON.stringify([...positions].slice(-MAX_KEPT)));
  } catch {
    // As in `stored`.
  }
});
