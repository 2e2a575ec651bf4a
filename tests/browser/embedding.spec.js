// Another site, on an origin of its own, built from the two snippets in docs/embedding.md.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import {
  act,
  test as base,
  button,
  expect,
  expectUsable,
  fillIn,
  headline,
  openSale,
} from "./support/fixtures.js";

const GUIDE = readFileSync(new URL("../../docs/embedding.md", import.meta.url), "utf8");

const snippet = (language, shop) =>
  GUIDE.match(new RegExp("```" + language + "\n(.*?)```", "s"))[1].replaceAll(
    "https://shop.example",
    shop.url,
  );

const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = createServer().listen(0, "127.0.0.1");
      await once(server, "listening");
      await use({ server, url: `http://127.0.0.1:${server.address().port}` });
      server.close();
    },
    { scope: "worker" },
  ],
  settings: [
    ({ site }, use) => use({ "shop.allowed_origins": site.url, "shop.sign_up": false }),
    { scope: "worker" },
  ],
});

async function serveSite(site, shop, sale, key) {
  process.env.SECKILL_API_KEY = key;
  const { shopSession } = await import(
    `data:text/javascript,${encodeURIComponent(snippet("js", shop))}`
  );
  site.server.on("request", async (request, response) => {
    if (request.url === "/shop-session")
      return response.end(JSON.stringify(await shopSession("member-7")));
    response.setHeader("Content-Type", "text/html; charset=utf-8");
    response.end(snippet("html", shop).replace("SALE_ID", sale.id));
  });
  return shopSession;
}

test("the claim button of the guide works on another site's page", async ({
  shop,
  site,
  merchant,
  admin,
  visit,
}) => {
  const office = await visit(admin, "/admin/keys");
  await fillIn(office, { "What it is for": "Forum" });
  await button(office, "Make key").click();
  await expect(office.locator(".secret code")).not.toBeEmpty();
  await expectUsable(office);

  const sale = await openSale(merchant, {
    price: 0,
    per_buyer: 1,
    uses_codes: true,
    digital: true,
  });
  await merchant.api("POST", `/api/sales/${sale.id}/codes`, { codes: ["WELCOME-1", "WELCOME-2"] });
  const shopSession = await serveSite(
    site,
    shop,
    sale,
    await office.locator(".secret code").textContent(),
  );

  const page = await visit(null, site.url);
  await button(page, "Claim").click();
  await expect(page.getByRole("status")).toHaveText(/It's yours! WELCOME-[12]$/);
  const { items } = await merchant.api("GET", `/api/sales/${sale.id}/orders`);
  expect(items.map(({ buyer }) => buyer.subject)).toEqual(["member-7"]);

  await page.getByRole("link", { name: "See your order" }).click();
  await expect(headline(page)).toHaveText("All done");
  await page.goto("/sign-in");
  await expect(button(page, "Sign in")).toBeVisible();
  await expect(page.getByText("Create an account")).toBeHidden();

  await act(office, "Revoke");
  await expect(shopSession("member-7")).rejects.toThrow();
});
