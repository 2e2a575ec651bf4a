/** @import {Order} from "../types.js" */
import { send, sendInPieces, withQuery } from "../lib/api.js";
import { fill, find, render } from "../lib/dom.js";
import { ask, pressed, toast, valuesOf } from "../lib/forms.js";
import { showList } from "../lib/list.js";
import { parameter } from "../lib/page.js";
import { t } from "../lib/text.js";
import { rowSlots } from "../order/summary.js";
import { openOfficePage } from "./office.js";

const STATES = [
  "to_ship",
  "unpaid",
  "paid",
  "shipped",
  "received",
  "return_requested",
  "refunding",
  "refunded",
  "cancelled",
  "expired",
  "failed",
];

const list = find("#list");
const filters = find("#filters", HTMLFormElement);

/** @param {Order} order */
function row(order) {
  return render("order-row", {
    ...rowSlots(order, "/merchant/order"),
    buyer: order.buyer?.name,
    select: order.state === "unpaid" && {
      value: order.id,
      ariaLabel: t("orders.select", { id: order.id }),
    },
  });
}

const checkboxes = () => [...list.querySelectorAll("input")].filter((box) => !box.hidden);
const selectedIds = () =>
  checkboxes()
    .filter((box) => box.checked)
    .map((box) => box.value);

function showTools() {
  fill({
    bulk: checkboxes().length > 0,
    "cancel-selected": { disabled: selectedIds().length === 0 },
    export: { href: withQuery("/api/merchant/export", valuesOf(filters)) },
  });
}

function selectAll() {
  const checked = selectedIds().length < checkboxes().length;
  for (const box of checkboxes()) box.checked = checked;
  showTools();
}

/** @param {() => Promise<void>} reload */
function cancelSelected(reload) {
  const ids = selectedIds();
  ask(
    {
      title: t("orders.cancel_selected"),
      text: t("orders.cancel_selected.text", { count: ids.length }),
    },
    async () => {
      const cancelled = await sendInPieces(
        ids,
        async (orders) => (await send("POST", "/api/merchant/cancellations", { orders })).cancelled,
      );
      toast(t("orders.cancelled", { cancelled, count: ids.length }));
      await reload();
    },
  );
}

openOfficePage(["order", "fulfilment"], async () => {
  fill({
    states: [
      new Option(t("orders.any_state"), ""),
      ...STATES.map((state) => new Option(t(`order.state.${state}`), state)),
    ],
    narrowed: Boolean(parameter("sale") || parameter("product")),
  });
  const reload = await showList({ path: "/api/merchant/orders", row, empty: t("orders.none_yet") });
  fill({
    "select-all": { onclick: selectAll },
    "cancel-selected": pressed(() => cancelSelected(reload)),
  });

  showTools();
  list.addEventListener("change", showTools);
  new MutationObserver(showTools).observe(list, { childList: true });
});
