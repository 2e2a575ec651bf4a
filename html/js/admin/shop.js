import { get, send } from "../lib/api.js";
import { showBrand } from "../lib/brand.js";
import { fill, find } from "../lib/dom.js";
import { onFiles, onSubmit, pressed, setValues, toast } from "../lib/forms.js";
import { t } from "../lib/text.js";
import { openOfficePage } from "../merchant/office.js";

async function showLook() {
  const look = await get("/api/admin/shop");
  showBrand(look);
  fill({
    logo: look.logo && { src: look.logo },
    "remove-logo": look.logo && pressed(() => send("DELETE", "/api/shop/logo").then(showLook)),
  });
  return look;
}

openOfficePage(["admin"], async () => {
  const form = find("#look", HTMLFormElement);
  setValues(form, await showLook());
  onFiles(find("#upload", HTMLInputElement), (file) =>
    send("PUT", "/api/shop/logo", file).then(showLook),
  );
  onSubmit(form, async (values) => {
    await send("PATCH", "/api/shop", values);
    await showLook();
    toast(t("saved"));
  });
});
