import { fill, render } from "../lib/dom.js";
import { dateTime, money } from "../lib/format.js";
import { showList } from "../lib/list.js";
import { t, tOr } from "../lib/text.js";

/** @param {{at: string, kind: string, amount: number, order_id: string | null}} entry */
function row({ at, kind, amount, order_id }) {
  return render("ledger-entry", {
    kind: tOr(`ledger.${kind}`, kind),
    at: dateTime(at),
    order: order_id && { href: `/order?id=${order_id}` },
    amount: (amount > 0 ? "+" : "") + money(amount),
  });
}

/** @param {import("../types.js").Account} account */
export async function showBalance(account) {
  fill({ wallet: account.role === "buyer", balance: money(account.balance) });
  await showList({ path: "/api/me/ledger", row, empty: t("ledger.empty") });
}
