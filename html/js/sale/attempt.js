// One press of "Buy". Until the server has given a final answer, the attempt is kept, also over a
// reload, and goes out again with the same key: a lost reply costs no unit and buys no second one.

import { isPassing, newIdempotencyKey, persist, send } from "../lib/api.js";

/** @param {string} saleId */
const storageKey = (saleId) => `attempt:${saleId}`;

/** @param {string} saleId */
export const isUnanswered = (saleId) => sessionStorage.getItem(storageKey(saleId)) !== null;

/**
 * @param {string} saleId
 * @param {object} body Ignored while an earlier attempt is unanswered.
 * @param {() => void} onRetry
 * @returns {Promise<string>} the order's id
 */
export async function attemptPurchase(saleId, body, onRetry) {
  const key = storageKey(saleId);
  const stored =
    sessionStorage.getItem(key) ?? JSON.stringify({ body, headers: newIdempotencyKey() });
  sessionStorage.setItem(key, stored);

  const attempt = JSON.parse(stored);
  try {
    const request = () =>
      send("POST", `/api/sales/${saleId}/orders`, attempt.body, attempt.headers);
    const order = await persist(request, onRetry);
    sessionStorage.removeItem(key);
    return order.id;
  } catch (error) {
    if (!isPassing(error)) sessionStorage.removeItem(key);
    throw error;
  }
}
