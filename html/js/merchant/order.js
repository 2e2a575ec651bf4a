// One order, and all that its merchant can do with it.

/** @import {Order} from "../types.js" */
import { newIdempotencyKey, send } from "../lib/api.js";
import { fill, render } from "../lib/dom.js";
import { money, toMajor, toMinor } from "../lib/format.js";
import { ask, pressed } from "../lib/forms.js";
import { idParameter } from "../lib/page.js";
import { t } from "../lib/text.js";
import { orderActions } from "../order/action.js";
import { addressText, showSummary, stateBadge } from "../order/summary.js";
import { watchOrder } from "../order/watch.js";
import { openOfficePage } from "./office.js";

/** @type {() => Promise<void>} */
let refresh;

/**
 * @param {Order} order
 * @param {string} title
 */
function askRefund(order, title) {
  const left = (order.total ?? 0) - (order.refunded ?? 0);
  const key = newIdempotencyKey();
  const fields = render("refund-fields", {
    amount: left > 0 && {
      value: toMajor(left),
      min: toMajor(1),
      max: toMajor(left),
      required: true,
    },
    restock: Boolean(order.shipment),
  });
  ask({ title, text: t("manage.refund.text", { amount: money(left) }), fields }, async (values) => {
    const body = {
      amount: left > 0 ? toMinor(values.amount) : undefined,
      restock: Boolean(values.restock),
    };
    await send("POST", `/api/orders/${order.id}/refund`, body, key);
    await refresh();
  });
}

/** @param {Order} order */
function show(order) {
  const { state } = order;
  const isReturn = state === "return_requested";
  const request = order.history?.findLast(({ event }) => event === "return_requested");
  const asking = orderActions(order.id, "manage", () => refresh());
  showSummary(order);
  fill({
    state: stateBadge(order),
    buyer: order.buyer?.name,
    subject: order.buyer?.subject,
    address:
      !order.digital && (order.address ? addressText(order.address) : t("manage.no_address")),
    "return-reason": isReturn && request?.note,
    "on-hold": state === "paid" && order.on_hold && t("manage.on_hold"),
    ship:
      state === "paid" && !order.digital && !order.on_hold && asking("shipment", "shipment-fields"),
    track: state === "shipped" && asking("tracking", "tracking-fields"),
    cancel: state === "unpaid" && asking("cancel"),
    decline: isReturn && asking("decline", "reason-fields"),
    approve: isReturn && pressed(() => askRefund(order, t("manage.approve"))),
    refund:
      ["paid", "shipped", "received"].includes(state) &&
      pressed(() => askRefund(order, t("manage.refund"))),
  });
}

openOfficePage(["order", "fulfilment"], async () => {
  refresh = await watchOrder(`/api/merchant/orders/${idParameter()}`, show);
});
