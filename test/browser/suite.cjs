// What the tests of the report share: one browser, a fresh tab for each test, and a directory to run profilt in.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");
const runner = require("node:test");
const { pathToFileURL } = require("node:url");
const { launch } = require("./launch.cjs");
const { profileOf } = require("./profiles.cjs");
const { Reader } = require("./reader.cjs");

const [program, binary] = [process.argv[2], path.resolve(process.argv[3])];
const directory = fs.mkdtempSync(path.join(tmpdir(), "profilt-report-"));
let browser, darkBrowser;

runner.before(async () => (browser = await launch(program)));
runner.after(async () => {
  await Promise.all([browser?.close(), darkBrowser?.close()]);
  fs.rmSync(directory, { recursive: true });
});

/** `body` gets a Reader and its page. Firefox may never report the next load in a tab that has gone back to a cached page. */
function test(name, body) {
  runner.test(name, async () => {
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    try {
      await body(new Reader(page), page);
    } finally {
      await page.close();
    }
    assert.deepEqual(errors, []);
  });
}

const darkReader = async () => new Reader(await (darkBrowser ??= await launch(program, { dark: true })).newPage());

function run(...words) {
  const outcome = spawnSync(binary, words, { cwd: directory, encoding: "utf8" });
  assert.equal(outcome.status, 0, outcome.stderr);
  return outcome;
}

const profilt = (...words) => run(...words).stdout;
const top = (...words) => JSON.parse(profilt("top", ...words, "--limit", "0", "--json"));
const testdata = (name) => path.join(__dirname, "../../testdata", name);

function write(name, text) {
  fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
  fs.writeFileSync(path.join(directory, name), text);
  return name;
}

/** Writes a profile of one thread. */
const writeSamples = (name, samples) => write(name, profileOf([{ name: "t", tid: 1, samples }]));

/** Gives the URL of its index. */
function report(...words) {
  const out = fs.mkdtempSync(path.join(directory, "out-"));
  profilt("report", ...words, "-o", out);
  return pathToFileURL(path.join(out, "index.html")).href;
}

const inOrder = (rows) => rows.map((row) => row.join(" ")).sort();

const plain = write("plain.json", profileOf([
  { name: "main", tid: 1, samples: [[40, "main", "parse", "lex"], [20, "main", "parse", "alloc"], [25, "main", "emit", "alloc"], [5, "main"]] },
  { name: "worker", tid: 2, samples: [[10, "work", "alloc", "grow"]] },
]));
const allLabels = ["all", "main", "work", "parse", "emit", "alloc", "lex", "alloc", "alloc", "grow"];

module.exports = { allLabels, darkReader, inOrder, plain, profilt, report, run, test, testdata, top, write, writeSamples };
