import { render } from "../lib/dom.js";
import { dateTime, inOneLine, money } from "../lib/format.js";
import { showList } from "../lib/list.js";
import { t, tOr } from "../lib/text.js";
import { openOfficePage } from "../merchant/office.js";

/** The detail of these begins with an amount in minor units. */
const MONEY_ACTIONS = ["account.credit", "order.refund"];

/** @param {{at: string, actor: string, action: string, target: string, detail: string}} entry */
function row({ at, actor, action, target, detail }) {
  if (MONEY_ACTIONS.includes(action))
    detail = detail.replace(/^\d+/, (minor) => money(Number(minor)));
  return render("log-row", {
    action: tOr(`log.${action}`, action),
    detail: inOneLine(target, detail),
    actor,
    at: dateTime(at, { second: "2-digit" }),
  });
}

openOfficePage(["admin"], () => showList({ path: "/api/admin/log", row, empty: t("log.empty") }));
