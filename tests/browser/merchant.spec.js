import { readFile } from "node:fs/promises";
import {
  PHONE,
  act,
  button,
  expect,
  expectUsable,
  fillIn,
  headline,
  openSale,
  placeOrder,
  test,
} from "./support/fixtures.js";

const ADDRESS = { recipient: "张三", phone: "555 0100", country: "US", address: "1 Main Street" };

const figure = (page, name) =>
  page.locator("dt", { hasText: new RegExp(`^${name}$`) }).locator("+ dd");

test("the dashboard follows a sale and steers it", async ({ shop, merchant, buyer, visit }) => {
  const sale = await openSale(merchant, { per_buyer: 1 });
  const office = await visit(merchant, `/merchant/sale?id=${sale.id}`, { viewport: PHONE });
  await expect(figure(office, "Free")).toHaveText("5");
  await expect(office.getByAltText("QR code")).not.toHaveJSProperty("naturalWidth", 0);

  for (const winner of [buyer, await shop.account("buyer")]) {
    await winner.api("PUT", `/api/orders/${await placeOrder(winner, sale)}/address`, ADDRESS);
  }
  await expect(placeOrder(buyer, sale)).rejects.toThrow("limit_reached");
  await expect(figure(office, "Unpaid")).toHaveText("2");
  await expect(office.getByText("Over the limit 1")).toBeVisible();
  await button(office, "Check").click();
  await expect(office.getByText("Same phone")).toBeVisible();
  await expectUsable(office);

  await act(office, "Change stock", { "Units to add (negative to take away)": "-2" });
  await expect(figure(office, "Free")).toHaveText("1");
  await button(office, "Pause").click();
  await expect(button(office, "Resume")).toBeVisible();
  await act(office, "Reschedule", { Opens: "2040-01-01T10:00" });
  await expect(office.getByText("Opens Jan 1, 2040")).toBeVisible();
  await button(office, "Open in 5 seconds").click();
  await expect(office.getByRole("timer")).toHaveText(/00:0[1-5]/);
  await act(office, "Close sale");
  await expect(office.locator(".heading .badge")).toHaveText("Ended");

  await office.getByRole("link", { name: "See orders" }).click();
  await button(office, "Select all unpaid").click();
  await act(office, "Cancel selected");
  await expect(office.locator("#list .badge")).toHaveText(["Cancelled", "Cancelled"]);
});

test("a giveaway hands each winner one of the merchant's codes", async ({
  merchant,
  buyer,
  visit,
}) => {
  const product = await merchant.api("POST", "/api/products", { name: "Coupon" });
  const office = await visit(merchant, `/merchant/new-sale?product=${product.id}`);
  await fillIn(office, { "Sale price": "0" });
  await office.getByLabel("Kind of goods").selectOption("codes");
  await button(office, "Create sale").click();
  await act(office, "Add codes", {
    "Codes, one on each line": " <b>SPRING</b> \n\n<b>SPRING</b>\n",
  });
  await expect(office.getByText("Added: 1. Skipped as repeats: 1.")).toBeVisible();

  const page = await visit(buyer, await office.locator(".share > a").getAttribute("href"));
  await button(page, "Claim now").click();
  await expect(headline(page)).toHaveText("All done");
  await expect(page.getByText("<b>SPRING</b>")).toBeVisible();
});

test("orders are exported, shipped from a file, partly refunded, and a return is declined", async ({
  merchant,
  admin,
  buyer,
  visit,
}) => {
  const sale = await openSale(merchant, { charge_balance: true });
  await admin.api("POST", `/api/accounts/${buyer.id}/credits`, { amount: 1900 });
  const order = await placeOrder(buyer, sale);
  await buyer.api("PUT", `/api/orders/${order}/address`, ADDRESS);

  const office = await visit(merchant, `/merchant/orders?sale=${sale.id}`);
  const download = office.waitForEvent("download");
  await office.getByRole("link", { name: "Export CSV" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toMatch(
    new RegExp(`${order}.*张三`),
  );

  await office.getByRole("link", { name: "Import tracking numbers" }).click();
  const buffer = Buffer.from(`order,carrier,tracking\n${order},顺丰,SF1\n<i>nonsense</i>,Post,2\n`);
  await office
    .getByLabel("CSV file")
    .setInputFiles({ name: "parcels.csv", mimeType: "text/csv", buffer });
  await button(office, "Preview").click();
  await expect(office.getByText("Ready to ship: 1. With errors: 1.")).toBeVisible();
  await expect(office.getByRole("row", { name: /^3 .*<i>nonsense<\/i>/ })).toBeVisible();
  await expectUsable(office);
  expect((await buyer.api("GET", `/api/orders/${order}`)).state).toBe("paid");
  await button(office, "Ship the good rows").click();
  await expect(office.getByText("Shipped: 1.")).toBeVisible();

  await buyer.api("POST", `/api/orders/${order}/return`, { reason: "Scratched" });
  await office.goto(`/merchant/order?id=${order}`);
  await act(office, "Decline return", { Reason: "Keep it, for less" });
  await act(office, "Refund", { Amount: "4.35" });
  await expect(figure(office, "Refunded")).toHaveText("$4.35");
  expect(await buyer.api("GET", `/api/orders/${order}`)).toMatchObject({
    state: "shipped",
    shipment: { carrier: "顺丰" },
  });
});

test("a second press after a lost reply makes no second product or sale", async ({
  shop,
  visit,
}) => {
  const merchant = await shop.account("merchant");
  const office = await visit(merchant, "/merchant/product");
  async function pressTwice(name, url) {
    await office.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(office, name).click();
    await expect(office.getByText("The shop did not answer.")).toBeVisible();
    await button(office, name).click();
  }

  await fillIn(office, { Name: "Only one" });
  await pressTwice("Publish", "**/api/products");
  await office.getByRole("link", { name: "New sale" }).click();
  await fillIn(office, { "Sale price": "1", Stock: "1" });
  await pressTwice("Create sale", "**/api/products/*/sales");
  await expect(headline(office)).toHaveText("Only one");
  for (const list of ["products", "sales"])
    expect((await merchant.api("GET", `/api/merchant/${list}`)).items).toHaveLength(1);
});

test("products are paged, found, unlisted and deleted", async ({ shop, visit }) => {
  const merchant = await shop.account("merchant");
  for (let number = 1; number <= 51; number++)
    await merchant.api("POST", "/api/products", { name: `Teacup ${number}.` });
  const office = await visit(merchant, "/merchant/products", { viewport: PHONE });
  await button(office, "Show more").click();
  await expect(office.locator("#list li")).toHaveCount(51);

  await office.getByRole("searchbox").fill("CUP 17.");
  await office.keyboard.press("Enter");
  await expect(office.locator("#list li")).toHaveCount(1);
  await expectUsable(office);
  await office.getByRole("link", { name: "Teacup 17." }).click();
  await office.getByLabel("Listed in the catalogue").uncheck();
  await button(office, "Save").click();
  await expect(office.getByText("Saved.")).toBeVisible();
  expect((await merchant.api("GET", "/api/products?q=Teacup+17.")).items).toEqual([]);

  const address = office.url();
  await act(office, "Delete product");
  await expect(headline(office)).toHaveText("Products");
  await office.goto(address);
  await expect(headline(office)).toContainText("There is nothing here");
});
