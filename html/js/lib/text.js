// Translations. Each area of the shop has one file for each language, in /text/.

import { Problem, get } from "./api.js";

/** The folder of each language, and the locale to use when the browser names none for it. */
const LOCALES = { en: "en", zh: "zh-CN" };
/** For these the server's own words say which field or rule was at fault. */
const CODES_WITH_DETAIL = ["bad_input", "too_large", "wrong_state", "forbidden"];

const wishes = [localStorage.getItem("language") ?? "", ...navigator.languages];

export const language = wishes.find((tag) => tag.slice(0, 2) in LOCALES)?.startsWith("zh")
  ? "zh"
  : "en";

/** English dates follow the reader's region; Chinese is always Simplified. */
export const locale =
  (language === "en" && wishes.find((tag) => tag.startsWith("en-"))) || LOCALES[language];

/** @type {Record<string, string>} */
const texts = {};

/** @param {string[]} areas */
export async function loadTexts(areas) {
  const files = areas.map((area) => get(`/text/${language}/${area}.json`));
  Object.assign(texts, ...(await Promise.all(files)));
  document.documentElement.lang = LOCALES[language];
}

export function switchLanguage() {
  localStorage.setItem("language", language === "en" ? "zh" : "en");
  location.reload();
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} values for the text's {placeholders}
 */
export function t(key, values = {}) {
  if (!(key in texts)) throw new Error(`No translation of ${key}`);
  return texts[key].replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(locale));
}

/**
 * For a key made of a word of the server's, which may know more words than the pages do.
 * @param {string} key
 * @param {string} fallback
 */
export function tOr(key, fallback) {
  return texts[key] ?? fallback;
}

/**
 * Translates `data-t` (the content), `data-t-label` and `data-t-placeholder`.
 * @param {ParentNode} root
 */
export function translate(root) {
  for (const element of root.querySelectorAll("[data-t], [data-t-label], [data-t-placeholder]")) {
    const { t: content, tLabel, tPlaceholder } = /** @type {HTMLElement} */ (element).dataset;
    if (content) element.textContent = t(content);
    if (tLabel) element.setAttribute("aria-label", t(tLabel));
    if (tPlaceholder) element.setAttribute("placeholder", t(tPlaceholder));
  }
}

/**
 * An error in the reader's language.
 * @param {unknown} error
 * @param {string} [context] `CONTEXT.error.CODE`, where it exists, wins over `error.CODE`.
 */
export function explain(error, context) {
  if (!(error instanceof Problem)) {
    reportError(error);
    return t("error.unexpected");
  }
  const general = tOr(`error.${error.code}`, error.message);
  const detail = CODES_WITH_DETAIL.includes(error.code) && error.message;
  return tOr(`${context}.error.${error.code}`, detail ? `${general} (${detail})` : general);
}
