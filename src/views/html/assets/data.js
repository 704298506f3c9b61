// What page_data.cpp writes.
import { byId } from "./dom.js";

/**
 * @typedef {object} Data
 * @property {string} unit
 * @property {string[]} texts
 * @property {Listing[]} groupings By function first.
 * @property {Profile[]} profiles In a comparison, the new one and then the base.
 */
/**
 * @typedef {object} Listing
 * @property {string} by
 * @property {number[]} cells Each row's name, library, file, line, page and calls. Texts are given by index.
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
