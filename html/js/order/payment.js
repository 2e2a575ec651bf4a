// The time left to pay, and a button for each way of paying.

/** @import {Account, Order, Shop} from "../types.js" */
import { now, tick } from "../lib/clock.js";
import { fill, find, render } from "../lib/dom.js";
import { money, timeLeft } from "../lib/format.js";
import { onSubmit, toast } from "../lib/forms.js";
import { explain, t } from "../lib/text.js";
import { Checkout } from "./checkout.js";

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
  const checkout = new Checkout(orderPath, refresh);
  let mustResume = shop.payment_methods.length > 1;
  /** @type {number | null} */
  let payBy = null;

  /** @param {string[]} methods */
  function offer(methods) {
    // Providers come first: few buyers have a balance.
    const ordered = [...methods.slice(1), methods[0]];
    const buttons = ordered.map((method, index) =>
      render("payment-method", {
        method: {
          value: method,
          textContent: t(`pay.${method}`),
          className: index === 0 ? "primary large" : "large",
        },
      }),
    );
    fill({ methods: buttons });
  }

  onSubmit(form, async (_values, button) => {
    if (await beforePaying()) await checkout.begin({ method: button?.getAttribute("value") ?? "" });
  });
  // The deadline moves by as long as preparing takes, so until then there is none to show.
  tick(() =>
    fill({ "time-left": payBy !== null && !checkout.isPreparing && timeLeft(payBy - now()) }),
  );
  offer(shop.payment_methods);
  fill({ balance: money(account.balance) });

  return (order) => {
    payBy = order.state === "unpaid" && order.pay_by ? Date.parse(order.pay_by) : null;
    form.hidden = payBy === null;
    fill({ due: money(order.total ?? 0) });
    if (payBy === null || !mustResume) return;
    mustResume = false;
    checkout.resume().then(
      (methods) => methods.length < shop.payment_methods.length && offer(methods),
      (error) => toast(explain(error)),
    );
  };
}
