// An order as both its buyer and its merchant see it.

/** @import {Address, Order, OrderEvent} from "../types.js" */
import { countryName } from "../lib/countries.js";
import { badge, fill, render } from "../lib/dom.js";
import { count, dateTime, money, price } from "../lib/format.js";
import { copies } from "../lib/forms.js";
import { t, tOr } from "../lib/text.js";

/**
 * A digital order has nothing left to do once it is paid.
 * @param {Order} order
 */
export const stageOf = (order) =>
  order.state === "paid" && order.digital ? "complete" : order.state;

/** @param {Order} order */
export const stateBadge = (order) => badge(stageOf(order), t(`order.state.${stageOf(order)}`));

/**
 * The slots that every list of orders has.
 * @param {Order} order
 * @param {string} page where the order is shown in full
 */
export function rowSlots(order, page) {
  return {
    link: { href: `${page}?id=${order.id}`, textContent: order.product_name },
    what: order.option_label
      ? `${order.option_label} × ${order.quantity}`
      : t("order.units", { quantity: order.quantity ?? 0 }),
    at: order.created_at && dateTime(order.created_at),
    total: price(order.total ?? 0),
    state: stateBadge(order),
  };
}

/** @param {Address} address */
export function addressText({ recipient, phone, address, city, region, postcode, country }) {
  const place = [city, region, postcode].filter(Boolean).join(" ");
  return [`${recipient} · ${phone}`, address, place, countryName(country)]
    .filter(Boolean)
    .join("\n");
}

/** @param {OrderEvent} entry */
function historyRow({ at, event, note, amount }) {
  return render("order-event", {
    event: tOr(`order.event.${event}`, tOr(`order.state.${event}`, event)),
    at: dateTime(at),
    note: event === "failed" && note ? tOr(`error.${note}`, note) : note,
    amount: amount ? money(amount) : null,
  });
}

/** @param {Order} order */
export function showSummary(order) {
  const { shipment, history = [], codes = [] } = order;
  fill({
    product: order.product_name && {
      textContent: order.product_name,
      href: `/sale?id=${order.sale_id}`,
    },
    option: order.option_label,
    price: order.price ? money(order.price) : null,
    quantity: order.quantity ? count(order.quantity) : null,
    "shipping-fee": order.shipping_fee ? money(order.shipping_fee) : null,
    total: order.total !== null && price(order.total),
    refunded: order.refunded ? money(order.refunded) : null,
    "order-id": order.id,
    shipment: Boolean(shipment),
    carrier: shipment?.carrier,
    tracking: shipment?.tracking,
    codes:
      codes.length > 0 && codes.map((code) => render("order-code", { code, copy: copies(code) })),
    history: history.length > 0 && history.map(historyRow).reverse(),
  });
}
