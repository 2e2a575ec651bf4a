import { phaseOf } from "../lib/clock.js";

/**
 * A status may be 2 s old, so the clock says when the sale opens and closes.
 * @param {import("../types.js").SaleStatus} status
 * @returns {import("../types.js").SaleStatus["state"]}
 */
export function stateNow(status) {
  const phase = phaseOf(status);
  if (phase === "closed") return "closed";
  if (status.state !== "upcoming" || phase === "upcoming") return status.state;
  return status.available > 0 ? "open" : "sold_out";
}
