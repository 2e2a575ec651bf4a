// Each option's stock, and changing it by a number or by adding codes.

/** @import {Sale, SaleStatus} from "../types.js" */
import { newIdempotencyKey, send, sendInPieces } from "../lib/api.js";
import { fill, find, render } from "../lib/dom.js";
import { ask, pressed, toast } from "../lib/forms.js";
import { t } from "../lib/text.js";

/**
 * @param {Sale} sale
 * @param {string} option
 * @param {() => Promise<void>} refresh
 */
function askChange(sale, option, refresh) {
  const key = newIdempotencyKey();
  ask(
    { title: t("stock.change"), text: t("stock.change.text"), fields: render("stock-fields") },
    async (values) => {
      const body = { change: Number(values.change), option };
      await send("POST", `/api/sales/${sale.id}/stock`, body, key);
      await refresh();
    },
  );
}

/**
 * @param {Sale} sale
 * @param {string} option
 * @param {() => Promise<void>} refresh
 */
function askCodes(sale, option, refresh) {
  ask({ title: t("stock.add_codes"), fields: render("code-fields") }, async (values) => {
    const all = values.codes
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    const added = await sendInPieces(
      all,
      async (codes) => (await send("POST", `/api/sales/${sale.id}/codes`, { codes, option })).added,
    );
    toast(t("stock.codes_added", { added, repeated: all.length - added }));
    await refresh();
  });
}

/**
 * @param {Sale} sale
 * @param {SaleStatus} status
 * @param {() => Promise<void>} refresh
 */
export function showStock(sale, status, refresh) {
  const list = find("#stock");
  const [label, askFor] = sale.uses_codes
    ? [t("stock.add_codes"), askCodes]
    : [t("stock.change"), askChange];
  sale.options.forEach((option, index) => {
    // Rows are kept between polls, and the keyboard's focus with them.
    const row = list.children[index] ?? list.appendChild(render("stock-row"));
    const free = status.options.find(({ id }) => id === option.id)?.available ?? 0;
    fill(
      {
        label: option.label || sale.product_name,
        units: t("stock.free_of", { free, stock: option.stock }),
        change: { textContent: label, ...pressed(() => askFor(sale, option.id, refresh)) },
      },
      row,
    );
  });
}
