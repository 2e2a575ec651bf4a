// The time left to pay, and a button for each way of paying.

/** @import {Account, Order, Shop} from "../types.js" */
import { send } from "../lib/api.js";
import { now, tick } from "../lib/clock.js";
import { fill, find, render } from "../lib/dom.js";
import { money, timeLeft } from "../lib/format.js";
import { onSubmit } from "../lib/forms.js";
import { t } from "../lib/text.js";

/**
 * @param {string} orderPath
 * @param {object} context
 * @param {Shop} context.shop
 * @param {Account} context.account
 * @param {() => Promise<boolean>} context.beforePaying false stops the payment
 * @param {() => Promise<void>} context.refresh
 * @returns {(order: Order) => void} a function that shows the panel for an order
 */
export function paymentPanel(orderPath, { shop, account, beforePaying, refresh }) {
  const form = find("#payment", HTMLFormElement);
  /** @type {number | null} */
  let payBy = null;

  onSubmit(form, async (_values, button) => {
    if (!(await beforePaying())) return;
    await send("POST", `${orderPath}/payments`, { method: button?.getAttribute("value") });
    await refresh();
  });
  tick(() => fill({ "time-left": payBy !== null && timeLeft(payBy - now()) }));

  const buttons = shop.payment_methods.map((method) =>
    render("payment-method", { method: { value: method, textContent: t(`pay.${method}`) } }),
  );
  fill({
    methods: buttons,
    balance: shop.payment_methods.includes("balance") && money(account.balance),
  });

  return (order) => {
    payBy = order.state === "unpaid" && order.pay_by ? Date.parse(order.pay_by) : null;
    form.hidden = payBy === null;
    fill({ due: money(order.total ?? 0) });
  };
}
