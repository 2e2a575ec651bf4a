// The frame of the merchants' and admins' pages.

/** @import {Account, Page, Shop} from "../types.js" */
import { Problem, get } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { count } from "../lib/format.js";
import { openPrivatePage } from "../lib/page.js";

const SUMMARY_POLL_MS = 3000;

/** @param {{to_ship: number, returns: number}} summary */
function showWaiting({ to_ship, returns }) {
  fill({ "to-ship": to_ship > 0 && count(to_ship), returns: returns > 0 && count(returns) });
  return SUMMARY_POLL_MS;
}

/** @param {Page<unknown>} alerts */
function showAlerts({ items, next }) {
  fill({ alerts: items.length > 0 && count(items.length) + (next ? "+" : "") });
  return SUMMARY_POLL_MS;
}

/**
 * @param {string[]} areas the files of translations that the page needs
 * @param {(shop: Shop, account: Account) => unknown} show
 */
export function openOfficePage(areas, show) {
  return openPrivatePage(["office", ...areas], async (shop, account) => {
    if (account.role === "buyer") throw new Problem("forbidden");
    fill({ office: true, "admin-links": account.role === "admin" });
    await Promise.all([
      follow(() => get("/api/merchant/summary"), showWaiting),
      follow(() => get("/api/merchant/alerts"), showAlerts),
      show(shop, account),
    ]);
  });
}
