// Winners who share an address or a phone number, and so may be one person.

/** @import {Order} from "../types.js" */
import { get } from "../lib/api.js";
import { fill, render } from "../lib/dom.js";
import { pressed } from "../lib/forms.js";
import { t } from "../lib/text.js";
import { stateBadge } from "../order/summary.js";

/** @param {Order} order */
function winner(order) {
  const link = { href: `/merchant/order?id=${order.id}`, textContent: order.buyer?.name };
  return render("duplicate-order", { link, state: stateBadge(order) });
}

/** @param {{kind: string, value: string, orders: Order[]}} group */
function groupRow({ kind, value, orders }) {
  return render("duplicate-group", {
    shared: t(`duplicates.${kind}`, { value }),
    winners: orders.map(winner),
  });
}

/** @param {string} saleId */
export function offerDuplicates(saleId) {
  async function check() {
    const { items } = await get(`/api/merchant/sales/${saleId}/duplicates`);
    fill({ duplicates: items.map(groupRow), "no-duplicates": items.length === 0 });
  }
  fill({ "check-duplicates": pressed(check) });
}
