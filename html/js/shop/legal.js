import { get } from "../lib/api.js";
import { fill, trustedNodes } from "../lib/dom.js";
import { openPage, parameter } from "../lib/page.js";
import { t } from "../lib/text.js";

openPage(["shop"], async () => {
  const topic = parameter("topic") === "privacy" ? "privacy" : "terms";
  const html = (await get("/api/shop/legal"))[`${topic}_html`];
  fill({ heading: t(`nav.${topic}`), text: html ? trustedNodes(html) : t("legal.empty") });
});
