// The live stock, and the option and quantity that the buyer picks.

/** @import {Sale, SaleStatus} from "../types.js" */
import { fill, find, render } from "../lib/dom.js";
import { zonedTime } from "../lib/format.js";
import { field, valuesOf } from "../lib/forms.js";
import { t } from "../lib/text.js";

const QUANTITY_MAX = 100_000;

const form = find("#buy", HTMLFormElement);

/** @type {Map<string, HTMLElement>} */
const chips = new Map();

/** @param {number} count */
const unitsLeft = (count) => (count > 0 ? t("sale.left", { count }) : t("sale.none_left"));

/**
 * Chips are made once and then updated, so that a poll never takes the choice or the focus away.
 * @param {SaleStatus["options"]} options
 */
function showOptions(options) {
  if (chips.size === 0) {
    for (const { id, label } of options) {
      chips.set(
        id,
        render("option", { label, input: { value: id, checked: options.length === 1 } }),
      );
    }
    fill({ options: [...chips.values()], choice: options.some(({ label }) => label) });
  }
  for (const { id, available } of options) {
    const chip = /** @type {HTMLElement} */ (chips.get(id));
    chip.classList.toggle("gone", available === 0);
    fill({ left: unitsLeft(available) }, chip);
  }
}

/**
 * @param {Sale} sale
 * @param {SaleStatus} status
 */
export function showChoices(sale, status) {
  const stock = sale.options.reduce((sum, option) => sum + option.stock, 0);
  showOptions(status.options);
  field(form, "quantity").max = String(Math.min(sale.per_buyer ?? Infinity, QUANTITY_MAX));
  fill({
    quantity: sale.per_buyer !== 1,
    available: unitsLeft(status.available),
    "stock-bar": { max: Math.max(stock, status.available, 1), value: status.available },
    opens: status.opens_at && zonedTime(status.opens_at),
    closes: status.closes_at && zonedTime(status.closes_at),
  });
}

/** The body of a request to buy. */
export function choice() {
  const { quantity, option } = valuesOf(form);
  return { quantity: Number(quantity), option };
}
