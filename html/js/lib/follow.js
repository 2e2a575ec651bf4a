// Keeping a part of a page up to date.

import { Problem } from "./api.js";
import { fill } from "./dom.js";
import { explain } from "./text.js";

const AFTER_FAILURE_MS = 3000;

/**
 * Loads and shows something again and again, resting while the page is out of sight.
 * The first load has been shown when this resolves; if that one fails, so does this.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(value: T) => number} show returns the milliseconds until the next load
 * @returns {Promise<() => Promise<void>>} a function that loads at once
 */
export async function follow(load, show) {
  let timer = 0;
  let newest = 0;

  /** @param {number} waitMs */
  function schedule(waitMs) {
    timer = setTimeout(() => document.hidden || refresh(), waitMs);
  }

  async function refresh() {
    clearTimeout(timer);
    const turn = ++newest;
    try {
      const value = await load();
      if (turn !== newest) return;
      fill({ stale: false });
      schedule(show(value));
    } catch (error) {
      if (turn !== newest) return;
      fill({ stale: explain(error, "follow") });
      schedule(AFTER_FAILURE_MS + (error instanceof Problem ? error.retryAfterMs : 0));
    }
  }

  schedule(show(await load()));
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  return refresh;
}
