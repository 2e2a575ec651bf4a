// Publishing a product or, with `?id=`, editing one.

/** @import {Product} from "../types.js" */
import { get, newIdempotencyKey, send } from "../lib/api.js";
import { setClock } from "../lib/clock.js";
import { fill, find, render } from "../lib/dom.js";
import { ask, onFiles, onSubmit, pressed, setValues, toast } from "../lib/forms.js";
import { idParameter, parameter } from "../lib/page.js";
import { t } from "../lib/text.js";
import { openOfficePage } from "./office.js";
import { saleRow } from "./sale-row.js";

const form = find("#product", HTMLFormElement);

/** @param {Record<string, string>} values */
const fieldsOf = ({ name, description, listed }) => ({
  name,
  description,
  listed: Boolean(listed),
});

function offerPublishing() {
  fill({ heading: t("product.new"), submit: t("product.publish"), existing: false, links: false });
  const key = newIdempotencyKey();
  onSubmit(form, async (values) => {
    const { id } = await send("POST", "/api/products", fieldsOf(values), key);
    location.replace(`/merchant/product?id=${id}`);
  });
}

/** @param {Product} product */
function managePictures({ id, pictures }) {
  const gallery = find("#pictures");

  /** @param {string} src */
  function add(src) {
    if (gallery.querySelector(`[src="${src}"]`)) return; // The shop keeps the same picture once.
    const remove = pressed(async () => {
      await send("DELETE", `/api/products/${id}/pictures/${src.split("/").pop()}`);
      tile.remove();
    });
    const tile = gallery.appendChild(render("picture", { picture: { src }, remove }));
  }

  pictures.forEach(add);
  onFiles(find("#upload", HTMLInputElement), async (file) => {
    add((await send("POST", `/api/products/${id}/pictures`, file)).url);
  });
}

/** @param {Product} product */
function offerEditing(product) {
  const path = `/api/products/${product.id}`;
  async function remove() {
    await send("DELETE", path);
    location.replace("/merchant/products");
  }

  fill({
    heading: product.name,
    submit: t("save"),
    sales: product.sales.map(saleRow),
    "no-sales": product.sales.length === 0,
    "new-sale": { href: `/merchant/new-sale?product=${product.id}` },
    buyers: { href: `/merchant/orders?product=${product.id}` },
    view: { href: `/sale?product=${product.id}` },
    delete: pressed(() =>
      ask({ title: t("product.delete"), text: t("product.delete.text") }, remove),
    ),
  });
  setValues(form, product);
  managePictures(product);
  onSubmit(form, async (values) => {
    await send("PATCH", path, fieldsOf(values));
    fill({ heading: values.name });
    toast(t("saved"));
  });
}

openOfficePage(["products"], async () => {
  if (!parameter("id")) return offerPublishing();
  const [product] = await Promise.all([get(`/api/merchant/products/${idParameter()}`), setClock()]);
  offerEditing(product);
});
