import { send } from "../lib/api.js";
import { fill, find, render } from "../lib/dom.js";
import { dateTime } from "../lib/format.js";
import { ask, copies, onSubmit, pressed } from "../lib/forms.js";
import { showList } from "../lib/list.js";
import { t } from "../lib/text.js";
import { openOfficePage } from "../merchant/office.js";

/** @type {() => Promise<void>} */
let reload;

/** @param {{id: string, name: string, created_at: string}} key */
function row({ id, name, created_at }) {
  const question = { title: t("keys.revoke"), text: t("keys.revoke.text", { name }) };
  const revoke = pressed(() =>
    ask(question, () => send("DELETE", `/api/admin/keys/${id}`).then(reload)),
  );
  return render("key-row", { name, at: dateTime(created_at), revoke });
}

openOfficePage(["admin"], async () => {
  const form = find("#new-key", HTMLFormElement);
  reload = await showList({ path: "/api/admin/keys", row, empty: t("keys.empty") });
  onSubmit(form, async (values) => {
    const { key } = await send("POST", "/api/admin/keys", values);
    form.reset();
    fill({ made: true, key, copy: copies(key) });
    await reload();
  });
});
