// The server's clock. A phone's own may be minutes off.

import { persist, send } from "./api.js";

const ROUND_TRIP_MS_GOOD = 250;
const READINGS_MAX = 3;
const TICK_MS = 100;

let offsetMs = 0;

export const now = () => Date.now() + offsetMs;

/** A reading is already old on arrival, so this clock is never ahead, and the highest is best. */
async function read() {
  let best = -Infinity;
  for (let readings = 0; readings < READINGS_MAX; readings++) {
    const askedAt = Date.now();
    const time = await persist(() => send("GET", "/api/time"));
    best = Math.max(best, Date.parse(time.now) - Date.now());
    if (Date.now() - askedAt < ROUND_TRIP_MS_GOOD) break;
  }
  offsetMs = best;
}

/** Sets the clock, and again whenever the reader comes back to the page. */
export function setClock() {
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) read().catch(() => {}); // The last reading stays in force.
  });
  return read();
}

/**
 * Calls `show` now and on each tenth of the server's second. It may return an instant at which
 * it must be called exactly.
 * @param {() => number | void} show
 */
export function tick(show) {
  const untilDueMs = (show() ?? Infinity) - now();
  setTimeout(() => tick(show), Math.min(TICK_MS - (now() % TICK_MS), untilDueMs));
}

/**
 * Where the clock stands in a sale's window.
 * @param {import("../types.js").SaleWindow} window
 */
export function phaseOf({ opens_at, closes_at }) {
  if (closes_at && now() >= Date.parse(closes_at)) return "closed";
  return opens_at && now() < Date.parse(opens_at) ? "upcoming" : "running";
}
