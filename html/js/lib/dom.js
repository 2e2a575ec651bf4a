// Filling static HTML with data.

import { get } from "./api.js";
import { translate } from "./text.js";

/**
 * The element that the page's HTML promises.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [type]
 * @param {ParentNode} root
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page lacks ${selector}`);
  return /** @type {T} */ (element);
}

/**
 * What a `data-slot` takes: text, child nodes, or properties such as `href`. True only shows the
 * slot. Null, undefined, false and "" hide it, with its parent if that is `data-optional`.
 * @typedef {string | Node[] | Record<string, unknown> | boolean | null | undefined} SlotValue
 */

/**
 * @param {Record<string, SlotValue>} values
 * @param {ParentNode} root
 */
export function fill(values, root = document) {
  for (const [name, value] of Object.entries(values)) {
    const slot = find(`[data-slot="${name}"]`, HTMLElement, root);
    const parent = slot.parentElement;
    (parent?.hasAttribute("data-optional") ? parent : slot).hidden = !value;

    if (Array.isArray(value)) slot.replaceChildren(...value);
    else if (typeof value === "object") Object.assign(slot, value);
    // Writing the same text again would make a screen reader repeat it.
    else if (typeof value === "string" && slot.textContent !== value) slot.textContent = value;
  }
}

/**
 * A translated, filled copy of a <template> that has one element at its top.
 * @param {string} templateId
 * @param {Record<string, SlotValue>} values
 */
export function render(templateId, values = {}) {
  const copy = document.importNode(find(`#${templateId}`, HTMLTemplateElement).content, true);
  translate(copy);
  fill(values, copy);
  return find("*", HTMLElement, copy);
}

/**
 * Only for HTML of the server's own making: parts of pages, and sanitised Markdown.
 * @param {string} html
 */
export function trustedNodes(html) {
  return [...new DOMParser().parseFromString(`<body>${html}`, "text/html").body.childNodes];
}

/** Replaces each `data-part` element by that file of /parts/. */
export async function includeParts() {
  const places = [...document.querySelectorAll("[data-part]")];
  const files = await Promise.all(
    places.map((place) => get(`/parts/${place.getAttribute("data-part")}.html`)),
  );
  places.forEach((place, index) => place.replaceWith(...trustedNodes(files[index])));
}

/**
 * A slot's value for a coloured label; the style sheet knows the colour of each state.
 * @param {string} state
 * @param {string} textContent
 */
export function badge(state, textContent) {
  return { className: `badge ${state}`, textContent };
}
