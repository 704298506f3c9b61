// The flame graph, and what the pointer and the keys do in it.
import { byId, isShortcut } from "./dom.js";
import { weightPhrase } from "./figures.js";
import { addressOf } from "./flame_address.js";
import { FlameLayout } from "./flame_layout.js";
import { FlamePainter, LEVEL_HEIGHT, darkTheme, nameOfBox } from "./flame_painter.js";
import { go } from "./view_state.js";

const CALLERS_IN_VIEW = 2;
const LEVELS_BEYOND_VIEW = 3;
const MIN_LEVELS = 3;

export class FlameGraph {
  /** @param {FlameTree} tree */
  constructor(tree) {
    this.frame = byId("flame");
    this.content = byId("flame-content");
    this.painter = new FlamePainter();
    this.layout = new FlameLayout(tree, tree.root, 0);
    /** @type {{search?: Search, chosen?: Row}} */
    this.marked = {};
    /** The box that keys act on. */
    this.focused = this.layout.levels[0][0];
    this.paintedAt = 0;

    this.content.addEventListener("click", (event) => this.onClick(event));
    this.content.addEventListener("pointermove", (event) => this.point(this.tileUnder(event)));
    this.content.addEventListener("pointerleave", () => this.point(undefined));
    this.frame.addEventListener("keydown", (event) => this.onKey(event));
    this.frame.addEventListener("scroll", () => this.frame.scrollTop !== this.paintedAt && this.paint());
    darkTheme.addEventListener("change", () => this.paint());
    new ResizeObserver(() => {
      if (this.content.clientWidth !== this.layout.width) this.arrange(this.layout.tree, this.layout.zoomed);
      this.paint();
    }).observe(this.frame);
  }

  /**
   * @param {FlameTree} tree
   * @param {Box} zoomed
   * @param {{search?: Search, chosen?: Row}} marked
   */
  show(tree, zoomed, marked) {
    const moves = tree !== this.layout.tree || zoomed !== this.layout.zoomed || this.layout.width === 0;
    if (!moves && marked.search === this.marked.search && marked.chosen === this.marked.chosen) return;
    this.marked = marked;
    if (moves) {
      const levels = Math.max(MIN_LEVELS, tree.analysis.grouping.stacks.deepest + 1);
      this.frame.style.setProperty("--deepest", `${levels * LEVEL_HEIGHT}px`);
      this.arrange(tree, zoomed);
      const top = Math.max(0, zoomed.level - CALLERS_IN_VIEW) * LEVEL_HEIGHT;
      this.content.style.height = `${top + this.frame.clientHeight}px`;
      this.frame.scrollTop = top;
    }
    this.paint();
  }

  /**
   * @param {FlameTree} tree
   * @param {Box} zoomed
   */
  arrange(tree, zoomed) {
    this.layout = new FlameLayout(tree, zoomed, this.content.clientWidth);
    this.focused = zoomed.members ? { box: zoomed, left: 0, width: this.layout.width } : this.layout.tilesAt(zoomed.level)[0];
    this.point(undefined);
  }

  /** @param {number} depth In pixels. */
  scrollTo(depth) {
    this.frame.scrollTop = depth;
    this.paint();
  }

  paint() {
    const { layout, frame } = this;
    this.paintedAt = frame.scrollTop;
    const first = Math.max(0, Math.floor(this.paintedAt / LEVEL_HEIGHT) - LEVELS_BEYOND_VIEW);
    const count = Math.ceil(frame.clientHeight / LEVEL_HEIGHT) + 2 * LEVELS_BEYOND_VIEW;
    const zoomedBottom = Math.max(0, layout.zoomed.level - CALLERS_IN_VIEW) * LEVEL_HEIGHT + frame.clientHeight;
    this.painter.paint(layout, first, count, this.marked);
    this.content.style.height = `${Math.max(layout.levelCount() * LEVEL_HEIGHT, zoomedBottom)}px`;
  }

  /** @param {MouseEvent} event */
  tileUnder({ clientX, clientY }) {
    const { left, top } = this.content.getBoundingClientRect();
    return this.layout.tileAt(Math.floor((clientY - top) / LEVEL_HEIGHT), clientX - left);
  }

  /**
   * Outlines a box and describes it. Without one, the focused box is described.
   * @param {Tile | undefined} pointed
   */
  point(pointed) {
    for (const [id, tile] of /** @type {const} */ ([["flame-pointer", pointed], ["flame-focus", this.focused]])) {
      byId(id).style.cssText = tile ? `left:${tile.left}px;top:${tile.box.level * LEVEL_HEIGHT}px;width:${tile.width}px` : "display:none";
    }
    const { box } = pointed ?? this.focused;
    this.content.style.cursor = pointed ? "pointer" : "";
    this.content.title = pointed ? nameOfBox(box) : "";
    const text = `${weightPhrase(box, this.layout.tree.analysis.whole)} ${nameOfBox(box)}`;
    if (byId("flame-detail").textContent !== text) byId("flame-detail").textContent = text;
  }

  /** @param {Box} box */
  zoomTo(box) {
    go({ zoom: addressOf(this.layout.tree, box), ...this.choiceOf(box) });
  }

  /** @param {Box} box */
  choiceOf({ row }) {
    return row ? { fn: this.layout.tree.analysis.grouping.names.idOf(row) } : {};
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    // The first click of two has zoomed, and put another box under the pointer.
    const tile = event.detail > 1 ? undefined : this.tileUnder(event);
    if (tile) this.zoomTo(tile.box);
  }

  /** @param {Tile | undefined} tile */
  focus(tile) {
    if (!tile) return;
    this.focused = tile;
    this.point(undefined);
    byId("flame-focus").scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { layout, focused, focused: { box } } = this;
    const firstMember = box === layout.zoomed && box.members ? layout.tilesAt(box.level)[0] : undefined;
    /** @param {number} step */
    const beside = (step) => layout.tilesAt(box.level)[layout.tilesAt(box.level).indexOf(focused) + step];
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowUp: () => this.focus(layout.tilesAt(box.level - 1).find((tile) => tile.box === box.parent)),
      ArrowDown: () => this.focus(layout.tilesAt(box.level + 1).find((tile) => tile.box.parent === box) ?? firstMember),
      ArrowLeft: () => this.focus(beside(-1)),
      ArrowRight: () => this.focus(beside(1)),
      Enter: () => this.zoomTo(box),
      " ": () => go(this.choiceOf(box)),
      Backspace: () => go({ zoom: addressOf(layout.tree, layout.zoomed.parent ?? layout.zoomed) }),
      Escape: () => go({ zoom: "" }),
    };
    if (!isShortcut(event) || !(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }
}
