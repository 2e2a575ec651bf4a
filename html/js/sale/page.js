// A product's page: `?id=` names one of its sales, and `?product=` a product that may have none.

/** @import {Account, Product, Sale, SaleStatus} from "../types.js" */
import { get } from "../lib/api.js";
import { setClock, tick } from "../lib/clock.js";
import { fill } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { idParameter, openPage, parameter } from "../lib/page.js";
import { offerPurchase } from "./buy.js";
import { showChoices } from "./choices.js";
import { showCountdown } from "./countdown.js";
import { askForEmail, showGates, startProof } from "./gates.js";
import { Line } from "./line.js";
import { showProduct, showTerms } from "./product.js";
import { stateNow } from "./state.js";

/**
 * @param {Sale} sale
 * @param {Promise<Account | null>} account
 */
async function followSale(sale, account) {
  const proof = startProof(sale, account);
  const line = new Line(sale, account, proof);
  const showDraw = sale.draw && (await import("./draw.js")).showDraw;
  /** @type {SaleStatus} */
  let status;
  const refresh = await follow(
    () => get(`/api/sales/${sale.id}`),
    (/** @type {SaleStatus} */ latest) => {
      status = latest;
      showChoices(sale, status);
      showGates(status);
      if (status.draw) showDraw?.(sale.id, status.draw, () => line.place?.ticket);
      line.follow(status);
      return status.poll_after_ms;
    },
  );
  const showButton = offerPurchase(sale, account, proof, refresh);

  tick(() => {
    const state = stateNow(status);
    showButton(state);
    line.show(status, state);
    return showCountdown(status, state);
  });
}

/**
 * The cached product lacks a sale that is under a second old, and lists only its latest ones.
 * @param {string} saleId
 * @returns {Promise<Product>}
 */
async function loadProductOf(saleId) {
  const { product_id } = await get(`/api/sales/${saleId}`);
  const path = `/api/products/${product_id}`;
  /** @type {Product} */
  const product = await get(path);
  return product.sales.some(({ id }) => id === saleId) ? product : get(path, { sale: saleId });
}

openPage(["sale", "line"], async (_shop, account) => {
  const saleId = parameter("product") ? null : idParameter();
  /** @type {[Product, void]} */
  const [product] = await Promise.all([
    saleId ? loadProductOf(saleId) : get(`/api/products/${idParameter("product")}`),
    setClock(),
  ]);
  const sale = saleId ? product.sales.find(({ id }) => id === saleId) : product.sales[0];

  showProduct(product, sale);
  fill({ offer: Boolean(sale), "no-offer": !sale });
  if (!sale) return;
  showTerms(sale);
  if (sale.email_required) account.then(askForEmail, () => {});
  await followSale(sale, account);
});
