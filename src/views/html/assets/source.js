// Steps through the hot lines of a source page, and leads back to the view that linked to it.
import { byId, isShortcut } from "./dom.js";

const hotLines = [...document.querySelectorAll("tr.hot")];

/** @param {Element} line */
const topOf = (line) => line.getBoundingClientRect().top;

function showPosition() {
  const place = hotLines.findIndex((line) => `#${line.id}` === location.hash);
  byId("position").textContent = `${place < 0 ? "–" : place + 1}/${hotLines.length}`;
}

/**
 * Goes on from the marked line, or from the headings if that is out of view. After the last comes the first.
 * @param {1 | -1} direction
 */
function stepToHotLine(direction) {
  const marked = document.getElementById(location.hash.slice(1));
  const headings = document.querySelector("#source th")?.getBoundingClientRect().bottom ?? 0;
  const isInView = marked !== null && topOf(marked) >= headings - 1 && topOf(marked) < innerHeight;
  const from = isInView ? topOf(marked) : headings - 2;
  const lines = direction > 0 ? hotLines : [...hotLines].reverse();
  const next = lines.find((line) => direction * (topOf(line) - from) > 0) ?? lines[0];
  if (!next) return;
  location.replace(`#${next.id}`); // Back leads to the index, not through each line.
  next.scrollIntoView();
}

/** Reads what `linkToSource` wrote. */
function followLink() {
  const link = new URLSearchParams(location.search);
  if (link.get("view")) byId("home").setAttribute("href", `index.html#${link.get("view")}`);
  const file = link.get("file");
  if (file === null || file === document.querySelector("h1")?.textContent) return;
  byId("stale").textContent = `The link was made for another report, in which this was the page of ${file}.`;
  byId("stale").hidden = false;
}

followLink();
byId("previous").addEventListener("click", () => stepToHotLine(-1));
byId("next").addEventListener("click", () => stepToHotLine(1));
addEventListener("keydown", (event) => {
  if (isShortcut(event) && (event.key === "n" || event.key === "p")) stepToHotLine(event.key === "n" ? 1 : -1);
});
addEventListener("hashchange", showPosition);
byId("steps").hidden = hotLines.length === 0;
showPosition();
