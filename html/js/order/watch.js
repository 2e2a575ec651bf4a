/** @import {Order} from "../types.js" */
import { get } from "../lib/api.js";
import { follow } from "../lib/follow.js";

/** @type {Record<string, number>} */
const POLL_MS = { unpaid: 3000, refunding: 1000 };
const POLL_MS_AT_REST = 15_000;
const QUEUED_POLL_MS_MIN = 250;
const QUEUED_POLL_MS_MAX = 4000;

/**
 * Follows an order, and calls `show` whenever it has changed.
 * @param {string} path
 * @param {(order: Order) => void} show
 */
export function watchOrder(path, show) {
  let shown = "";
  let queuedPolls = 0;
  return follow(
    () => get(path),
    (/** @type {Order} */ order) => {
      if (JSON.stringify(order) !== shown) show(order);
      shown = JSON.stringify(order);
      if (order.state !== "queued") return POLL_MS[order.state] ?? POLL_MS_AT_REST;
      // A long queue means a busy shop, so ask less and less often.
      return Math.min(QUEUED_POLL_MS_MIN * 1.5 ** queuedPolls++, QUEUED_POLL_MS_MAX);
    },
  );
}
