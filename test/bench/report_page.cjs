// Usage: node report_page.cjs REPORT/index.html [BROWSER]
// Prints as JSON how long a report takes to be drawn, and to answer each of some keys and clicks. Each time runs
// from the input to the end of the frame that shows its result, and is the median of three fresh loads.
const { pathToFileURL } = require("node:url");
const { launch } = require("../browser/launch.cjs");

const LOADS = 3;
const QUERY = "Lean.Meta.whnf";

/** Runs in the page, before its script. */
function installClock() {
  const sinceUntilDrawn = (start) => new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start))));
  window.drawn = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!document.body?.classList.contains("drawn")) return;
    observer.disconnect();
    resolve(sinceUntilDrawn(0));
  }).observe(document, { subtree: true, attributeFilter: ["class"] }));
  window.answers = [];
  for (const type of ["click", "keydown", "input", "change", "popstate"]) {
    addEventListener(type, (event) => window.answers.push(sinceUntilDrawn(event.timeStamp)), true);
  }
}

async function* stepsOf(page) {
  const click = (selector) => () => page.click(selector);
  const options = (menu) => page.$$eval(`${menu} option`, (all) => all.map((option) => option.value));
  yield ["choose a function", click("#functions .text a")];
  yield ["follow a caller", click("#peek .text a, #functions .text a")];
  yield ["merge its calls", click("#peek .actions a:first-child")];
  yield ["merge its callers", click("#peek .actions a:last-child")];
  yield ["invert all", click("#unmerge")];
  yield ["top down", click("#invert")];
  yield ["zoom", click("#flame-labels div:nth-child(2)")];
  for (const key of ["ArrowDown", "Enter", "Escape"]) yield [key, () => page.keyboard.press(key)];
  if (await page.$("#flame-labels .bundle")) yield ["zoom to narrow calls", click("#flame-labels .bundle")];
  yield ["reset", click("#reset")];
  if (await page.$("#more:not([hidden])")) yield ["show more", click("#more")];
  yield ["sort", click("#functions th.text button")];
  await page.focus("#search");
  for (const key of QUERY) yield ["type a search", () => page.keyboard.type(key)];
  yield ["back", () => page.goBack()];
  for (const thread of (await options("#thread")).slice(0, 3).reverse()) yield ["choose threads", () => page.select("#thread", thread)];
  for (const by of (await options("#by")).reverse()) yield [`group by ${by}`, () => page.select("#by", by)];
}

async function measure(browser, url) {
  const page = await browser.newPage();
  await page.evaluateOnNewDocument(installClock);
  await page.goto(url);
  const times = { drawn: await page.evaluate(() => window.drawn) };
  for await (const [name, step] of stepsOf(page)) {
    await step();
    times[name] = Math.max(times[name] ?? 0, ...(await page.evaluate(() => Promise.all(window.answers.splice(0)))));
  }
  await page.close();
  return times;
}

async function main() {
  const browser = await launch(process.argv[3] ?? "chromium");
  const loads = [];
  try {
    while (loads.length < LOADS) loads.push(await measure(browser, pathToFileURL(process.argv[2]).href));
  } finally {
    await browser.close();
  }
  const median = (name) => Math.round(loads.map((times) => times[name]).sort((a, b) => a - b)[LOADS >> 1]);
  const { drawn, ...steps } = Object.fromEntries(Object.keys(loads[0]).map((name) => [name, median(name)]));
  const [slowest, slowest_ms] = Object.entries(steps).sort((a, b) => b[1] - a[1])[0];
  console.log(JSON.stringify({ drawn_ms: drawn, slowest_ms, slowest, steps }));
}

main();
