// Forms, buttons and dialogs that wait for the server and say what went wrong.

import { fill, find, render } from "./dom.js";
import { toMajor } from "./format.js";
import { explain, t } from "./text.js";

const TOAST_MS = 5000;

/** @typedef {Record<string, string>} Values */

/** @param {string} message */
export function toast(message) {
  const note = render("toast", { message });
  find("#toasts").replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function field(form, name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/**
 * The named fields that are enabled. A checkbox is there only when ticked.
 * @param {HTMLFormElement} form
 */
export function valuesOf(form) {
  return /** @type {Values} */ (Object.fromEntries(new FormData(form)));
}

/**
 * @param {HTMLFormElement} form
 * @param {object} values Those that have no field are ignored.
 */
export function setValues(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const input = field(form, name);
    if (input?.type === "checkbox") input.checked = value;
    else if (input) input.value = value ?? "";
  }
}

/**
 * Runs one action at a time for an element. Disabling it instead would drop the keyboard's focus.
 * @param {HTMLElement} element
 * @param {() => unknown} action
 * @param {(error: unknown) => void} onError
 */
async function whileBusy(element, action, onError) {
  if (element.hasAttribute("aria-busy")) return;
  element.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    onError(error);
  } finally {
    element.removeAttribute("aria-busy");
  }
}

/**
 * Errors show at the end of the form, worded for its `data-errors` context if it has one.
 * @param {HTMLFormElement} form
 * @param {(values: Values, button: HTMLElement | null) => unknown} action
 */
export function onSubmit(form, action) {
  const failure = form.appendChild(render("form-error"));
  for (const input of form.querySelectorAll("[data-money]"))
    input.setAttribute("step", String(toMajor(1)));

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    failure.textContent = "";
    whileBusy(
      form,
      () => action(valuesOf(form), event.submitter),
      (error) => {
        failure.textContent = explain(error, form.dataset.errors);
        failure.scrollIntoView({ block: "nearest" });
      },
    );
  });
}

/**
 * A slot's value for a button. Errors show as a toast.
 * @param {() => unknown} action
 */
export function pressed(action) {
  /** @param {Event} event */
  const onclick = ({ currentTarget }) =>
    whileBusy(/** @type {HTMLElement} */ (currentTarget), action, (error) => toast(explain(error)));
  return { onclick };
}

/**
 * Uploads the chosen files in turn. The input is emptied, so that one can be chosen again.
 * @param {HTMLInputElement} input
 * @param {(file: File) => Promise<unknown>} upload
 */
export function onFiles(input, upload) {
  async function uploadAll() {
    const files = [...(input.files ?? [])];
    input.value = "";
    for (const file of files) await upload(file);
  }
  input.onchange = () => whileBusy(input, uploadAll, (error) => toast(explain(error, "upload")));
}

/**
 * Asks before acting. The dialog stays open, with the error, until the action succeeds.
 * @param {object} question
 * @param {string} question.title also the label of the button that confirms
 * @param {string} [question.text]
 * @param {HTMLElement} [question.fields]
 * @param {(values: Values) => unknown} action
 * @returns {HTMLFormElement}
 */
export function ask({ title, text, fields }, action) {
  const dialog = /** @type {HTMLDialogElement} */ (render("dialog"));
  const form = find("form", HTMLFormElement, dialog);
  const back = { onclick: () => dialog.close() };
  fill({ title, text, confirm: title, back, fields: fields && [fields] }, dialog);
  onSubmit(form, async (values) => {
    await action(values);
    dialog.close();
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  return form;
}

/**
 * A slot's value for a button that copies text.
 * @param {string} text
 */
export function copies(text) {
  // Browsers offer the clipboard only over HTTPS and on loopback.
  return (
    isSecureContext &&
    pressed(async () => {
      await navigator.clipboard.writeText(text);
      toast(t("copied"));
    })
  );
}
