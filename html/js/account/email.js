/** @import {Account} from "../types.js" */
import { get, send } from "../lib/api.js";
import { fill, find } from "../lib/dom.js";
import { ask, field, onSubmit, setValues, toast } from "../lib/forms.js";
import { explain, language, t } from "../lib/text.js";

const PATH = "/api/me/email";
const form = find("#email", HTMLFormElement);

const preferences = () => ({
  language: field(form, "language").value,
  utc_offset_min: -new Date().getTimezoneOffset(),
});

/** @param {Account} account */
function show({ email, pending_email, language: ofMails }) {
  const hasAny = Boolean(email ?? pending_email);
  fill({
    "email-state": email ? t("email.confirmed", { address: email }) : !hasAny && t("email.none"),
    "email-pending": pending_email && t("email.pending", { address: pending_email }),
    "email-remove": hasAny && { onclick: askToRemove },
  });
  setValues(form, { address: pending_email, password: "", language: hasAny ? ofMails : language });
}

function askToRemove() {
  ask({ title: t("email.remove"), text: t("email.remove_text") }, async () => {
    await send("DELETE", PATH);
    show(await get("/api/me"));
  });
}

function saveLanguage() {
  send("PATCH", PATH, preferences()).then(
    () => toast(t("email.language_saved")),
    (error) => toast(explain(error)),
  );
}

/** @param {Account} account */
export function offerEmail(account) {
  const hasPassword = !account.subject;
  fill({ "email-password": hasPassword && { required: true } });
  field(form, "language").onchange = saveLanguage;
  onSubmit(form, async ({ address, password }) => {
    await send("PUT", PATH, { address, password, ...preferences() });
    show(await get("/api/me"));
  });
  show(account);
  form.hidden = false;
}
