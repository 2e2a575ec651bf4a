// The button.

/** @import {Account, Sale, SaleStatus} from "../types.js" */
import { isPassing, isProblem } from "../lib/api.js";
import { fill, find } from "../lib/dom.js";
import { signInAddress } from "../lib/page.js";
import { explain, t } from "../lib/text.js";
import { attemptPurchase, isUnanswered } from "./attempt.js";
import { choice } from "./choices.js";
import { explainRefusal } from "./gates.js";

/**
 * @param {Sale} sale
 * @param {Promise<Account | null>} accountLoad
 * @param {() => Promise<string | undefined>} proof
 * @param {() => unknown} refreshStatus
 * @returns {(state: SaleStatus["state"]) => void} a function that fits the button to the sale's state
 */
export function offerPurchase(sale, accountLoad, proof, refreshStatus) {
  const form = find("#buy", HTMLFormElement);
  let isBuying = false;
  // While the account is unknown the button works, and the server decides.
  let role = "buyer";
  accountLoad.then(
    (account) => (role = account?.role ?? "guest"),
    () => {},
  );

  async function buy() {
    if (isBuying) return;
    isBuying = true;
    fill({ outcome: "", "my-orders": false });
    try {
      const id = await attemptPurchase(sale.id, { ...choice(), proof: await proof() }, () =>
        fill({ outcome: t("buy.retrying") }),
      );
      location.assign(`/order?id=${id}`);
    } catch (error) {
      isBuying = false;
      if (isProblem(error, "unauthenticated")) return location.assign(signInAddress());
      fill({
        outcome: isPassing(error)
          ? `${explain(error)} ${t("buy.unanswered")}`
          : explainRefusal(error, "buy"),
        "my-orders": isProblem(error, "limit_reached"),
      });
      refreshStatus();
    }
  }

  /** @param {SaleStatus["state"]} state */
  function label(state) {
    if (isBuying) return t("buy.busy");
    if (isUnanswered(sale.id)) return t("retry");
    if (state !== "open") return t(`sale.state.${state}`);
    return t(sale.price + sale.shipping_fee === 0 ? "buy.claim" : "buy.now");
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    buy();
  });
  if (isUnanswered(sale.id)) buy();

  return (state) => {
    const unanswered = isUnanswered(sale.id);
    const mustSignIn = role === "guest" && state !== "closed";
    fill({
      "buy-label": label(state),
      buy: !mustSignIn &&
        !sale.draw && {
          disabled: role !== "buyer" || (state !== "open" && !unanswered),
          formNoValidate: unanswered,
        },
      "sign-in": mustSignIn && { href: signInAddress() },
      "sign-in-label": t(sale.draw ? "line.sign_in" : "buy.sign_in"),
      "not-a-buyer": role !== "buyer" && role !== "guest",
    });
  };
}
