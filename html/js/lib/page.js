// What every page does first: texts, the shop's look, who is signed in, and the frame around it.

/** @import {Account, Shop} from "../types.js" */
import { Problem, get, getUnless, isProblem, withQuery } from "./api.js";
import { showBrand } from "./brand.js";
import { fill, find, includeParts } from "./dom.js";
import { useCurrency } from "./format.js";
import { explain, loadTexts, switchLanguage, translate } from "./text.js";

/** In both languages, because it is the translations that may be missing. */
const NO_FRAME = "The shop did not answer. Please reload. 店铺未响应，请刷新页面。";

/** @param {string} name */
export const parameter = (name) => new URLSearchParams(location.search).get(name);

/** An id from the page's address, safe to put in a path. */
export function idParameter(name = "id") {
  const id = parameter(name) ?? "";
  if (!/^[0-9A-Za-z]+$/.test(id)) throw new Problem("not_found");
  return id;
}

/** The sign-in page, set to come back here. */
export const signInAddress = () =>
  withQuery("/sign-in", { next: location.pathname + location.search });

/** @returns {Promise<Account | null>} */
export const loadAccount = () => getUnless("/api/me", "unauthenticated");

/** @param {Account | null} account */
function showNavigation(account) {
  fill({
    "nav-sign-in": !account && location.pathname !== "/sign-in" && { href: signInAddress() },
    "nav-account": Boolean(account),
    "nav-orders": account?.role === "buyer",
    "nav-office": Boolean(account && account.role !== "buyer"),
  });
  for (const link of document.querySelectorAll("nav a")) {
    if (link.getAttribute("href") === location.pathname) link.setAttribute("aria-current", "page");
  }
}

/** @param {unknown} error */
function showFailure(error) {
  if (isProblem(error, "unauthenticated")) return location.replace(signInAddress());
  const retry = !isProblem(error, "not_found", "forbidden") && { onclick: () => location.reload() };
  fill({ "page-failure": explain(error, "page"), "page-retry": retry });
  find("#failure").hidden = false;
}

/**
 * Keeps the page out of sight until `show` has filled it, or says why that failed.
 * The account comes as a promise, so that a public page never waits for it.
 * @param {string[]} areas the files of translations that the page needs
 * @param {(shop: Shop, account: Promise<Account | null>) => unknown} show
 */
export async function openPage(areas, show) {
  const frame = Promise.all([loadTexts(["common", ...areas]), includeParts()]);
  const [shopLoad, account] = [get("/api/shop"), loadAccount()];
  Promise.allSettled([shopLoad, account]); // Their failures are met below, once there are texts.
  try {
    await frame;
  } catch {
    document.body.replaceChildren(
      Object.assign(document.createElement("p"), { className: "empty", textContent: NO_FRAME }),
    );
    return;
  }
  translate(document);
  fill({ "nav-language": { onclick: switchLanguage } });
  account.then(showNavigation, () => showNavigation(null));

  try {
    const shop = await shopLoad;
    showBrand(shop);
    useCurrency(shop);
    document.title = shop.name;
    await show(shop, account);
    document.title = [...new Set([find("#content h1").textContent, shop.name])].join(" · ");
    find("#content").hidden = false;
  } catch (error) {
    showFailure(error);
  }
  find("#loading").hidden = true;
}

/**
 * A page for those who are signed in. Anybody else is sent to sign in first.
 * @param {string[]} areas
 * @param {(shop: Shop, account: Account) => unknown} show
 */
export function openPrivatePage(areas, show) {
  return openPage(areas, async (shop, accountLoad) => {
    const account = await accountLoad;
    if (!account) throw new Problem("unauthenticated");
    await show(shop, account);
  });
}

// A page restored by the Back button would show stock, orders and an account that are long out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());
