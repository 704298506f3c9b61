// Text from a profile reaches the page only through textContent and attributes, never as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
export function append(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

/**
 * Replaces an element's children. If one had the focus, it goes to the new one with the same `data-key`, or else to
 * the element.
 * @param {HTMLElement} element
 * @param {() => void} fill
 */
export function refill(element, fill) {
  const focused = /** @type {HTMLElement | null} */ (element.querySelector(":focus"));
  element.replaceChildren();
  fill();
  if (!focused) return;
  const successor = /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${focused.dataset.key}"]`));
  (successor ?? element).focus({ preventScroll: true });
}

/**
 * Gives the focus to the first of the rows that "Show more" has added. They stand where the button stood.
 * @param {HTMLElement} table
 * @param {number} shownBefore
 */
export function focusAddedRow(table, shownBefore) {
  /** @type {HTMLElement | undefined} */ (table.querySelectorAll(".text > a")[shownBefore])?.focus({ preventScroll: true });
}

/**
 * Whether a key is meant for the page, rather than for the browser or a field.
 * @param {KeyboardEvent} event
 */
export const isShortcut = (event) =>
  !event.ctrlKey && !event.metaKey && !event.altKey &&
  !(event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement);
