/** @import {Sale} from "../types.js" */
import { phaseOf } from "../lib/clock.js";
import { badge, render } from "../lib/dom.js";
import { inOneLine, price, zonedTime } from "../lib/format.js";
import { t } from "../lib/text.js";

/** @param {Sale} sale */
export function windowText({ opens_at, closes_at }) {
  const ends = [
    opens_at && t("office.opens", { time: zonedTime(opens_at) }),
    closes_at && t("office.closes", { time: zonedTime(closes_at) }),
  ];
  return inOneLine(...ends) || t("office.no_window");
}

/** @param {Sale} sale */
export function saleRow(sale) {
  const phase = phaseOf(sale);
  const state = sale.paused && phase !== "closed" ? "paused" : phase;
  return render("sale-row", {
    link: { href: `/merchant/sale?id=${sale.id}`, textContent: sale.product_name },
    window: windowText(sale),
    price: price(sale.price),
    state: badge(state, t(`sale.state.${state}`)),
  });
}
