// A sale's live dashboard.

/** @import {Figures, Sale, SaleStatus} from "../types.js" */
import { get } from "../lib/api.js";
import { now, setClock, tick } from "../lib/clock.js";
import { badge, fill } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { price, timeLeft } from "../lib/format.js";
import { idParameter } from "../lib/page.js";
import { t } from "../lib/text.js";
import { openOfficePage } from "../merchant/office.js";
import { windowText } from "../merchant/sale-row.js";
import { stateNow } from "../sale/state.js";
import { showControls } from "./controls.js";
import { offerDuplicates } from "./duplicates.js";
import { figuresPanel } from "./figures.js";
import { offerInvites } from "./invites.js";
import { showLines } from "./line.js";
import { showShare } from "./share.js";
import { showStock } from "./stock.js";

const POLL_MS = 1000;

/**
 * @param {Sale} sale
 * @param {SaleStatus} status
 */
function showState(sale, status) {
  const state = stateNow(status);
  const untilOpeningMs = sale.opens_at ? Date.parse(sale.opens_at) - now() : 0;
  fill({
    state: badge(state, t(`sale.state.${state}`)),
    "opens-in": state === "upcoming" && untilOpeningMs > 0 && timeLeft(untilOpeningMs),
  });
}

openOfficePage(["dashboard", "order", "line", "fairness"], async () => {
  const id = idParameter();
  const showFigures = figuresPanel();
  /** @type {[Sale & {figures: Figures}, SaleStatus]} */
  let latest;

  await setClock();
  const refresh = await follow(
    () => Promise.all([get(`/api/merchant/sales/${id}`), get(`/api/sales/${id}`)]),
    (reading) => {
      const [sale, status] = (latest = reading);
      fill({
        product: {
          textContent: sale.product_name,
          href: `/merchant/product?id=${sale.product_id}`,
        },
        terms: `${price(sale.price)} · ${windowText(sale)}`,
      });
      showFigures(sale.figures);
      showControls(sale, () => refresh());
      showStock(sale, status, () => refresh());
      showLines(status, () => refresh());
      return POLL_MS;
    },
  );
  tick(() => showState(...latest));
  fill({ orders: { href: `/merchant/orders?sale=${id}` } });
  showShare(id);
  offerDuplicates(id);
  await offerInvites(id);
});
