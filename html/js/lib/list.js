// Lists that the server gives a page at a time.

import { get, withQuery } from "./api.js";
import { fill, find, render } from "./dom.js";
import { onSubmit, pressed, setValues, valuesOf } from "./forms.js";
import { t } from "./text.js";

/**
 * Shows a list in `#list`, narrowed by the form `#filters` if the page has one. The filters are
 * kept in the page's address, so that they survive a reload and can be linked to.
 * @template T
 * @param {object} source
 * @param {string} source.path
 * @param {(item: T) => HTMLElement} source.row
 * @param {string} source.empty what to say when there is nothing, and no filter
 * @returns {Promise<() => Promise<void>>} a function that loads the list afresh
 */
export async function showList({ path, row, empty }) {
  const list = find("#list");
  const foot = render("list-foot");
  const form = document.forms.namedItem("filters");
  let newest = 0;

  /**
   * @param {Record<string, string>} filters
   * @param {string | null} cursor
   */
  async function load(filters, cursor) {
    const turn = ++newest;
    /** @type {import("../types.js").Page<T>} */
    const { items, next } = await get(path, { ...filters, cursor });
    if (turn !== newest) return;

    if (!cursor) list.replaceChildren();
    list.append(...items.map(row));
    const nothing = Object.values(filters).some(Boolean) ? t("list.no_match") : empty;
    fill(
      {
        empty: !list.firstChild && !next && nothing,
        more: next && pressed(() => load(filters, next)),
      },
      foot,
    );
  }

  const reload = () => load(form ? valuesOf(form) : {}, null);

  if (form) {
    setValues(form, Object.fromEntries(new URLSearchParams(location.search)));
    onSubmit(form, (filters) => {
      history.replaceState(null, "", withQuery(location.pathname, filters));
      return reload();
    });
    form.querySelector("select")?.addEventListener("change", () => form.requestSubmit());
  }
  list.after(foot);
  await reload();
  return reload;
}
