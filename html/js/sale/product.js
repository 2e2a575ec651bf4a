// The parts of the sale page that do not change while it is open.

/** @import {Product, Sale} from "../types.js" */
import { phaseOf } from "../lib/clock.js";
import { countryName } from "../lib/countries.js";
import { cover } from "../lib/cover.js";
import { fill, render, trustedNodes } from "../lib/dom.js";
import { duration, money, price, zonedTime } from "../lib/format.js";
import { locale, t } from "../lib/text.js";

/** @param {Product} product */
function showGallery(product) {
  /** @param {string | undefined} picture */
  const show = (picture) => fill({ cover: [cover(product, picture)] });
  const thumbnails = product.pictures.map((src, index) =>
    render("thumbnail", {
      button: { onclick: () => show(src) },
      picture: { src, alt: t("picture.numbered", { number: index + 1 }) },
    }),
  );
  show(product.pictures[0]);
  fill({ thumbnails: thumbnails.length > 1 && thumbnails });
}

/** @param {Sale} sale */
function otherSale(sale) {
  const isUpcoming = sale.opens_at && phaseOf(sale) === "upcoming";
  return render("other-sale", {
    link: { href: `/sale?id=${sale.id}`, textContent: price(sale.price) },
    when: isUpcoming ? zonedTime(/** @type {string} */ (sale.opens_at)) : t("sale.state.running"),
  });
}

/**
 * @param {Product} product
 * @param {Sale | undefined} shown
 */
export function showProduct(product, shown) {
  const others = product.sales.filter((sale) => sale !== shown && phaseOf(sale) !== "closed");
  showGallery(product);
  fill({
    name: product.name,
    description: product.description_html && trustedNodes(product.description_html),
    "other-sales": others.length > 0 && others.map(otherSale),
  });
}

/** @param {Sale} sale */
function delivery(sale) {
  if (sale.uses_codes) return t("sale.delivery.code");
  if (sale.digital) return t("sale.delivery.digital");
  return sale.shipping_fee
    ? t("sale.delivery.fee", { fee: money(sale.shipping_fee) })
    : t("sale.delivery.free");
}

/** @param {Sale} sale */
function payment(sale) {
  if (sale.price + sale.shipping_fee === 0) return null;
  if (sale.charge_balance) return t("sale.payment.at_once");
  return t("sale.payment.within", { time: duration(sale.pay_within_s) });
}

/** @param {Sale} sale */
export function showTerms(sale) {
  const listPrice = sale.list_price ?? 0;
  const percent = Math.floor((100 * (listPrice - sale.price)) / listPrice);
  fill({
    price: price(sale.price),
    "list-price": listPrice > 0 && money(listPrice),
    saving: percent > 0 && t("sale.saving", { percent }),
    cap: sale.per_buyer ? t("sale.cap", { count: sale.per_buyer }) : null,
    delivery: delivery(sale),
    countries: new Intl.ListFormat(locale).format(sale.countries.map(countryName)),
    payment: payment(sale),
  });
}
