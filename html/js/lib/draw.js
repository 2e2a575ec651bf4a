// Checks the record of a draw, as docs/draws.md describes. `seckill verify-draw` does the same.

/** @import {DrawRecord} from "../types.js" */
import { sha256, sha256Words } from "./sha256.js";

/** @param {(string | null)[]} lines */
const digestOfLines = (lines) => sha256(lines.map((line) => `${line ?? ""}\n`).join(""));

/**
 * @param {string} seed
 * @param {string[]} tickets
 */
function shuffle(seed, tickets) {
  const lots = tickets.map((ticket) => {
    const score = sha256Words(seed + ticket);
    return { high: score[0] >>> 0, low: score[1] >>> 0, ticket };
  });
  lots.sort((a, b) => a.high - b.high || a.low - b.low || (a.ticket < b.ticket ? -1 : 1));
  return lots.map(({ ticket }) => ticket);
}

/**
 * @param {DrawRecord} record
 * @returns {"commitment" | "tickets" | "order" | null} the part that does not fit, if any
 */
export function faultOf(record) {
  const { sale_id, secret, public_source, public_value, tickets, tickets_hash, order } = record;
  if (digestOfLines([sale_id, secret, public_source]) !== record.commitment) return "commitment";
  if (!public_source !== !public_value) return "commitment";
  if (!tickets?.every((ticket) => /^[0-9a-f]{16}$/.test(ticket))) return "tickets";
  if (digestOfLines(tickets) !== tickets_hash) return "tickets";
  if (order?.length !== tickets.length) return "order";

  const drawn = shuffle(digestOfLines([secret, tickets_hash, public_value]), tickets);
  return drawn.every((ticket, index) => ticket === order[index]) ? null : "order";
}
