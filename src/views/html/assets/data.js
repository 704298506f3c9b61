// What page_data.cpp writes.
import { byId } from "./dom.js";

/**
 * @typedef {object} Data
 * @property {string} unit
 * @property {number} sampleWeight In a comparison, the larger of the two; 0 unless weights were sampled.
 * @property {Weight | null} whole Of repeated runs. The profiles are then the median runs.
 * @property {string[]} texts
 * @property {Listing[]} groupings By function first.
 * @property {Profile[]} profiles In a comparison, the new one and then the base.
 * @property {RuntimeCosts | null} costs
 */
/**
 * @typedef {object} RuntimeCosts
 * @property {[name: string, meaning: string][]} kinds
 * @property {number} large The share from which a kind is explained.
 * @property {number[]} cells Each cost's thread, frame, kind and weight. The frame is -1 if no stack has it.
 */
/**
 * @typedef {object} Listing
 * @property {string} by
 * @property {number[]} cells Each row's name, library, file, line, page, calls and kind. Texts are given by index.
 * @property {([self: Weight, total: Weight] | null)[]} medians Of repeated runs, by row.
 * @property {number[]} rowOfFrame For the frames of each profile in turn.
 */
/**
 * @typedef {object} Profile
 * @property {(Thread | null)[]} threads Null for one that has no samples.
 * @property {number[]} weights
 * @property {number} frameCount
 * @property {number} stackCount
 * @property {number} nodeCount
 * @property {string} stacks As stack_stream.h describes.
 */
/** @typedef {{name: string, process: string, pid: string, tid: string}} Thread */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");

export const isComparison = data.profiles.length > 1;

export const isRepeated = data.whole !== null;
