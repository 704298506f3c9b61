// That a report can be understood, and believed, without the terminal that made it.
const assert = require("node:assert/strict");
const { profileOf, randomProfile } = require("./profiles.cjs");
const { until } = require("./reader.cjs");
const { darkReader, inOrder, plain, report, run, test, testdata, top, write, writeSamples } = require("./suite.cjs");

const visibleTexts = (page, selector) =>
  page.$$eval(selector, (all) => all.filter((each) => each.offsetWidth > 0).map((each) => each.innerText));

test("the runtime's costs equal top's for the chosen threads, grouping and search", async (reader, page) => {
  const [f, g, copy, free] = ["l_A_f", "l_A_g___lam__0", "lean_copy_expand_array", "lean_del_core"].map((name) => ({ name, lib: "app" }));
  const input = write("costs.json", profileOf([
    { name: "main", tid: 1, samples: [[50, f, copy], [7, g, free], [9, f]] },
    { name: "worker", tid: 2, samples: [[3, f, copy], [20, g, free]] },
  ]));
  await reader.open(report(input, "--no-sources"));
  for (const [thread, by, ...filter] of [["", "function"], ["thread:worker (2)", "function", "--tid", "2"], ["thread:main (1)", "declaration", "--tid", "1"]]) {
    await page.select("#thread", thread);
    await page.select("#by", by);
    const expected = top(input, "--costs", "--by", by, ...filter).functions.map(({ costs, name }) => [costs.copy || "", costs.free || "", name]);
    assert.deepEqual(inOrder(await reader.rows("#cost-table", 2)), inOrder(expected));
  }
  assert.equal(await reader.text("#cost-scope"), "In samples, for thread main (1).");
  assert.match(await reader.text("#cost-meanings"), /^copy \(75.8%\): an array/);
  assert.deepEqual(await visibleTexts(page, "#source-files h2"), ["Source files of the whole profile"]);
  await page.type("#search", "A.g");
  assert.deepEqual(await reader.rows("#cost-table", 2), [["", "7", "A.g"]]);
});

test("the page has the command's warnings, less its directories", async (reader) => {
  const [start, inner, raw] = ["_start", "inner", "0x1234"].map((name) => ({ name, lib: "app" }));
  const profile = JSON.parse(profileOf([{ name: "t", tid: 1, samples: [[60, start, inner], [40, inner, raw], [5, start]] }]));
  const input = write("warned.json", JSON.stringify({ ...profile, meta: { ...profile.meta, symbolicated: false } }));
  const printed = run("report", input, "-o", "warned").stderr.split("\n").filter((line) => /cut off|addresses/.test(line));
  assert.equal(printed.length, 2);
  await reader.open(report(input));
  assert.deepEqual((await reader.texts("#warnings li")).map((text) => text.trim()), printed);
  assert.ok(await reader.sees("#warnings li"));

  const slow = write("slow.json", JSON.stringify({ ...profile, meta: { ...profile.meta, interval: 2 } }));
  await reader.open(report(plain, "--base", slow, "--ignore", "lex"));
  assert.match(await reader.text("#warnings"), /New: the filters keep 60 of 100[^]*Base: 38% of the stacks are cut off[^]*compared in time/);
  await reader.open(report(plain));
  assert.deepEqual(await reader.texts("#warnings"), []);
});

test("a comparison finds what grew, and shows the change at any width", async (reader, page) => {
  const shrinkers = Array.from({ length: 60 }, (_, i) => `shrinker${i}`);
  const old = writeSamples("before/profile.json", [[90_000, "same"], [1, "grower"], [9000, "narrow_box"], ...shrinkers.map((name) => [50, name])]);
  const now = writeSamples("after/profile.json", [[90_000, "same"], [13, "grower"], ...shrinkers.map((name) => [10, name])]);
  await reader.open(report(now, "--base", old));
  assert.equal(await reader.text("h1"), "after/profile.json against before/profile.json");
  for (const heading of ["Δ Self", "Δ Total %"]) {
    for (const first of ["grower", "narrow_box", "narrow_box"]) {
      await reader.click("#functions th button", heading);
      assert.equal((await reader.rows("#functions", 0))[0][0], first);
    }
  }
  await reader.click("#functions th button", "Δ Self");
  const colours = await page.$$eval("#functions td:first-child", (cells) => cells.map((cell) => getComputedStyle(cell).color));
  assert.notEqual(colours[0], colours[1]);
  assert.ok(Math.min(...(await reader.contrasts("#functions td"))) >= 4.5);
  for (const [width, label] of [[390, undefined], [1024, "narrow_box"], [3600, "-9000 narrow_box"]]) {
    await page.setViewport({ width, height: 800 });
    await until(async () => (await reader.labels()).find((each) => each.includes("narrow_box")), label);
    assert.deepEqual((await visibleTexts(page, "#functions td")).slice(0, 4), ["+12", "+0.0%", "+12", "+0.0%"]);
  }
  await reader.open(report(now, "--base", old, "--scrub"));
  assert.equal(await reader.text("h1"), "profile.json (new) against profile.json (base)");
});

test("an old link finds the same calls in a report made again, or says that they are gone", async (reader, page) => {
  const [a, b] = ["a", "b"].map((folder) => ({ name: "churn", file: `/x/${folder}/util.c`, line: 1 }));
  const made = (...threads) => report(write("again.json", profileOf(threads)), "--files", "util");
  const first = made({ name: "main", tid: 1, samples: [[5, "main", a, "one"], [4, "main", b, "two"]] }, { name: "io", tid: 2, samples: [[1, "io"]] });
  await reader.open(first);
  await page.select("#thread", "thread:main (1)");
  await reader.clickBox("churn", { nth: 1 });
  const [hash, source] = await page.evaluate(() => [location.hash, document.querySelector("#peek dd a").getAttribute("href")]);
  const shown = async () => [await reader.labels(), await reader.text("#peek .qualifier"), await reader.text("#stale")];

  const second = made({ name: "io", tid: 2, samples: [[9, "io"]] }, { name: "main", tid: 1, samples: [[2, "new"], [8, "main", b, "two"], [1, "main", a, "one"]] });
  await reader.open(second + hash);
  assert.deepEqual(await shown(), [["all", "main", "churn", "two"], "b/util.c", ""]);
  await reader.open(new URL(source, second).href);
  assert.match(await reader.text("#stale"), /this was the page of \/x\/b\/util.c/);

  await reader.open(made({ name: "main", tid: 7, samples: [[5, "main", "other"], [4, "main", "else"]] }) + hash);
  assert.match(await reader.text("#stale"), /has no thread main \(1\).* churn \(\/x\/b\/util.c\) is not in this report.* zoomed to are gone/);
  assert.deepEqual([await reader.labels(), await reader.text("#peek h2")], [["all", "main", "other", "else"], ""]);
  await reader.open(made({ name: "main", tid: 1, samples: [[5, "main", a]] }) + hash);
  assert.match(await reader.text("#stale"), /the only one of that name is shown/);
});

test("a source link leads to the line that is hottest over all of its frames", async (reader, page) => {
  await reader.open(report(testdata("gprof/l-b-L.txt"), "--source-dir", testdata("gprof/src")));
  for (const by of ["function", "file"]) {
    await page.select("#by", by);
    assert.deepEqual((await reader.texts("#functions .place a")).filter((text) => text.includes("util")).slice(0, 2), ["b/util.c:7", "a/util.c:6"]);
  }
  await reader.click("#functions a", "a/util.c:6");
  await until(() => reader.texts("tr:target td:nth-child(-n+2)"), ["6", "0.10"]);
});

test("a Lean source page names its hot declarations, and each hot line is tinted and legible", async (reader) => {
  write("lean/A.lean", "def heavy := 1\n\ndef light := 2\n\ndef between := 3\n");
  const samples = [[9000, "heavy", 1], [2, "light", 3], [4500, "between", 5]].map(([weight, name, line]) =>
    [weight, { name: `l_A_${name}___lam__0`, lib: "app", file: "A.lean", line }]);
  const url = new URL("1-A.lean.html", report(writeSamples("lean.json", samples), "--source-dir", "lean")).href;
  for (const each of [reader, await darkReader()]) {
    await each.open(url);
    assert.deepEqual(await each.texts("#hottest td"), ["1", "9000", "66.7%", "A.heavy", "5", "4500", "33.3%", "A.between", "3", "2", "<0.1%", "A.light"]);
    assert.ok(Math.min(...(await each.contrasts("td, td a"))) >= 4.5);
    assert.ok(await each.page.$eval("#L3", (line) => getComputedStyle(line).backgroundColor.match(/[\d.]+/g)[3] >= 0.1));
  }
});

test("threads of one name are told apart, and an empty graph says why", async (reader, page) => {
  const threads = [[1, 1, "a"], [1, 2, "b"], [1, 2, "c"], [3, 2, "d"]];
  await reader.open(report(write("namesakes.json", profileOf(threads.map(([tid, pid, name], i) => (
    { name: "t", tid, pid, samples: [[name === "d" ? 0 : 9 - i, name]] }))))));
  const labels = ["t (1) in program1 (1)", "t (1) in program2 (2) #1", "t (1) in program2 (2) #2"];
  assert.deepEqual((await reader.texts("optgroup[label=Threads] option")).map((text) => text.split(" · ")[0]), [...labels, "t (3)"]);
  await page.select("#by", "thread");
  assert.deepEqual(await reader.texts("#functions .text a"), labels);

  await page.select("#by", "function");
  await reader.clickBox("a");
  await reader.click("#peek a", "Merge its calls");
  assert.equal(await reader.text("#flame-empty"), "");
  for (const [thread, why] of [[labels[1], `a has no weight in thread ${labels[1]}.`], ["t (3)", "No sample in thread t (3) has any weight."]]) {
    await page.select("#thread", `thread:${thread}`);
    assert.deepEqual(await visibleTexts(page, "#flame-empty"), [why]);
  }
});

test("theorems and processes have the rows of top, and a theorem leads to its tactics and its source", async (reader, page) => {
  const joined = [testdata("theorems/recording.json.gz"), "--lean-trace", testdata("theorems/trace.json.gz"), "--source-dir", testdata("theorems")];
  await reader.open(report(...joined));
  await page.select("#by", "theorem");
  const [thread] = await page.$$eval("optgroup[label=Threads] option", (options) => options.map((option) => option.value));
  for (const [choice, ...filter] of [[thread, "--tid", /\((\d+)\)$/.exec(thread)[1]], [""]]) {
    await page.select("#thread", choice);
    const shown = await page.$$eval("#functions tbody tr", (rows) => rows.map(({ cells }) =>
      [cells[0], cells[2], cells[3].firstChild, cells[4]].map((cell) => cell.textContent.replace(/ \([\d.]+%\)/, ""))));
    assert.deepEqual(shown, top(...joined, "--by", "theorem", ...filter).functions.map((row) =>
      [String(row.total), String(row.kernel || ""), row.name, row.tactic ? `${row.tactic_weight} ${row.tactic}` : ""]));
  }
  await reader.click("#functions a", "Outer.by_simp");
  await reader.click("#peek a", "Show its tactics and calls");
  assert.match((await reader.labels()).join(), /^all,Outer.by_simp,.*simp \[List.range/);
  await reader.click("#peek dd a");
  await until(async () => /theorem by_simp/.test(await reader.text("tr:target")), true);
  assert.ok((await reader.texts("#hottest a")).includes("Outer.by_simp"));

  const input = write("processes.json", randomProfile(2, [1, 3]));
  await reader.open(`${report(input)}#by=process`);
  assert.deepEqual(await reader.rows("#functions", 1), top(input, "--by", "process").functions.map((row) => [String(row.self), `${row.name} (${row.pid})`]));
  assert.ok(!(await reader.texts("#by option")).includes("By theorem"));
});
