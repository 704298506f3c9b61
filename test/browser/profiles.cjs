// Makes Firefox profiles for the report's tests.

/**
 * A thread is {name, tid, pid, samples}, a sample is [weight, ...frames] from the root, and a frame is a name or
 * {name, lib, file, line}.
 */
function profileOf(threads) {
  const libs = [];
  const written = threads.map(({ name, tid, pid = 1, samples }) => {
    const stringArray = [];
    const table = (...columns) => ({ length: 0, ...Object.fromEntries(columns.map((column) => [column, []])) });
    const rows = new Map();
    const rowIn = (target, cells) => {
      const key = JSON.stringify(cells);
      if (!rows.has(key)) {
        rows.set(key, target.length++);
        for (const [column, value] of Object.entries(cells)) target[column].push(value);
      }
      return rows.get(key);
    };
    const indexIn = (list, text) => (list.includes(text) ? list.indexOf(text) : list.push(text) - 1);
    const tables = {
      resourceTable: table("lib", "name", "host", "type"),
      funcTable: table("name", "resource", "fileName", "isJS"),
      frameTable: table("func", "line", "address"),
      stackTable: table("prefix", "frame"),
    };
    const addCall = (prefix, frame) => {
      const { name, lib, file, line = null } = frame.name ? frame : { name: frame };
      const resource = lib
        ? rowIn(tables.resourceTable, { lib: indexIn(libs, lib), name: indexIn(stringArray, lib), host: null, type: 1 })
        : -1;
      const fileName = file ? indexIn(stringArray, file) : null;
      const func = rowIn(tables.funcTable, { name: indexIn(stringArray, name), resource, fileName, isJS: false });
      return rowIn(tables.stackTable, { prefix, frame: rowIn(tables.frameTable, { func, line, address: -1 }) });
    };
    const stack = samples.map(([, ...frames]) => frames.reduce(addCall, null));
    const weight = samples.map(([each]) => each);
    return {
      name, tid, pid: String(pid), processName: `program${pid}`, stringArray, ...tables,
      samples: { length: stack.length, stack, weight, weightType: "samples", time: stack.map((_, i) => i) },
    };
  });
  const meta = { preprocessedProfileVersion: 49, interval: 1, startTime: 4e12, symbolicated: true };
  return JSON.stringify({ meta, libs: libs.map((name) => ({ name })), threads: written });
}

const randomBelow = (seed) => (limit) => (seed = (seed * 48271) % 2147483647) % limit;

/** Three threads of stacks that recur, through templates, namesakes, and a Lean function with its header's calls. */
function randomProfile(seed, weights) {
  const below = randomBelow(seed);
  const functions = [
    { name: "main", lib: "app", file: "/x/main.c" },
    { name: "void sort<int>(int*)", lib: "app", file: "/x/sort.h" },
    { name: "void sort<char>(char*)", lib: "app", file: "/x/sort.h" },
    { name: "helper", lib: "app", file: "/x/a/util.c" },
    { name: "helper", lib: "libb.so", file: "/x/b/util.c" },
    { name: "l_A_f", lib: "libb.so", file: "/x/A.c" },
    { name: "lean_inc", lib: "libb.so", file: "/x/include/lean/lean.h" },
    { name: "bare" },
  ];
  const frame = () => ({ ...functions[below(functions.length)], line: 1 + below(2) });
  const sample = () => [weights[below(weights.length)], ...Array.from({ length: 1 + below(7) }, frame)];
  return profileOf([["main", 1, 1], ["worker", 2, 1], ["worker", 3, 2]].map(([name, tid, pid]) => (
    { name, tid, pid, samples: Array.from({ length: 150 }, sample) })));
}

module.exports = { profileOf, randomBelow, randomProfile };
