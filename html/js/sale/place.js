// The buyer's place in line. It is asked for once, and from then on follows the sale's status.

/** @import {Place, SaleStatus} from "../types.js" */
import { getUnless } from "../lib/api.js";

/** A crowd that learns of a draw in the same second spreads its questions: this many a second. */
const QUESTIONS_A_SECOND = 10_000;
const SPREAD_MS_MAX = 30_000;

/**
 * @param {Place} place
 * @param {SaleStatus} status
 */
const lineOf = (place, status) => status.options.find(({ id }) => id === place.option)?.line;

/** @param {Place | null} place */
export const isInLine = (place) =>
  place !== null && place.state !== "won" && place.state !== "left" && !isPassedOver(place);

/** @param {Place} place */
const isPassedOver = (place) =>
  place.state === "over" && place.place !== null && place.ahead === null;

/**
 * @param {Place} place as the server last told it
 * @param {SaleStatus} status
 * @returns {Place}
 */
export function placeNow(place, status) {
  const line = lineOf(place, status);
  if (!isInLine(place)) return place;
  if (status.state === "closed") return { ...place, state: "over" };
  if (!line || place.place === null) return place;
  // Until the server says what a turn has brought, it is not over.
  const hasTurn = place.place <= line.served;
  const ahead = Math.max(0, Math.min(place.ahead ?? 0, place.place - line.served - 1));
  return { ...place, ahead, state: line.can_move || hasTurn ? "waiting" : "over" };
}

/**
 * How soon to ask the server again, or null while the status says all there is.
 * @param {Place | null} place
 * @param {SaleStatus} status
 */
export function askInMs(place, status) {
  if (!place || !isInLine(place)) return null;
  if (place.place !== null) return place.place <= (lineOf(place, status)?.served ?? 0) ? 0 : null;
  if (!status.draw) return 0;
  if (status.draw.state !== "drawn") return null;
  const people = status.options.reduce((sum, { line }) => sum + (line?.length ?? 0), 0);
  return Math.random() * Math.min((1000 * people) / QUESTIONS_A_SECOND, SPREAD_MS_MAX);
}

/**
 * @param {string} saleId
 * @returns {Promise<Place | null>}
 */
export const loadPlace = (saleId) => getUnless(`/api/sales/${saleId}/line`, "not_found");
