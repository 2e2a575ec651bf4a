/** @import {Account} from "../types.js" */
import { newIdempotencyKey, send } from "../lib/api.js";
import { render } from "../lib/dom.js";
import { inOneLine, money, toMinor } from "../lib/format.js";
import { ask, pressed, toast } from "../lib/forms.js";
import { showList } from "../lib/list.js";
import { t } from "../lib/text.js";
import { openOfficePage } from "../merchant/office.js";

/** @type {() => Promise<void>} */
let reload;

/**
 * A button that asks about an account, and then makes a request.
 * @param {Account} account
 * @param {string} action
 * @param {(values: Record<string, string>, key: Record<string, string>) => Promise<unknown>} request
 * @param {() => HTMLElement} [fields]
 */
function asking({ name }, action, request, fields) {
  return pressed(() => {
    const key = newIdempotencyKey();
    const question = {
      title: t(`accounts.${action}`),
      text: t(`accounts.${action}.text`, { name }),
    };
    ask({ ...question, fields: fields?.() }, async (values) => {
      await request(values, key);
      toast(t("saved"));
      await reload();
    });
  });
}

/**
 * @param {Account} account
 * @param {boolean} isOwn An admin cannot lock themselves out.
 */
function actions(account, isOwn) {
  const path = `/api/accounts/${account.id}`;
  const canManage = !isOwn && !account.subject; // Another site's users stay buyers, with no password.
  const roleFields = () => render("role-fields", { role: { value: account.role } });
  return {
    credit: asking(
      account,
      "credit",
      ({ amount }, key) => send("POST", `${path}/credits`, { amount: toMinor(amount) }, key),
      () => render("credit-fields"),
    ),
    password:
      canManage &&
      asking(
        account,
        "password",
        (values) => send("PUT", `${path}/password`, values),
        () => render("password-fields"),
      ),
    "change-role":
      canManage && asking(account, "role", (values) => send("PATCH", path, values), roleFields),
    ban:
      !isOwn &&
      !account.banned &&
      asking(account, "ban", () => send("PATCH", path, { banned: true })),
    unban: account.banned && asking(account, "unban", () => send("PATCH", path, { banned: false })),
    anonymise: !isOwn && asking(account, "anonymise", () => send("DELETE", path)),
  };
}

openOfficePage(["admin"], async (_shop, admin) => {
  /** @param {Account} account */
  const row = (account) =>
    render("account-row", {
      name: account.name,
      facts: inOneLine(t(`role.${account.role}`), `#${account.id}`, account.subject),
      banned: account.banned,
      balance: money(account.balance),
      ...actions(account, account.id === admin.id),
    });
  reload = await showList({ path: "/api/admin/accounts", row, empty: t("list.no_match") });
});
