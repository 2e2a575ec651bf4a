import { send } from "../lib/api.js";
import { fill, find } from "../lib/dom.js";
import { onSubmit } from "../lib/forms.js";
import { openPage } from "../lib/page.js";
import { t } from "../lib/text.js";
import { token } from "./link.js";

// It takes a press, because mail scanners open every link.
openPage(["email"], () => {
  fill({ lead: t("confirm.lead") });
  onSubmit(find("#confirm", HTMLFormElement), async () => {
    const { address } = await send("POST", "/api/email/confirmations", { token });
    fill({ lead: t("confirm.done", { address }), submit: false, onward: true });
  });
});
