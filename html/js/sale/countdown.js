/** @import {SaleStatus} from "../types.js" */
import { now } from "../lib/clock.js";
import { fill } from "../lib/dom.js";
import { timeParts } from "../lib/format.js";
import { t, tOr } from "../lib/text.js";

/**
 * Shows the sale's state, and the time until it opens or closes.
 * @param {SaleStatus} status
 * @param {SaleStatus["state"]} state
 * @returns {number | undefined} the instant that it counts down to
 */
export function showCountdown(status, state) {
  const isOver = state === "closed" || state === "sold_out";
  const until = state === "upcoming" ? status.opens_at : !isOver && status.closes_at;
  fill({
    state: tOr(`sale.${status.mode}.${state}`, t(`sale.state.${state}`)),
    "state-note": tOr(`sale.${status.mode}.note.${state}`, tOr(`sale.note.${state}`, "")),
    banner: { className: isOver ? "banner over" : "banner" },
    countdown: Boolean(until),
  });
  if (!until) return undefined;

  const opening = status.draw ? "sale.draw_in" : "sale.opens_in";
  const instant = Date.parse(until);
  const { days, ...clock } = timeParts(instant - now());
  fill({
    ...clock,
    days: days > 0 && t("time.days", { days }),
    "counting-to": t(state === "upcoming" ? opening : "sale.closes_in"),
  });
  return instant;
}
