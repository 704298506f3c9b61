// Uses a report as a person does: with the mouse and the keys, and by what the page shows.
const assert = require("node:assert/strict");
const { setTimeout: pause } = require("node:timers/promises");

const PATIENCE_MS = 30_000;

/** Waits until `look` gives `expected`. A page that is being replaced may make it throw. */
async function until(look, expected) {
  for (const end = Date.now() + PATIENCE_MS; ; await pause(10)) {
    try {
      return assert.deepEqual(await look(), expected);
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

class Reader {
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(4 * PATIENCE_MS);
  }

  async open(url) {
    await this.page.goto("about:blank");
    await this.page.goto(url);
    await this.drawn();
  }

  drawn() {
    return until(() => this.page.evaluate(() => document.readyState === "complete" &&
      (document.querySelector("#flame") === null || document.body.matches(".drawn, .empty"))), true);
  }

  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  }

  async text(selector) {
    return (await this.texts(selector)).join();
  }

  /** The first `count` cells of each row, and its name. */
  rows(table, count) {
    return this.page.$$eval(`${table} tr:has(td)`, (rows, count) => rows.map((row) =>
      [...[...row.cells].slice(0, count), row.querySelector(".text a")].map((cell) => cell.textContent)), count);
  }

  labels() {
    return this.texts("#flame-labels div");
  }

  /** The labelled ones, in pixels. */
  boxes() {
    return this.page.$$eval("#flame-labels div", (labels) =>
      labels.map((label) => ({ name: label.textContent, top: label.offsetTop, width: label.offsetWidth })));
  }

  /** Scrolls to the `nth` element with that text, and gives its middle. */
  placeOf(selector, text, nth = 0) {
    return this.page.$$eval(selector, (elements, text, nth) => {
      const element = elements.filter((each) => text === null || each.textContent === text)[nth];
      if (!element.closest("#flame")) element.scrollIntoView({ block: "center" });
      else scrollTo(0, 0);
      const { x, y, width, height } = element.getClientRects()[0];
      return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    }, text ?? null, nth);
  }

  async click(selector, text, { nth, count } = {}) {
    const { x, y } = await this.placeOf(selector, text, nth);
    await this.page.mouse.click(x, y, { count });
  }

  clickBox(label, options) {
    return this.click("#flame-labels div", label, options);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The colours along the top of a box, from the left, each with how many pixels have it. */
  coloursOf(label) {
    return this.page.$$eval("#flame-labels div", (labels, text) => {
      const canvas = document.querySelector("#flame-canvas");
      const box = labels.find((each) => each.textContent === text).getBoundingClientRect();
      const { left, top } = canvas.getBoundingClientRect();
      const { data } = canvas.getContext("2d").getImageData(box.left - left, box.top - top + 3, box.width, 1);
      const runs = [];
      for (let at = 0; at < data.length; at += 4) {
        const rgba = [...data.slice(at, at + 4)];
        if (String(runs.at(-1)?.rgba) !== String(rgba)) runs.push({ rgba, pixels: 0 });
        runs.at(-1).pixels++;
      }
      return runs;
    }, label);
  }

  /** Whether nothing covers the first line of the element, and the screen has it. */
  sees(selector) {
    return this.page.$eval(selector, (element) => {
      const { left, top, height } = element.getClientRects()[0];
      return element.contains(document.elementFromPoint(left + 4, top + Math.min(8, height / 2)));
    });
  }

  /** How far the page and the graph are scrolled, and how long the lists are. */
  position() {
    return this.page.evaluate(() => ({
      page: Math.round(scrollY),
      graph: Math.round(document.querySelector("#flame").scrollTop),
      rows: document.querySelectorAll("#functions tr, #peek tr").length,
    }));
  }

  /** The contrast of each element's text with what is painted behind it, as WCAG defines it. */
  contrasts(selector) {
    return this.page.$$eval(selector, (elements) => {
      const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
      const behind = (element) => {
        if (!element) return [255, 255, 255];
        const [r, g, b, alpha = 1] = channels(getComputedStyle(element).backgroundColor);
        return behind(element.parentElement).map((under, i) => under * (1 - alpha) + [r, g, b][i] * alpha);
      };
      const linear = (channel) => (channel <= 10 ? channel / 255 / 12.92 : ((channel / 255 + 0.055) / 1.055) ** 2.4);
      const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
      return elements.map((element) => {
        const ratio = light(channels(getComputedStyle(element).color)) / light(behind(element));
        return Math.max(ratio, 1 / ratio);
      });
    });
  }

  /** All that a link must restore. */
  view() {
    return this.page.evaluate(() => ({
      fields: [...document.querySelectorAll("input, select")].map((field) => field.value),
      texts: [...document.querySelectorAll("#flame-labels, #matched, #functions, #peek, #merged, [aria-sort]")]
        .map((element) => element.textContent),
    }));
  }
}

module.exports = { Reader, until };
