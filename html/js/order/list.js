import { render } from "../lib/dom.js";
import { showList } from "../lib/list.js";
import { openPrivatePage } from "../lib/page.js";
import { t } from "../lib/text.js";
import { rowSlots } from "./summary.js";

/** @param {import("../types.js").Order} order */
const row = (order) => render("order-row", rowSlots(order, "/order"));

openPrivatePage(["order"], () => showList({ path: "/api/orders", row, empty: t("orders.empty") }));
