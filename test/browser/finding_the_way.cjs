// That a reader keeps their place, by mouse or by keyboard, and on any screen.
const assert = require("node:assert/strict");
const { until } = require("./reader.cjs");
const { report, test, write, writeSamples } = require("./suite.cjs");

const PHONE = { width: 390, height: 700 };
const LAPTOP = { width: 1280, height: 800 };

const trunk = Array.from({ length: 80 }, (_, i) => `level${i}`);
write("long/long.c", "code();\n".repeat(300));
const long = report(writeSamples("long.json", [
  [5000, ...trunk],
  ...Array.from({ length: 300 }, (_, i) => [400 - i, "main", { name: `f${i}`, file: "long.c", line: i + 1 }]),
  [3, "main", "Lean.Meta.whnf"], [9, "main", "Lean.Meta.whnfCore"], [6, "main", "Other.whnf"],
]), "--source-dir", "long");

const goBack = (page) => page.evaluate(() => history.back());
const follow = (page, selector) => page.$eval(selector, (link) => link.click());

test("reload, Back and a source page's way back keep the rows and the place", async (reader, page) => {
  await reader.open(long);
  await reader.click("#functions a", "f0");
  await reader.click("#callers a", "main");
  await reader.click("#peek button", "Show more callees");
  await reader.click("#more");
  await page.evaluate(() => scrollTo(0, 1700));
  const [position, view] = [await reader.position(), await reader.view()];
  assert.deepEqual(position, { page: 1700, graph: 0, rows: 1 + 140 + 110 });
  const isBack = () => until(async () => [await reader.position(), await reader.view()], [position, view]);
  await page.reload();
  await isBack();
  for (const comeBack of [() => page.click("#home"), () => goBack(page)]) {
    await follow(page, "#functions tr:nth-child(100) .place a");
    await until(() => reader.text("h1"), "long.c");
    await reader.drawn();
    await comeBack();
    await isBack();
  }
});

test("Back and Forward over a zoom keep the depth", async (reader, page) => {
  await reader.open(long);
  await page.$eval("#flame", (flame) => flame.scrollTo(0, 700));
  await until(async () => (await reader.labels()).includes("level50"), true);
  const before = await reader.position();
  await reader.clickBox("level50");
  const after = await reader.position();
  assert.notEqual(after.graph, before.graph);
  for (const [delta, position] of [[-1, before], [1, after]]) {
    await page.evaluate((steps) => history.go(steps), delta);
    await until(() => reader.position(), position);
  }
});

test("the focus follows a chosen row to its panel and back, and stays in view", async (reader, page) => {
  for (const screen of [LAPTOP, PHONE]) {
    await page.setViewport(screen);
    await reader.open(long);
    const focused = async () => [await reader.text(":focus"), await reader.sees(":focus")];
    await page.focus("#functions tr:nth-child(35) .text a");
    await reader.press("Enter");
    assert.deepEqual([await reader.text("#peek:focus h2"), await reader.sees("#peek h2")], ["f33", true]);
    await reader.press("Escape");
    assert.deepEqual([await reader.text("#peek h2"), ...(await focused())], ["", "f33", true]);
    await reader.press("Enter", "Tab", "Enter"); // The panel's first link closes it.
    assert.deepEqual([await reader.text("#peek h2"), ...(await focused())], ["", "f33", true]);

    await page.focus("#more");
    await reader.press("Enter");
    assert.deepEqual(await focused(), ["f39", true]);
    await page.$eval(":focus", (link) => link.scrollIntoView());
    await page.keyboard.down("Shift");
    for (let i = 0; i < 6; i++) {
      await reader.press("Tab");
      await until(() => reader.sees(":focus"), true);
    }
    await page.keyboard.up("Shift");
  }
  await reader.open(`${long}#fn=main`);
  await page.focus("#peek button");
  await reader.press("Enter");
  assert.equal(await reader.text("#callees :focus"), "f10");
});

test("a search brings its results into view once, the best name first", async (reader, page) => {
  for (const screen of [LAPTOP, PHONE]) {
    await page.setViewport(screen);
    await reader.open(`${long}#rows=200`);
    await page.evaluate(() => scrollTo(0, 2000));
    await reader.press("/");
    const places = new Set();
    for (const key of "Lean.Meta.whnf ") {
      await page.keyboard.type(key);
      places.add(await page.$eval("#functions", (table) => table.getBoundingClientRect().top));
    }
    assert.ok(Math.max(...places) - Math.min(...places) <= 1, [...places].join());
    assert.deepEqual([await reader.sees("#functions .text a"), await reader.sees("#search")], [true, true]);
    assert.deepEqual(await reader.texts("#functions .text a"), ["Lean.Meta.whnf", "Lean.Meta.whnfCore"]);
  }
  await reader.open(`${long}#search=WHNF`);
  assert.deepEqual(await reader.texts("#functions .text a"), ["Other.whnf", "Lean.Meta.whnf", "Lean.Meta.whnfCore"]);
  await reader.click("#functions th button", "Self");
  assert.deepEqual(await reader.texts("#functions .text a"), ["Lean.Meta.whnfCore", "Other.whnf", "Lean.Meta.whnf"]);
});

test("no two rows read alike on a phone, and the panel has the whole name", async (reader, page) => {
  const stem = "Lean.PersistentHashMap.findAtAux spec at Lean.PersistentHashMap.find? spec at Lean.Meta.whnf";
  const names = [`${stem}Core`, `${stem}Imp`, ...["A", "B"].map((middle) => `${"x<".repeat(90)}${middle}${">".repeat(180)}`), "y".repeat(900)];
  const namesakes = [{ file: "/x/a/util.c", line: 1 }, { file: "/x/b/util.c", line: 1 }, { lib: "one.so" }, { lib: "two.so" }];
  const twins = ["l_List_map___at___00A_f_spec__0", "l_List_map___at___00A_f_spec__1"];
  const frames = [...names, ...namesakes.map((place) => ({ name: "churn", ...place })), ...twins];
  await reader.open(report(writeSamples("alike.json", frames.map((frame, i) => [20 - i, frame]))));
  assert.deepEqual((await reader.texts("#functions .place:not(.widest) span")).filter(Boolean), ["a/util.c:1", "b/util.c:1"]);
  await page.setViewport(PHONE);
  const shown = await page.$$eval("#functions td.text", (cells) => cells.map((cell) =>
    ([cell, cell.firstChild].some((each) => each.scrollHeight > each.offsetHeight || each.scrollWidth > each.offsetWidth) ? "cut" : cell.innerText)));
  assert.equal(new Set(shown).size, frames.length);
  assert.deepEqual(shown.slice(0, 2), names.slice(0, 2));
  assert.ok(shown[4].length < 200);
  assert.deepEqual(shown.slice(5, 9), ["churn a/util.c", "churn b/util.c", "churn no file one.so", "churn no file two.so"]);
  await reader.click("#functions .text a", undefined, { nth: 4 });
  assert.deepEqual([await reader.text("#peek h2"), await reader.sees("#peek h2")], [names[4], true]);
});

test("a zoomed bundle gives its weight and its names, which lead on", async (reader) => {
  const narrow = Array.from({ length: 150 }, (_, i) => [i < 60 ? 2 : 1, `narrow${i}`, "leaf"]);
  await reader.open(report(writeSamples("bundle.json", [[1790, "wide"], ...narrow])));
  await reader.clickBox("100 narrow calls");
  assert.equal(await reader.text("#flame-detail"), "160 samples (8.0%) 100 narrow calls");
  assert.equal(await reader.text("#bundle h2"), "100 narrow calls: 160 samples (8.0%)");
  assert.deepEqual(await reader.texts("#bundle li > *"), narrow.slice(0, 100).flatMap(([weight, name]) => [String(weight), name]));
  assert.ok(await reader.sees("#bundle a"));
  await reader.click("#bundle a", "narrow70");
  assert.deepEqual([await reader.labels(), await reader.texts("#bundle li")], [["all", "narrow70", "leaf"], []]);
});
