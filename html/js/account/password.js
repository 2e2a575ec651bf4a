import { send } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { onSubmit, toast } from "../lib/forms.js";
import { t } from "../lib/text.js";

/** @param {import("../types.js").Account} account */
export function offerPasswordChange(account) {
  const form = find("#password", HTMLFormElement);
  form.hidden = Boolean(account.subject); // Another site's users have no password here.
  onSubmit(form, async (values) => {
    await send("PUT", "/api/me/password", values);
    form.reset();
    toast(t("password.changed"));
  });
}
