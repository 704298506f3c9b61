// Draws the levels of a flame graph that are in view. Boxes are painted, since there can be tens of thousands. Labels
// are elements, for the browser to cut short and for screen readers.
import { isComparison } from "./data.js";
import { append, byId } from "./dom.js";
import { amount, amountText, counted } from "./figures.js";

export const LEVEL_HEIGHT = 19;
const MIN_LABEL_PIXELS = 30;
/** A change is given only where this much of the name fits after it, at about this width. */
const [MIN_NAME_CHARACTERS, CHARACTER_PIXELS] = [10, 8];
/** A name that does not fit loses its namespaces first, which its neighbours mostly share. */
const SCOPES = /^(?:[A-Z]\w*\.(?!(?:cold|part|isra|constprop)\b)|\w+::)+(?=\p{L})/u;
const SCOPED_GROUPINGS = ["function", "declaration", "theorem"];
const MIN_MARK_PIXELS = 2;
const TRAIL_HEIGHT = 3;

export const darkTheme = matchMedia("(prefers-color-scheme: dark)");

/** @param {Box} box */
export const nameOfBox = (box) => (box.members ? counted(box.members.length, "narrow call") : box.row?.name ?? "all");

/** @type {WeakMap<Row, number>} */
const hashes = new WeakMap();

/**
 * A warm colour that stays the same for a name.
 * @param {Row} row
 * @param {boolean} isDark
 */
function colourOfName(row, isDark) {
  let hash = hashes.get(row);
  if (hash === undefined) {
    hash = 0;
    for (let i = 0; i < Math.min(row.name.length, 200); i++) hash = (hash * 31 + row.name.charCodeAt(i)) >>> 0;
    hashes.set(row, hash);
  }
  const [hue, shade] = [6 + (hash % 40), (hash >>> 8) % 9];
  return isDark ? `hsl(${hue} 56% ${28 + shade}%)` : `hsl(${hue} 88% ${71 + shade}%)`;
}

/**
 * Orange for more and blue for less, which stay apart in each kind of colour blindness.
 * @param {Box} box
 * @param {boolean} isDark
 */
function colourOfChange(box, isDark) {
  const strength = Math.sqrt(Math.min(1, Math.abs(amount(box)) / (Math.max(Math.abs(box.now), Math.abs(box.base)) || 1)));
  const [neutral, more, less] = isDark
    ? [[62, 67, 75], [176, 88, 0], [20, 104, 196]]
    : [[224, 227, 231], [247, 150, 44], [88, 166, 245]];
  const full = amount(box) > 0 ? more : less;
  return `rgb(${neutral.map((channel, i) => Math.round(channel + (full[i] - channel) * strength)).join(" ")})`;
}

export class FlamePainter {
  constructor() {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("flame-canvas"));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.labels = byId("flame-labels");
    this.colours = { plain: "", match: "", chosen: "" };
    this.isDark = false;
  }

  /**
   * @param {FlameLayout} layout
   * @param {number} firstLevel
   * @param {number} levelCount
   * @param {{search?: Search, chosen?: Row}} marked
   */
  paint(layout, firstLevel, levelCount, marked) {
    const style = getComputedStyle(this.canvas);
    const [plain, match, chosen] = ["--box", "--match", "--text"].map((name) => style.getPropertyValue(name));
    Object.assign(this, { colours: { plain, match, chosen }, isDark: darkTheme.matches });
    const height = levelCount * LEVEL_HEIGHT;
    this.canvas.width = Math.round(layout.width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    Object.assign(this.canvas.style, { top: `${firstLevel * LEVEL_HEIGHT}px`, height: `${height}px` });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.translate(0, -firstLevel * LEVEL_HEIGHT);
    this.labels.replaceChildren();
    for (let level = firstLevel; level < firstLevel + levelCount; level++) {
      const tiles = layout.tilesAt(level);
      for (const tile of tiles) this.paintTile(layout, tile, marked);
      for (const tile of tiles) this.paintTrail(layout, tile, marked.search);
    }
  }

  /**
   * @param {FlameLayout} layout
   * @param {Tile} tile
   * @param {{search?: Search, chosen?: Row}} marked
   */
  paintTile(layout, { box, left, width }, { search, chosen }) {
    const { pen, colours, isDark } = this;
    const top = box.level * LEVEL_HEIGHT;
    const isMatch = box.row !== undefined && search !== undefined && search.matches[box.row.key] > 0;
    const isFaint = !isMatch && (search !== undefined || box.level < layout.zoomed.level);
    const [x, end] = [Math.round(left), Math.round(left + width)];
    const painted = end - x - (end - x > 3 ? 1 : 0);
    pen.globalAlpha = isFaint ? 0.45 : 1;
    pen.fillStyle = isMatch ? colours.match
      : isComparison ? colourOfChange(box, isDark) : box.row ? colourOfName(box.row, isDark) : colours.plain;
    pen.fillRect(x, top, painted, LEVEL_HEIGHT - 1);
    pen.globalAlpha = 1;
    if (chosen && box.row === chosen) {
      pen.strokeStyle = colours.chosen;
      pen.strokeRect(x + 0.5, top + 0.5, painted - 1, LEVEL_HEIGHT - 2);
    }
    if (width < MIN_LABEL_PIXELS) return;
    const change = isComparison && amount(box) !== 0 ? `${amountText(box)} ` : "";
    const isLong = (change.length + nameOfBox(box).length) * CHARACTER_PIXELS > painted;
    const name = isLong && SCOPED_GROUPINGS.includes(layout.tree.analysis.grouping.by) ? nameOfBox(box).replace(SCOPES, "") : nameOfBox(box);
    const hasRoom = (change.length + Math.min(name.length, MIN_NAME_CHARACTERS) + 1) * CHARACTER_PIXELS <= painted;
    const label = append(this.labels, "div", hasRoom ? change + name : name, box.members ? "bundle" : "");
    label.style.cssText = `left:${x}px;top:${top}px;width:${painted}px`;
  }

  /**
   * Marks the part of a box that leads to a match. A bundle hides its matches, and so is marked in full height.
   * @param {FlameLayout} layout
   * @param {Tile} tile
   * @param {Search | undefined} search
   */
  paintTrail(layout, { box, left, width }, search) {
    if (!search || box.level < layout.zoomed.level || (box.row && search.matches[box.row.key])) return;
    const matched = layout.tree.matchedWidth(box, search);
    if (matched === 0) return;
    const pixels = Math.max(MIN_MARK_PIXELS, Math.round((matched / box.width) * width) - 1);
    const height = box.members ? LEVEL_HEIGHT - 1 : TRAIL_HEIGHT;
    this.pen.fillStyle = this.colours.match;
    this.pen.fillRect(Math.min(Math.round(left), layout.width - pixels), (box.level + 1) * LEVEL_HEIGHT - 1 - height, pixels, height);
  }
}
