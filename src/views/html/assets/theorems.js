// Reads the frames that a join with Lean's trace puts at the root of each stack: see passes/theorems/labels.h.
import { denoised } from "./figures.js";

/** @typedef {{kernel: number, tactic: string, inTactic: number}} Parts Of a theorem's weight. */

export const THEOREM_LIB = "(theorem)";
const TACTIC_LIB = "(tactic)";
const KERNEL = "[kernel]";
const NO_THEOREM = "[no theorem]";

const MEANINGS = new Map([
  ["[tracing]", "what the trace itself cost"],
  [NO_THEOREM, "start-up, imports, parsing and other commands"],
  ["[linters]", "Lean does not say for which declaration"],
]);

/** @param {string} name */
const isFixed = (name) => name.startsWith("[");

export class Theorems {
  /** @param {Grouping} functions */
  constructor({ rows, stacks, names }) {
    const theorems = rows.filter(({ lib }) => lib === THEOREM_LIB);
    const unlabelled = { key: -1, name: NO_THEOREM, lib: "", file: "", line: 0, page: "", calls: 0 };
    if (!theorems.some(({ name }) => name === NO_THEOREM)) theorems.push(unlabelled);
    const keyOfFunction = new Map(theorems.map(({ key }, index) => [key, index]));

    /** @type {Row[]} */
    this.rows = theorems.map((row, key) => ({
      ...row, key, lib: "", isLowerBound: false, comesLast: isFixed(row.name), meaning: MEANINGS.get(row.name),
      asFunction: row.key < 0 ? "" : names.idOf(row),
    }));
    this.keyOfStack = new Uint32Array(stacks.count).fill(theorems.findIndex(({ name }) => name === NO_THEOREM));
    this.isKernels = new Uint8Array(stacks.count);
    /** @type {string[]} By stack, the innermost. */
    this.tactics = new Array(stacks.count).fill("");
    for (let stack = 0; stack < stacks.count; stack++) {
      for (let depth = 0; depth < stacks.depth(stack); depth++) {
        const { key, name, lib, isCutOff } = rows[stacks.keyAt(stack, depth)];
        if (lib === THEOREM_LIB) this.keyOfStack[stack] = keyOfFunction.get(key) ?? 0;
        else if (lib === TACTIC_LIB && name === KERNEL) this.isKernels[stack] = 1;
        else if (lib === TACTIC_LIB && !isFixed(name)) this.tactics[stack] = name;
        else if (lib !== TACTIC_LIB && !isCutOff) break;
      }
    }
  }

  /**
   * By key. Of equally costly tactics, the first by name counts.
   * @param {Float64Array} weights By stack.
   * @returns {Parts[]}
   */
  countParts(weights) {
    const sums = this.rows.map(() => ({ kernel: 0, byTactic: /** @type {Map<string, number>} */ (new Map()) }));
    weights.forEach((weight, stack) => {
      const [sum, tactic] = [sums[this.keyOfStack[stack]], this.tactics[stack]];
      if (this.isKernels[stack]) sum.kernel += weight;
      if (tactic) sum.byTactic.set(tactic, (sum.byTactic.get(tactic) ?? 0) + weight);
    });
    return sums.map(({ kernel, byTactic }) => {
      const [tactic, inTactic] = [...byTactic].filter(([, weight]) => weight > 0)
        .sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1))[0] ?? ["", 0];
      return { kernel: denoised(kernel), tactic, inTactic: denoised(inTactic) };
    });
  }
}
