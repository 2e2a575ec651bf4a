// Paying with a provider: the wait for the shop to prepare it, and the way to the provider and back.

import { get, persist, send, sleep } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { parameter } from "../lib/page.js";
import { explain, t } from "../lib/text.js";

/**
 * @typedef {object} Progress
 * @property {string} state the order's
 * @property {string[]} methods
 * @property {string | null} method
 * @property {"sign_in" | "preparing" | "ready" | "closed"} [progress]
 * @property {"redirect" | "qr" | "in_app"} [style]
 * @property {string | null} [failure]
 * @property {string} [url]
 * @property {object} [in_app]
 */

const POLL_MS_MIN = 400;
const POLL_MS_MAX = 2000;
const SIGNED_IN_AGAIN = "signed in again";

/** @param {string | false} message */
const say = (message) => fill({ "pay-progress": message, "pay-code": false });

/**
 * Resolves when WeChat's payment sheet has closed, for whatever reason.
 * @param {object} terms
 */
async function payInWeChat(terms) {
  if (!("WeixinJSBridge" in window))
    await new Promise((resolve) => document.addEventListener("WeixinJSBridgeReady", resolve));
  const bridge = Reflect.get(window, "WeixinJSBridge");
  await new Promise((resolve) => bridge.invoke("getBrandWCPayRequest", terms, resolve));
}

/** What the provider has added to the page's address. It is removed, so that a reload is harmless. */
function takeReturn() {
  const [code, state, returned] = ["code", "state", "returned"].map(parameter);
  history.replaceState(null, "", `${location.pathname}?id=${parameter("id")}`);
  return { signIn: code && state && { code, state }, returned };
}

export class Checkout {
  isPreparing = false;
  /** Only the latest press is followed up. */
  #turn = 0;
  #path;
  #refresh;

  /**
   * @param {string} orderPath
   * @param {() => Promise<void>} refresh loads the order again
   */
  constructor(orderPath, refresh) {
    this.#path = `${orderPath}/payments`;
    this.#refresh = refresh;
  }

  /**
   * Resolves once the shop has taken the request; the rest goes on by itself.
   * @param {{method: string, code?: string, state?: string}} wish
   */
  async begin(wish) {
    const progress = await persist(() => send("POST", this.#path, wish));
    this.#follow(progress);
  }

  /** Carries on where the buyer left off, and returns the methods that take this order. */
  async resume() {
    const { signIn, returned } = takeReturn();
    /** @type {Progress} */
    const progress = await get(this.#path);
    if (signIn) await this.begin({ method: "wechat", ...signIn });
    else if (progress.progress === "preparing" || progress.style === "qr") this.#follow(progress);
    else if (returned) await this.#confirm();
    return progress.methods;
  }

  /** Coming back proves nothing, so the shop asks the provider. */
  async #confirm() {
    say(t("pay.confirming"));
    await persist(() => send("POST", `${this.#path}/check`));
    await this.#refresh();
  }

  /** @param {Progress} progress */
  async #follow(progress) {
    const turn = ++this.#turn;
    try {
      for (let polls = 0; (this.isPreparing = progress.progress === "preparing"); polls++) {
        say(t("pay.preparing"));
        await sleep(Math.min(POLL_MS_MIN * 1.5 ** polls, POLL_MS_MAX));
        progress = await get(this.#path);
        if (turn !== this.#turn) return;
      }
      await this.#refresh();
      await this.#proceed(progress);
    } catch (error) {
      this.isPreparing = false;
      say(explain(error));
    }
  }

  /** @param {Progress} progress */
  async #proceed({ method, progress, style, failure, url, in_app }) {
    say(false);
    if (failure === "sign_in" && method && !sessionStorage.getItem(SIGNED_IN_AGAIN)) {
      // A code works once, and the Back button can bring a used one.
      sessionStorage.setItem(SIGNED_IN_AGAIN, "yes");
      await this.begin({ method });
    } else if (failure) {
      say(t(`pay.failure.${failure}`));
    } else if (in_app) {
      await payInWeChat(in_app);
      await this.#confirm();
    } else if (url && style === "qr") {
      fill({ "pay-code": { src: `${this.#path}/qr?at=${Date.now()}`, alt: t("pay.code") } });
    } else if (url && progress === "sign_in") {
      location.replace(url);
    } else if (url) {
      // WeChat's H5 page refuses a visit that does not say which site it comes from.
      const link = { href: url, referrerPolicy: "strict-origin" };
      Object.assign(document.createElement("a"), link).click();
    }
  }
}
