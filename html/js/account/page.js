import { send } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { pressed } from "../lib/forms.js";
import { openPrivatePage } from "../lib/page.js";
import { t } from "../lib/text.js";
import { showBalance } from "./balance.js";
import { offerEmail } from "./email.js";
import { offerPasswordChange } from "./password.js";

async function signOut() {
  await send("DELETE", "/api/sessions/current");
  location.assign("/");
}

openPrivatePage(["account", "email"], async (shop, account) => {
  fill({ name: account.name, role: t(`role.${account.role}`), "sign-out": pressed(signOut) });
  if (shop.mail) offerEmail(account);
  offerPasswordChange(account);
  await showBalance(account);
});
