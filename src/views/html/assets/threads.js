// The threads that can be chosen. They are numbered through all profiles.
import { data, isComparison, isRepeated } from "./data.js";

/** @typedef {import("./data.js").Thread} Thread */
/** @typedef {{id: string, label: string, kind: string, threads: number[]}} ThreadChoice */

export const allThreads = data.profiles.flatMap((profile) => profile.threads);

/** @param {Thread} thread */
const threadName = (thread) => thread.name || "(unnamed)";

/**
 * Ids differ from run to run, so a comparison knows threads only by their names.
 * @param {Thread} thread
 */
export const threadLabel = (thread) => threadName(thread) + (thread.tid && !isComparison ? ` (${thread.tid})` : "");

/**
 * A choice for each id that `describe` gives.
 * @param {string} kind
 * @param {(thread: Thread, index: number) => [id: string, label: string]} describe
 */
function choicesBy(kind, describe) {
  /** @type {Map<string, ThreadChoice>} */
  const choices = new Map();
  allThreads.forEach((thread, index) => {
    if (!thread) return;
    const [id, label] = describe(thread, index);
    const choice = choices.get(id) ?? { id, label, kind, threads: [] };
    choices.set(id, choice);
    choice.threads.push(index);
  });
  return [...choices.values()];
}

function listChoices() {
  const named = choicesBy("Threads by name", (thread) => [`name:${thread.name}`, threadName(thread)]);
  if (isComparison) return named;
  const processes = choicesBy("Processes", ({ pid, process }) => [`pid:${pid}`, `${process || "process"} (${pid})`]);
  const single = choicesBy("Threads", (thread, index) => [String(index), threadLabel(thread)]);
  const sets = [...processes, ...named].filter(({ threads }) => threads.length > 1 && threads.length < single.length);
  return [...sets, ...single];
}

/** Repeated runs were counted for all threads together. */
export const threadChoices = isRepeated ? [] : listChoices();
