/** @import {ProductCard} from "../types.js" */
import { now, phaseOf, setClock, tick } from "../lib/clock.js";
import { cover } from "../lib/cover.js";
import { fill, render } from "../lib/dom.js";
import { money, price, timeLeft } from "../lib/format.js";
import { showList } from "../lib/list.js";
import { openPage } from "../lib/page.js";
import { t } from "../lib/text.js";

/** @type {Map<HTMLElement, ProductCard["sale"]>} */
const cards = new Map();

/** @param {ProductCard["sale"]} sale */
function timing(sale) {
  if (!sale) return t("catalogue.not_on_sale");
  const phase = phaseOf(sale);
  if (phase === "closed") return t("sale.state.closed");
  const until = phase === "upcoming" ? sale.opens_at : sale.closes_at;
  return until && t(`catalogue.${phase}`, { time: timeLeft(Date.parse(until) - now()) });
}

/** @param {ProductCard} product */
function card(product) {
  const { sale } = product;
  const element = render("card", {
    link: { href: sale ? `/sale?id=${sale.id}` : `/sale?product=${product.id}` },
    cover: [cover(product, product.picture)],
    name: product.name,
    price: sale && price(sale.price),
    "list-price": sale?.list_price ? money(sale.list_price) : null,
    timing: timing(sale),
  });
  cards.set(element, sale);
  return element;
}

function showTimings() {
  for (const [element, sale] of cards) {
    if (element.isConnected) fill({ timing: timing(sale) }, element);
    else cards.delete(element);
  }
}

openPage(["shop"], async (shop) => {
  fill({ heading: shop.name });
  await Promise.all([
    setClock(),
    showList({ path: "/api/products", row: card, empty: t("catalogue.empty") }),
  ]);
  tick(showTimings);
});
