import { send } from "../lib/api.js";
import { fill, find } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { openPage } from "../lib/page.js";
import { t } from "../lib/text.js";
import { token } from "./link.js";

/** @param {Record<string, string>} values */
async function askForLink({ address }) {
  await send("POST", "/api/email/resets", { address });
  fill({ lead: t("reset.sent", { address }) });
}

/** @param {Record<string, string>} values */
async function choosePassword({ password }) {
  await send("PUT", "/api/email/password", { token, password });
  sessionStorage.clear(); // An unanswered purchase belongs to whoever was signed in before.
  location.replace("/account");
}

openPage(["account", "email"], () => {
  fill({ lead: t("reset.lead"), ask: !token, choose: Boolean(token), again: Boolean(token) });
  onSubmit(find("#ask", HTMLFormElement), askForLink);
  onSubmit(find("#choose", HTMLFormElement), choosePassword);
});
