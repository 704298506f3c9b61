// The threads that can be chosen. They are numbered through all profiles.
import { data, isComparison, isRepeated } from "./data.js";
import { byText } from "./names.js";

/**
 * @typedef {object} ThreadChoice
 * @property {string} id For the URL. It holds the label, and so never means other threads in another report.
 * @property {string} label
 * @property {"thread" | "process" | "name"} kind
 * @property {number[]} threads
 */

/** A process is named as its first thread names it, or else after that thread. */
export const allThreads = data.profiles.flatMap((profile) => {
  const firsts = new Map([...profile.threads].reverse().map((thread) => [thread?.pid, thread]));
  return profile.threads.map((thread) => {
    const first = firsts.get(thread?.pid);
    return thread && { ...thread, name: thread.name || "(unnamed)", process: first?.process || first?.name || "(unnamed)" };
  });
});

const sampled = allThreads.flatMap((thread, index) => (thread ? [{ ...thread, index }] : []));

/**
 * @param {ThreadChoice["kind"]} kind
 * @param {(thread: (typeof sampled)[0]) => string} labelOf
 * @returns {ThreadChoice[]}
 */
const choicesBy = (kind, labelOf) => [...byText(sampled, labelOf)].map(([label, threads]) => (
  { id: `${kind}:${label}`, label, kind, threads: threads.map(({ index }) => index) }));

/** Namesakes gain their process, and if that is not enough a number. */
function singleThreads() {
  const labels = new Map(sampled.map((thread) => [thread, thread.name + (thread.tid ? ` (${thread.tid})` : "")]));
  const namesakes = () => [...byText(sampled, (thread) => labels.get(thread) ?? "").values()].filter((all) => all.length > 1);
  for (const all of namesakes()) {
    if (all.every((thread) => processLabel(thread) === processLabel(all[0]))) continue;
    for (const thread of all) labels.set(thread, `${labels.get(thread)} in ${processLabel(thread)}`);
  }
  for (const all of namesakes()) all.forEach((thread, i) => labels.set(thread, `${labels.get(thread)} #${i + 1}`));
  return choicesBy("thread", (thread) => labels.get(thread) ?? "");
}

/** @param {Thread} thread */
const processLabel = (thread) => thread.process + (thread.pid ? ` (${thread.pid})` : "");

const named = choicesBy("name", (thread) => thread.name);

// Ids differ from run to run, so a comparison knows threads and processes only by their names.
export const threads = isComparison ? named : singleThreads();
export const processes = choicesBy("process", isComparison ? (thread) => thread.process : processLabel);

/** @param {ThreadChoice} choice */
const isProperSet = (choice) => choice.threads.length > 1 && choice.threads.length < sampled.length;

/** Repeated runs were counted for all threads together. */
export const threadChoices = isRepeated ? [] : isComparison ? named : [...[...processes, ...named].filter(isProperSet), ...threads];

/** @param {ThreadChoice | undefined} choice */
export const scopeOf = (choice) =>
  !choice ? "all threads" : choice.kind === "name" ? `the threads named ${choice.label}` : `${choice.kind} ${choice.label}`;
