import { cover } from "../lib/cover.js";
import { render } from "../lib/dom.js";
import { price } from "../lib/format.js";
import { showList } from "../lib/list.js";
import { t } from "../lib/text.js";
import { openOfficePage } from "./office.js";

/** @param {import("../types.js").ProductCard} product */
function row(product) {
  return render("product-row", {
    cover: [cover(product, product.picture)],
    link: { href: `/merchant/product?id=${product.id}`, textContent: product.name },
    price: product.sale ? price(product.sale.price) : t("product.no_sales"),
    unlisted: !product.listed,
  });
}

openOfficePage(["products"], () =>
  showList({ path: "/api/merchant/products", row, empty: t("products.empty") }),
);
