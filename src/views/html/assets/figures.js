// Spells numbers exactly as figures.cpp does.
import { data, isComparison } from "./data.js";

/**
 * @typedef {object} Weight
 * @property {number} now
 * @property {number} base What it was in the base profile. Outside a comparison that is 0.
 * @property {boolean} [isNoise]
 * @property {boolean} [isLowerBound]
 * @property {string} [spread] Of repeated runs.
 * @property {string} [baseSpread]
 */

/** @param {number} weight */
export const denoised = (weight) => (Number.isInteger(weight) ? weight : Math.round(weight * 1e9) / 1e9);

/**
 * As printf, which rounds an exact half to the even digit, where toFixed rounds it up.
 * @param {number} value
 * @param {number} decimals
 */
function fixed(value, decimals) {
  const isExactHalf = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  const scale = 10 ** decimals;
  return (isExactHalf ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(decimals);
}

/** @param {number} weight */
export const rounded = (weight) =>
  fixed(denoised(weight), data.unit === "seconds" || data.unit === "ms" || !Number.isInteger(denoised(weight)) ? 2 : 0);

/**
 * @param {number} part
 * @param {number} whole
 */
export const percent = (part, whole) => `${fixed(whole ? (100 * part) / whole : 0, 1)}%`;

/**
 * The figure that tables give: the weight, or in a comparison its change.
 * @param {Weight} weight
 */
export const amount = ({ now, base }) => denoised(now - base);

/** @param {Weight} weight */
const plus = (weight) => (isComparison && amount(weight) > 0 ? "+" : "");

/**
 * As noise.cpp judges one run a side.
 * @param {Weight} weight
 */
export const isSamplingNoise = (weight) =>
  amount(weight) !== 0 && Math.abs(amount(weight)) <= 2 * Math.sqrt((Math.abs(weight.now) + Math.abs(weight.base)) * data.sampleWeight);

/** @param {Weight} weight */
const mark = ({ isNoise, isLowerBound }) => (isNoise ? "~" : !isLowerBound ? "" : isComparison ? "?" : "≥");

/** @param {Weight} weight */
export const amountText = (weight) => mark(weight) + plus(weight) + rounded(amount(weight));

/** @param {Weight} weight */
export const oldText = ({ base, baseSpread }) => rounded(base) + (baseSpread ? ` ${baseSpread}` : "");

/** @param {Weight} weight */
export const newText = ({ now, spread }) => rounded(now) + (spread ? ` ${spread}` : "");

/**
 * Changes are shares of the base.
 * @param {Weight} weight
 * @param {Weight} whole
 */
export const shareText = (weight, whole) =>
  isComparison && whole.base === 0 ? "-" : plus(weight) + percent(amount(weight), isComparison ? whole.base : whole.now);

/**
 * "12 samples (3.4%)", or "10 → 12 samples (+2, +0.6%)".
 * @param {Weight} weight
 * @param {Weight} whole
 */
export const weightPhrase = (weight, whole) =>
  isComparison
    ? `${oldText(weight)} → ${newText(weight)} ${data.unit} (${amountText(weight)}, ${shareText(weight, whole)})`
    : `${amountText(weight)} ${data.unit} (${shareText(weight, whole)})`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${count === 1 ? noun : `${noun.replace(/y$/, "ie").replace(/s$/, "se")}s`}`;
