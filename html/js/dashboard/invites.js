// A sale's invite list, pasted or uploaded.

/** @import {Sale} from "../types.js" */
import { get, send, withQuery } from "../lib/api.js";
import { fill, render } from "../lib/dom.js";
import { ask, field, pressed } from "../lib/forms.js";
import { t } from "../lib/text.js";

/** @param {{unknown: string[], unknown_count: number}} result */
function showUnknown({ unknown, unknown_count: count }) {
  const names = unknown.join(", ") + (count > unknown.length ? ", …" : "");
  fill({ "unknown-names": count > 0 && t("invites.unknown", { count, names }) });
}

/** @param {string} saleId */
export async function offerInvites(saleId) {
  const path = `/api/sales/${saleId}/invites`;

  async function show() {
    /** @type {[Sale, {invited: number}]} */
    const [sale, { invited }] = await Promise.all([
      get(`/api/merchant/sales/${saleId}`),
      get(path),
    ]);
    fill({
      invited: sale.invite_only ? t("invites.count", { count: invited }) : t("invites.off"),
      "set-invites": pressed(askList),
      "open-to-all": sale.invite_only && pressed(askToOpen),
    });
  }

  function askList() {
    const question = { title: t("invites.set"), text: t("invites.set.text") };
    const form = ask({ ...question, fields: render("invite-fields") }, async (values) => {
      const [file] = field(form, "file").files ?? [];
      const target = withQuery(path, { charset: file ? values.charset : null });
      showUnknown(await send("PUT", target, file ?? new Blob([values.names])));
      await show();
    });
  }

  function askToOpen() {
    ask({ title: t("invites.open"), text: t("invites.open.text") }, async () => {
      await send("DELETE", path);
      fill({ "unknown-names": false });
      await show();
    });
  }

  await show();
}
