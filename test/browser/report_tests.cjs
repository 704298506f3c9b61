// Usage: node report_tests.cjs BROWSER PROFILT
const assert = require("node:assert/strict");
const { profileOf, randomBelow, randomProfile } = require("./profiles.cjs");
const { until } = require("./reader.cjs");
const { allLabels, darkReader, inOrder, plain, profilt, report, test, top, write, writeSamples } = require("./suite.cjs");

require("./finding_the_way.cjs");
require("./telling_the_truth.cjs");

/** Its number and its noise mark. The page's lower bounds are those of all threads, and so not always top's. */
const plainly = (text) => text.replace(/[-+\d.]+/, Number).replace(/[?≥]/, "");
const figuresShown = async (reader) =>
  inOrder((await reader.rows("#functions", 3)).map(([self, , total, name]) => [name, ...[self, total].map(plainly)]));
const figuresOf = ({ functions }) => inOrder(functions.map((row) => [
  row.name,
  (row.self_is_noise ? "~" : "") + row.self,
  (row.total_is_noise ? "~" : "") + row.total,
]));

for (const [kind, weights] of [["whole", [1, 1, 2, 7]], ["negative and fractional", [3, -2, 0.25, 0]]]) {
  test(`the table equals top for each grouping and choice of threads, with ${kind} weights`, async (reader, page) => {
    const input = write("random.json", randomProfile(weights[0], weights));
    await reader.open(report(input, "--no-sources"));
    const choices = [["thread:worker (2)", "--tid", "2"], ["name:worker", "--thread", "worker"], ["process:program1 (1)", "--pid", "1"]];
    for (const [thread, ...filter] of [[""], ...choices]) {
      await page.select("#thread", thread);
      for (const by of thread === choices[0][0] || !thread ? ["declaration", "line", "file", "lib", "function"] : ["function"]) {
        await page.select("#by", by);
        const expected = top(input, "--by", by, ...filter);
        assert.deepEqual(await figuresShown(reader), figuresOf(expected), `${by} ${filter}`);
        assert.equal(parseFloat(await reader.text("#figures")), expected.total);
      }
    }
  });
}

test("callers and callees equal top --peek, and are links", async (reader, page) => {
  const input = write("random.json", randomProfile(5, [1, 2, 3]));
  await reader.open(report(input, "--no-sources"));
  for (const [thread, by, ...filter] of [["", "function"], ["thread:worker (3)", "file", "--tid", "3"]]) {
    await page.select("#thread", thread);
    await page.select("#by", by);
    for (const [nth, row] of top(input, "--by", by, "--peek", ".", ...filter).functions.entries()) {
      await reader.click("#functions .text a", undefined, { nth });
      assert.equal(await reader.text("#peek h2"), row.name);
      for (const kind of ["callers", "callees"]) {
        const shown = (await reader.rows(`#${kind}`, 1)).map(([weight, name]) => [thread ? plainly(weight) : weight, name]);
        const printed = row[kind].map((call) => [(!thread && call.weight_is_lower_bound ? "≥" : "") + call.weight, call.name]);
        assert.deepEqual(inOrder(shown), inOrder(printed));
      }
    }
  }
  await reader.open(report(plain));
  await reader.click("#functions a", "alloc");
  assert.deepEqual(await reader.rows("#callers", 2), [["25", "25.0%", "emit"], ["20", "20.0%", "parse"], ["10", "10.0%", "work"]]);
  await reader.click("#callers a", "parse");
  assert.deepEqual(await reader.rows("#callees", 1), [["40", "lex"], ["20", "alloc"]]);
  await page.select("#by", "thread");
  assert.deepEqual(await reader.rows("#functions", 1), [["90", "main (1)"], ["10", "worker (2)"]]);
});

test("the graph zooms, also by a double click, and is inverted or merged", async (reader, page) => {
  await reader.open(report(plain));
  assert.deepEqual(await reader.labels(), allLabels);
  await reader.clickBox("emit");
  assert.deepEqual(await reader.labels(), ["all", "main", "emit", "alloc"]);
  await reader.click("#reset");
  await reader.clickBox("lex", { count: 2 }); // The first click scrolls another box under the pointer.
  assert.deepEqual(await reader.labels(), ["all", "main", "parse", "lex"]);
  assert.equal(await reader.text("#peek h2"), "lex");

  await reader.click("#invert");
  assert.deepEqual((await reader.labels()).slice(0, 7), ["all", "alloc", "lex", "grow", "main", "emit", "parse"]);
  await reader.click("#functions a", "alloc");
  await reader.click("#peek a", "Merge its calls");
  assert.deepEqual(await reader.labels(), ["all", "alloc", "grow"]);
  const { x, y } = await reader.placeOf("#flame-labels div", "alloc");
  await page.mouse.move(x, y);
  await until(() => reader.text("#flame-detail"), "55 samples (55.0%) alloc");
  await reader.click("#peek a", "Merge its callers");
  assert.deepEqual(await reader.labels(), ["all", "alloc", "emit", "parse", "work", "main", "main"]);
  await reader.click("#unmerge");
  await reader.click("#invert");
  assert.deepEqual(await reader.labels(), allLabels);
});

test("each box has the samples of its path, for any thread, direction and merged function", async (reader, page) => {
  const below = randomBelow(11);
  const stack = () => Array.from({ length: 1 + below(6) }, () => "aabc"[below(4)]).join("");
  const threads = [1, 2].map((tid) => ({ name: `t${tid}`, tid, stacks: Array.from({ length: 16 }, stack) }));
  const url = report(write("paths.json", profileOf(threads.map((thread) => (
    { ...thread, samples: thread.stacks.map((frames) => [1, ...frames]) })))));
  for (const [thread, chosen] of [["", threads], ["thread:t1 (1)", [threads[0]]], ["thread:t2 (2)", [threads[1]]]]) {
    for (const [inverted, merged] of [["", ""], ["1", ""], ["", "b"], ["1", "b"]]) {
      const paths = chosen.flatMap(({ stacks }) => stacks)
        .map((frames) => (inverted ? [...frames].reverse().join("") : frames))
        .filter((frames) => frames.includes(merged))
        .map((frames) => frames.slice(frames.indexOf(merged)));
      const boxes = new Set(paths.flatMap((frames) => [...frames].map((_, level) => frames.slice(0, level + 1))));
      await reader.open(`${url}#${new URLSearchParams({ thread, inverted, merged })}`);
      const [all, ...shown] = await reader.boxes();
      assert.deepEqual(
        inOrder(shown.map(({ top, name, width }) => [top / shown[0].top, name, Math.round((width / all.width) * paths.length)])),
        inOrder([...boxes].map((box) => [box.length, box.at(-1), paths.filter((frames) => frames.startsWith(box)).length])));
    }
  }
});

test("Back, Forward, reload and a copied link restore the view", async (reader, page) => {
  await reader.open(report(plain));
  const views = [await reader.view()];
  for (const step of [
    () => page.select("#thread", "thread:main (1)"),
    () => reader.click("th button", "Function"),
    () => reader.click("th button", "Function"),
    () => reader.click("#invert"),
    () => reader.clickBox("parse"),
    () => page.type("#search", "a.l|x"),
    () => reader.click("#functions a", "lex"),
  ]) {
    await step();
    views.push(await reader.view());
    assert.notDeepEqual(views.at(-1), views.at(-2));
  }
  assert.deepEqual(await reader.texts("#functions .text a"), ["lex", "alloc"]);
  const link = await page.evaluate(() => location.href);
  for (const [direction, expected] of [[-1, views.slice(0, -1).reverse()], [1, views.slice(1)]]) {
    for (const view of expected) {
      await page.evaluate((delta) => history.go(delta), direction);
      await until(() => reader.view(), view);
    }
  }
  await page.reload();
  await until(() => reader.view(), views.at(-1));
  await reader.open(link);
  assert.deepEqual(await reader.view(), views.at(-1));

  await reader.open(link.replace(/#.*/, "#thread=9&by=x&sort=constructor&zoom=99.x.-1&fn=%zz&merged=y"));
  assert.deepEqual(await reader.labels(), allLabels);
});

test("narrow calls fill their width, can be zoomed to, and are marked by a search", async (reader, page) => {
  const narrow = Array.from({ length: 250 }, (_, i) => [1, `f${i}`, i === 170 ? "deep(int)" : "leaf"]);
  const input = writeSamples("narrow.json", [[750, "wide"], ...narrow]);
  await reader.open(report(input));
  assert.deepEqual(await reader.labels(), ["all", "wide", "100 narrow calls", "100 narrow calls", "50 narrow calls"]);
  const gap = await page.$$eval("#flame-labels div", (all) => all[0].getBoundingClientRect().right - all.at(-1).getBoundingClientRect().right);
  assert.equal(gap, 0);

  await reader.press("/");
  await page.keyboard.type("^F24\\d");
  assert.equal(await reader.text("#matched"), "10 functions matched, in 10 samples (1.0%)");
  const [mark, rest] = await reader.coloursOf("50 narrow calls");
  assert.ok(Math.abs(mark.pixels / (mark.pixels + rest.pixels) - 0.2) < 0.03 && mark.rgba[2] > mark.rgba[1] + 80, "a fifth is purple");
  assert.equal((await reader.coloursOf("100 narrow calls")).length, 1);
  await reader.clickBox("50 narrow calls");
  await page.reload();
  await reader.drawn();
  await reader.press("/");
  await page.keyboard.type("deep(");
  assert.match(await reader.text("#matched"), /^1 function matched, in 1 samples \(0.1%\); searched as text/);
  await page.keyboard.type("int)");
  assert.deepEqual(await reader.texts("#functions .text a"), ["deep(int)"]);
  await page.focus("#flame");
  await reader.press("ArrowDown", "ArrowRight", "Enter");
  assert.deepEqual(await reader.labels(), ["all", "f201", "leaf"]);
});

test("a search's share counts each sample once, as --focus does", async (reader, page) => {
  const input = write("random.json", randomProfile(9, [1, 4]));
  await reader.open(report(input));
  await page.type("#search", "sort<.*>|libb");
  assert.match(await reader.text("#matched"), new RegExp(`^5 functions matched, in ${top(input, "--focus", "sort<.*>|libb").total} samples`));
});

test("a deep stack is drawn as it is scrolled to", async (reader, page) => {
  const frames = Array.from({ length: 3000 }, (_, i) => `f${i}`);
  await reader.open(report(writeSamples("deep.json", [[1, ...frames]])));
  assert.ok((await reader.labels()).length < 40);
  await page.$eval("#flame", (flame) => flame.scrollTo(0, flame.scrollHeight));
  await until(async () => (await reader.labels()).at(-1), "f2999");
  await reader.clickBox("f2990", { count: 2 });
  await page.reload();
  await until(() => reader.text("#flame-detail"), "1 samples (100.0%) f2990");
});

test("a comparison equals top --base, in orange and blue", async (reader, page) => {
  const [old, now] = [3, 4].map((seed) => write(`${seed}.json`, randomProfile(seed, [1, 5])));
  await reader.open(report(now, "--base", old, "--no-sources"));
  for (const [by, thread, ...filter] of [["function", ""], ["line", ""], ["declaration", "name:worker", "--thread", "worker"]]) {
    await page.select("#by", by);
    await page.select("#thread", thread);
    assert.deepEqual(await figuresShown(reader), figuresOf(top(now, "--base", old, "--by", by, ...filter)));
  }

  const changed = write("changed.json", profileOf([{ name: "main", tid: 7, samples: [[90, "main", "parse", "lex"], [30, "main", "new"]] }]));
  await reader.open(report(changed, "--base", plain));
  assert.equal(await reader.text("#figures"), "100 → 120 samples (~+20, +20.0%)");
  assert.deepEqual((await reader.rows("#functions", 2)).slice(0, 2), [["+50", "+50.0%", "lex"], ["-45", "-45.0%", "alloc"]]);
  const [[more], [less]] = [await reader.coloursOf("+30 new"), await reader.coloursOf("-25 emit")];
  assert.ok(more.rgba[0] > more.rgba[2] + 100 && less.rgba[2] > less.rgba[0] + 100, "they differ along blue and yellow");
});

test("repeated runs show top's medians, and what grew or shrank", async (reader, page) => {
  for (const [side, slow] of [["old", 400], ["new", 700]]) {
    for (let run = 0; run < 5; run++) {
      const samples = [[slow + 9 * run, "main", "slow"], [1100 - slow - run, "main", "fast"], [50 + ((run * slow) % 7), "main", "same"]];
      if (side === "new" && run !== 2) samples.push([1, "main", "rare"]);
      writeSamples(`${side}/${run}.json`, samples);
    }
  }
  await reader.open(report("new", "--base", "old"));
  assert.deepEqual(await figuresShown(reader), figuresOf(top("new", "--base", "old")));
  assert.match(await reader.text("#remarks"), /Medians of 5 runs/);
  assert.match(await reader.text("#functions"), /418 ±4%718 ±3%slow/);
  for (const first of ["slow", "fast"]) {
    await reader.click("#functions th button", "Δ Self %");
    assert.equal((await reader.rows("#functions", 0))[0][0], first);
  }
});

test("stacks that are cut off stand under one box", async (reader, page) => {
  const [start, outer, inner] = ["_start", "outer", "inner"].map((name) => ({ name, lib: "app" }));
  await reader.open(report(writeSamples("cut.json", [[60, start, outer, inner], [40, inner]])));
  assert.deepEqual(await reader.labels(), ["all", "_start", "[cut off]", "outer", "inner", "inner"]);
  assert.deepEqual((await reader.rows("#functions", 3)).map((row) => row.slice(2)), [["100", "inner"], ["≥60", "_start"], ["≥60", "outer"]]);
  assert.match(await reader.text("#remarks"), /40.0% of the stacks are cut off/);
  await reader.click("#functions a", "inner");
  assert.deepEqual(await reader.rows("#callers", 2), [["≥60", "60.0%", "outer"]]);
});

test("percentages are rounded as top rounds them", async (reader, page) => {
  const samples = [1, 3, 5, 7, 25, 359].map((weight) => [weight, `f${weight}`]);
  const input = writeSamples("halves.json", samples);
  await reader.open(report(input));
  const printed = [...profilt("top", input).matchAll(/^ *(\d+) +([\d.]+%).* (f\d+)$/gm)].map((match) => match.slice(1));
  assert.deepEqual(await reader.rows("#functions", 2), printed);
  assert.deepEqual(printed.at(-1), ["1", "0.2%", "f1"]);
});

test("the graph is used by keyboard, with a visible focus", async (reader, page) => {
  await reader.open(report(plain));
  await page.focus("#reset");
  await reader.press("Tab", "ArrowDown", "ArrowDown", "ArrowRight");
  assert.equal(await reader.text("#flame-detail"), "25 samples (25.0%) emit");
  assert.equal(await page.$eval("#flame-focus", (ring) => getComputedStyle(ring).outlineStyle), "solid");
  const [ring, box] = [await reader.placeOf("#flame-focus"), await reader.placeOf("#flame-labels div", "emit")];
  assert.ok(Math.abs(ring.x - box.x) <= 1 && ring.y === box.y);
  await reader.press("ArrowLeft", "Space");
  assert.deepEqual([await reader.text("#peek h2"), await reader.labels()], ["parse", allLabels]);
  await reader.press("ArrowDown", "Enter");
  assert.deepEqual(await reader.labels(), ["all", "main", "parse", "lex"]);
  await reader.press("Backspace");
  assert.deepEqual(await reader.labels(), ["all", "main", "parse", "lex", "alloc"]);
  await reader.press("ArrowUp");
  assert.match(await reader.text("#flame-detail"), / main$/);
  await reader.press("Escape");
  assert.deepEqual(await reader.labels(), allLabels);
});

const longName = `ns::${"LongName<".repeat(40)}`;
const sourced = write("sourced.json", profileOf([{
  name: "t", tid: 1, samples: [[5, 20], [9, 150], [2, 290]].map(([weight, line]) =>
    [weight, { name: longName, lib: "app", file: "/x/b/util.c", line: 1 }, { name: "churn", file: "/x/a/util.c", line }]),
}]));
for (const name of ["a", "b"]) write(`src/${name}/util.c`, `${"x".repeat(200)}\n${"code();\n".repeat(300)}`);

test("a source page steps through its hot lines, under headings that stay", async (reader, page) => {
  await reader.open(report(sourced, "--source-dir", "src"));
  await reader.click("#functions a", "a/util.c:150");
  const marked = () => page.$eval("tr:target", (line) => {
    const [headings, { top, bottom }] = [document.querySelector("#source th"), line].map((each) => each.getBoundingClientRect());
    return headings.top >= 0 && top >= headings.bottom && bottom <= innerHeight ? line.id : "out of view";
  });
  await until(marked, "L150");
  await reader.drawn();
  assert.equal(await page.title(), "a/util.c · sourced.json");
  assert.deepEqual(await reader.texts("#source th"), ["Line", "Self", "Self %", "Total", "Total %", "Source"]);
  for (const [step, line] of [["#next", "L290"], ["n", "L20"], ["p", "L290"], ["#previous", "L150"]]) {
    await (step.startsWith("#") ? page.click(step) : reader.press(step));
    await until(marked, line);
  }
  await until(() => reader.text("#position"), "2/3");
  await page.evaluate(() => history.back());
  await until(() => reader.texts("#files a"), ["a/util.c", "b/util.c"]);
});

test("each page fits 390 pixels, and follows a dark system", async (reader, page) => {
  const index = report(sourced, "--source-dir", "src");
  const urls = [`${index}#fn=churn&merged=${longName}`, new URL("2-util.c.html", index).href, report(sourced, "--base", plain)];
  const isDark = () => getComputedStyle(document.body).backgroundColor.match(/\d+/g).every((channel) => channel < 64);
  const phone = await darkReader();
  await phone.page.setViewport({ width: 390, height: 700 });
  for (const url of urls) {
    for (const each of [reader, phone]) await each.open(url);
    assert.deepEqual([await page.evaluate(isDark), await phone.page.evaluate(isDark)], [false, true]);
    assert.ok(await phone.page.evaluate(() => document.documentElement.scrollWidth) <= 390, url);
  }
});

test("the table stays clear of the panel, at any width", async (reader, page) => {
  const frame = { name: "f", lib: "l".repeat(40), file: "f".repeat(40), line: 1 };
  const input = writeSamples("columns.json", [[1_000_000, frame]]);
  for (const url of [report(input), report(input, "--base", plain)]) {
    await reader.open(url);
    for (const width of [720, 1010, 1100, 1280, 1800]) {
      await page.setViewport({ width, height: 800 });
      await until(() => page.$eval("#functions", (table) => [innerWidth, table.offsetWidth <= table.parentElement.offsetWidth]), [width, true]);
    }
  }
});

test("markup stays text", async (reader, page) => {
  const name = "</script><!--<img src=x onerror=alert(1)>&amp;\"'#%{{title}}";
  write("marked/<img>.c", "\n<img src=x> &amp;\n");
  const samples = [[1, { name, lib: "<img>", file: "<img>.c", line: 2 }, "<img>"]];
  const input = write("<img>.json", profileOf([1, 2].map((tid) => ({ name: `<img>${tid}`, tid, samples }))));
  await reader.open(report(input, "--source-dir", "marked", "--focus", "<img>"));
  await reader.clickBox(name);
  await reader.click("#peek a", "Merge its calls");
  await page.type("#search", "<img>");
  await page.reload();
  await until(() => reader.texts("h1, #merged, #peek h2, #callees a, img"), ["<img>.json", name, name, "<img>"]);
  await reader.click("#peek a", "<img>.c:2");
  await until(() => reader.texts("h1, tr:target .code, img"), ["<img>.c", "<img src=x> &amp;"]);
});

test("an empty report says why, and the copy of a text is read as UTF-8", async (reader, page) => {
  await reader.open(report(plain, "--focus", "absent"));
  assert.match(await page.$eval("main", (main) => main.innerText.trim()), /^The filters keep no samples: --focus \S+$/);
  await reader.open(report(write("gprof.txt", `% cumulative\n${"1.00 0.01 0.01 ascii\n".repeat(200)}50.00 0.50 0.50 größe\n`)));
  await reader.click("a", "original text");
  await until(async () => (await reader.text("pre")).endsWith("größe\n"), true);
});
