import { send } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { pressed } from "../lib/forms.js";
import { openPrivatePage } from "../lib/page.js";
import { t } from "../lib/text.js";
import { showBalance } from "./balance.js";
import { offerPasswordChange } from "./password.js";

async function signOut() {
  await send("DELETE", "/api/sessions/current");
  location.assign("/");
}

openPrivatePage(["account"], async (_shop, account) => {
  fill({ name: account.name, role: t(`role.${account.role}`), "sign-out": pressed(signOut) });
  offerPasswordChange(account);
  await showBalance(account);
});
