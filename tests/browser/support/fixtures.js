// What every spec starts from. One that needs a shop of its own says so with
// test.use({ settings: { "section.key": value } }), or overrides the `settings` fixture.

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { readFileSync, readdirSync } from "node:fs";
import { Shop } from "./shop.js";

export { expect };
export { PASSWORD, openSale } from "./shop.js";

export const PHONE = { width: 375, height: 740 };
export const DESKTOP = { width: 1280, height: 800 };

/** Collects what no page of the shop may do: throw, break the CSP, or load from another host. */
function watch(page, origin, faults) {
  const isShopPage = () => page.url().startsWith(origin);
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.stack}`));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("request", (request) => {
    const isForeign = !request.isNavigationRequest() && new URL(request.url()).origin !== origin;
    if (isForeign && isShopPage()) faults.push(`Loaded ${request.url()}`);
  });
}

export const test = base.extend({
  settings: [{}, { scope: "worker", option: true }],

  shop: [
    async ({ settings }, use) => {
      const shop = await Shop.start(settings);
      try {
        await use(shop);
        await shop.command(["audit"]);
      } finally {
        await shop.stop();
      }
    },
    { scope: "worker" },
  ],

  merchant: [async ({ shop }, use) => use(await shop.account("merchant")), { scope: "worker" }],
  admin: [async ({ shop }, use) => use(await shop.account("admin")), { scope: "worker" }],
  buyer: async ({ shop }, use) => use(await shop.account("buyer")),

  /** visit(account or null, path, options for the browser's context) gives a page in a browser of its own. */
  visit: async ({ browser, shop }, use) => {
    const contexts = [];
    const faults = [];
    await use(async (account, path, options = {}) => {
      const context = await browser.newContext({ baseURL: shop.url, ...options });
      contexts.push(context);
      if (account)
        await context.addCookies([{ name: "session", value: account.token, url: shop.url }]);
      const page = await context.newPage();
      watch(page, shop.url, faults);
      if (path) await page.goto(path);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});

/** Every translation of a language, by key. */
export function textsOf(language) {
  const folder = new URL(`../../../html/text/${language}/`, import.meta.url);
  return Object.assign(
    {},
    ...readdirSync(folder).map((file) => JSON.parse(readFileSync(new URL(file, folder)))),
  );
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const headline = (page) => page.getByRole("heading", { level: 1 });

/** Types into each field of `values`, by its label. */
export async function fillIn(scope, values) {
  for (const [label, value] of Object.entries(values))
    await scope.getByLabel(label, { exact: true }).fill(value);
}

/** Presses a button that opens a dialog, fills that in, and confirms. */
export async function act(scope, name, values = {}) {
  await button(scope, name).click();
  const dialog = (scope.page?.() ?? scope).getByRole("dialog");
  await fillIn(dialog, values);
  await button(dialog, name).click();
  await expect(dialog).toBeHidden();
}

/** The page fits its screen, and axe-core finds nothing serious in it. */
export async function expectUsable(page) {
  await expect(page.locator("#content")).toBeVisible();
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow, `${page.url()} is wider than the screen`).toBeLessThanOrEqual(0);

  // The legacy mode saves opening a second page; it differs only for frames, and we have none.
  const axe = new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).setLegacyMode();
  const findings = (await axe.analyze()).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`);
  expect(findings, page.url()).toEqual([]);
}

/** Buys through the API, and waits until the order has left the queue. */
export async function placeOrder(buyer, sale, body = { quantity: 1 }) {
  const { id } = await buyer.api("POST", `/api/sales/${sale.id}/orders`, body);
  await expect
    .poll(async () => (await buyer.api("GET", `/api/orders/${id}`)).state)
    .not.toBe("queued");
  return id;
}

/** For `page.route`: a refusal that the page does not wait out. */
export const refuseForAMinute = (route) =>
  route.fulfill({ status: 503, headers: { "Retry-After": "60" }, json: { code: "unavailable" } });
