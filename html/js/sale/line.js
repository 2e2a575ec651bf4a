// Entering a draw or joining the line, and the card that shows one's place.

/** @import {Account, Place, Sale, SaleStatus} from "../types.js" */
import { isProblem, persist, send, sleep } from "../lib/api.js";
import { fill, find } from "../lib/dom.js";
import { inOneLine } from "../lib/format.js";
import { ask, pressed } from "../lib/forms.js";
import { signInAddress } from "../lib/page.js";
import { explain, t } from "../lib/text.js";
import { choice } from "./choices.js";
import { explainRefusal } from "./gates.js";
import { askInMs, isInLine, loadPlace, placeNow } from "./place.js";

const form = find("#buy", HTMLFormElement);

/**
 * @param {SaleStatus} status
 * @param {SaleStatus["state"]} state
 * @param {Place | null} place
 */
function mayEnter(status, state, place) {
  if (state === "closed" || state === "paused" || isInLine(place)) return false;
  if (status.draw) return !place || place.state === "left";
  const chosen = status.options.find(({ id }) => id === choice().option) ?? status;
  return state !== "upcoming" && chosen.available === 0;
}

/**
 * @param {Place} place
 * @param {SaleStatus} status
 */
function showPlace({ state, ticket, option, quantity, place, ahead, order_id }, status) {
  const label = status.options.find(({ id }) => id === option)?.label;
  const isWaiting = state === "waiting" && ahead !== null;
  fill({
    "place-title": t(`place.${state}`),
    "place-note": isWaiting
      ? t(ahead === 0 ? "place.next" : "place.ahead", { ahead })
      : t(`place.${state}.note`),
    "place-number": place !== null && t("place.number", { place }),
    "place-wish": inOneLine(label, t("place.units", { quantity })),
    ticket: Boolean(status.draw) && ticket,
    "place-order": order_id && { href: `/order?id=${order_id}` },
  });
}

export class Line {
  /** @type {Place | null} */
  place = null;
  #isBuyer = false;
  #isBusy = false;
  /** @type {boolean | undefined} */
  #needsAsking;

  /**
   * @param {Sale} sale
   * @param {Promise<Account | null>} accountLoad
   * @param {() => Promise<string | undefined>} proof
   */
  constructor(sale, accountLoad, proof) {
    this.sale = sale;
    this.path = `/api/sales/${sale.id}/line`;
    this.proof = proof;
    this.accountKnown = accountLoad.then(
      (account) => (this.#isBuyer = account?.role === "buyer"),
      () => (this.#isBuyer = true), // The server decides.
    );
  }

  /** @param {SaleStatus} status a new one */
  async follow(status) {
    // Only where there is a line as the page opens can the buyer be in it already.
    this.#needsAsking ??= Boolean(status.draw) || status.options.some(({ line }) => line);
    await this.accountKnown;
    const waitMs = this.#needsAsking ? 0 : askInMs(this.place, status);
    if (waitMs === null || this.#isBusy || !this.#isBuyer) return;
    this.#isBusy = true;
    await sleep(waitMs);
    try {
      const place = await loadPlace(this.sale.id);
      if (this.place && !place) fill({ outcome: t("line.lost") });
      this.place = place;
      this.#needsAsking = false;
    } catch (error) {
      fill({ stale: explain(error, "follow") }); // The next status asks again.
    }
    this.#isBusy = false;
  }

  /** @param {SaleStatus} status */
  async #enter(status) {
    if (!form.reportValidity()) return;
    fill({ outcome: "" });
    const wish = choice();
    try {
      const body = { ...wish, proof: await this.proof() };
      const { ticket } = await persist(() => send("POST", this.path, body));
      const state = status.draw && status.draw.state !== "drawn" ? "entered" : "queued";
      this.place = { ...wish, ticket, state, place: null, ahead: null, order_id: null };
    } catch (error) {
      if (isProblem(error, "unauthenticated")) return location.assign(signInAddress());
      fill({ outcome: explainRefusal(error, "line") });
      this.#needsAsking ||= isProblem(error, "wrong_state"); // Perhaps entered in another tab.
    }
  }

  #askToLeave() {
    ask({ title: t("line.leave"), text: t("line.leave.text") }, async () => {
      await persist(() => send("DELETE", this.path));
      this.place = null;
    });
  }

  /**
   * @param {SaleStatus} status
   * @param {SaleStatus["state"]} state
   */
  show(status, state) {
    const place = this.place?.state === "left" ? null : this.place;
    const className = place?.state === "won" ? "" : "primary large"; // The order comes first.
    fill({
      "enter-label": t(status.draw && state === "upcoming" ? "line.enter_draw" : "line.join"),
      enter: this.#isBuyer &&
        mayEnter(status, state, place) && { className, ...pressed(() => this.#enter(status)) },
      leave: isInLine(place) && state !== "closed" && { onclick: () => this.#askToLeave() },
      place: Boolean(place),
    });
    if (place) showPlace(placeNow(place, status), status);
  }
}
