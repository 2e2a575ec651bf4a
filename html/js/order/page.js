// A buyer's order, from the queue to the end.

/** @import {Order} from "../types.js" */
import { setClock } from "../lib/clock.js";
import { fill, render } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { idParameter, openPrivatePage } from "../lib/page.js";
import { t } from "../lib/text.js";
import { orderActions } from "./action.js";
import { addressPanel } from "./address.js";
import { paymentPanel } from "./payment.js";
import { showSummary, stageOf } from "./summary.js";
import { watchOrder } from "./watch.js";

const STEPS = ["unpaid", "paid", "shipped", "received"];

/** @type {() => Promise<void>} */
let refresh;

/** @param {Order} order */
function showStage(order) {
  const stage = stageOf(order);
  const reached = STEPS.indexOf(stage);
  const stray = order.history?.findLast(({ event }) => event.startsWith("stray_"));
  const steps = STEPS.map((step, index) =>
    render("step", {
      step: { textContent: t(`order.step.${step}`), className: index <= reached ? "done" : "" },
    }),
  );
  fill({
    stage: { className: `card stage ${stage}` },
    headline: t(`order.headline.${stage}`),
    advice: t(`order.advice.${stage}`),
    stray: stray && t(`order.${stray.event}`, { amount: money(stray.amount ?? 0) }),
    steps: reached >= 0 && !order.digital && steps,
  });
}

/** @param {Order} order */
function showActions({ id, state, total, digital, sale_id }) {
  const asking = orderActions(id, "order", () => refresh());
  const isReturnable = ["paid", "shipped", "received"].includes(state) && !(digital && total === 0);
  fill({
    cancel: state === "unpaid" && asking("cancel"),
    receipt: state === "shipped" && asking("receipt"),
    return: isReturnable && asking("return", "reason-fields"),
    again: ["failed", "cancelled", "expired"].includes(state) && {
      href: sale_id ? `/sale?id=${sale_id}` : "/",
    },
  });
}

openPrivatePage(["order"], async (shop, account) => {
  const path = `/api/orders/${idParameter()}`;
  const address = addressPanel(path, account, () => refresh());
  const showPayment = paymentPanel(path, {
    shop,
    account,
    beforePaying: address.settle,
    refresh: () => refresh(),
  });

  await setClock();
  refresh = await watchOrder(path, (order) => {
    showStage(order);
    showSummary(order);
    showActions(order);
    address.show(order);
    showPayment(order);
  });
});
