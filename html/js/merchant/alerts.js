// What needs a person: refunds that were refused, payments that do not fit, messages that bounce.

import { send } from "../lib/api.js";
import { fill, render } from "../lib/dom.js";
import { dateTime, inOneLine } from "../lib/format.js";
import { ask, pressed, toast } from "../lib/forms.js";
import { showList } from "../lib/list.js";
import { t, tOr } from "../lib/text.js";
import { openOfficePage } from "./office.js";

/**
 * @typedef {object} Alert
 * @property {string} id
 * @property {string} at
 * @property {string} channel
 * @property {string} kind
 * @property {string | null} problem
 * @property {string | null} order_id
 * @property {string | null} next_try_at
 * @property {boolean} can_retry
 * @property {boolean} can_dismiss
 */

const ALERTS = "/api/merchant/alerts";

/** @type {() => Promise<void>} */
let reload;

/** @param {string} path */
async function retry(path) {
  await send("POST", `${path}/retry`);
  toast(t("alerts.retrying"));
  await reload();
}

/** @param {string} path */
function askDismissal(path) {
  ask({ title: t("alerts.dismiss"), text: t("alerts.dismiss.text") }, async () => {
    await send("DELETE", path);
    await reload();
  });
}

/** @param {Alert} alert */
function row({ id, at, channel, kind, problem, order_id, next_try_at, can_retry, can_dismiss }) {
  const nextTry = next_try_at && t("alerts.next_try", { time: dateTime(next_try_at) });
  return render("alert", {
    title: tOr(`alerts.kind.${kind}`, t("alerts.kind.other")),
    problem,
    advice: tOr(`alerts.advice.${kind}`, ""),
    when: inOneLine(tOr(`alerts.channel.${channel}`, channel), dateTime(at), nextTry),
    order: order_id && {
      href: `/merchant/order?id=${order_id}`,
      textContent: t("alerts.order", { id: order_id }),
    },
    retry: can_retry && pressed(() => retry(`${ALERTS}/${id}`)),
    dismiss: can_dismiss && pressed(() => askDismissal(`${ALERTS}/${id}`)),
  });
}

openOfficePage(["alerts"], async () => {
  fill({ "retry-all": pressed(() => retry(ALERTS)) });
  reload = await showList({ path: ALERTS, row, empty: t("alerts.empty") });
});
