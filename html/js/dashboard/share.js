import { fill } from "../lib/dom.js";
import { copies } from "../lib/forms.js";
import { t } from "../lib/text.js";

/** @param {string} saleId */
export function showShare(saleId) {
  const link = `${location.origin}/sale?id=${saleId}`;
  const qr = `/api/sales/${saleId}/qr`;
  fill({
    link: { href: link, textContent: link },
    copy: copies(link),
    qr: { src: qr, alt: t("share.qr") },
    "save-qr": { href: qr, download: `sale-${saleId}.svg` },
  });
}
