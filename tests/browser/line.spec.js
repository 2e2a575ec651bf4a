import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { faultOf } from "../../html/js/lib/draw.js";
import { sha256 } from "../../html/js/lib/sha256.js";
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

const vector = JSON.parse(readFileSync(new URL("../vectors/draw.json", import.meta.url)));
const heading = (page, name) => page.getByRole("heading", { name, exact: true });

test("the page's arithmetic agrees with the shared record, and with Node's hash", () => {
  for (let length = 0; length < 200; length++) {
    const text = "aé抽🎟".repeat(length % 3) + "x".repeat(length);
    expect(sha256(text)).toBe(createHash("sha256").update(text).digest("hex"));
  }
  expect(faultOf(vector)).toBeNull();
  expect(faultOf({ ...vector, secret: "0".repeat(64) })).toBe("commitment");
  expect(faultOf({ ...vector, tickets: vector.tickets.with(3, "0".repeat(16)) })).toBe("tickets");
  expect(faultOf({ ...vector, public_value: "03 14 15 09 27" })).toBe("order");
  expect(faultOf({ ...vector, order: vector.order.slice(0, -1) })).toBe("order");
});

test("a merchant holds a draw, and an entrant wins it and checks it", async ({
  merchant,
  buyer,
  visit,
}) => {
  const product = await merchant.api("POST", "/api/products", { name: "Signed print" });
  const office = await visit(merchant, `/merchant/new-sale?product=${product.id}`);
  await office.getByLabel("Who gets the units").selectOption("draw");
  await office.getByLabel("Proof of work").selectOption("18");
  await fillIn(office, {
    "Sale price": "20",
    Stock: "1",
    "Source of a public value (optional)": "<b>Tonight's</b> numbers",
  });
  await office.locator("input[type=datetime-local]").first().fill("2099-01-01T10:00");
  await expectUsable(office);
  await button(office, "Create sale").click();
  await office.waitForURL("**/merchant/sale?id=*");
  const id = new URL(office.url()).searchParams.get("id");

  const page = await visit(buyer, null, { viewport: PHONE });
  await page.addInitScript(() => delete Crypto.prototype.subtle); // As on plain http.
  await page.goto(`/sale?id=${id}`);
  await expect(page.getByText("<b>Tonight's</b> numbers")).toBeVisible();
  await button(page, "Enter the draw").click();
  // The search for a proof ends by luck: one in a thousand takes seven times the mean.
  await expect(heading(page, "You have entered")).toBeVisible({ timeout: 90_000 });
  await page.reload();
  await expect(heading(page, "You have entered")).toBeVisible();
  await expect(button(page, "Enter the draw")).toBeHidden();
  await expectUsable(page);

  await merchant.api("PATCH", `/api/sales/${id}`, { opens_in_s: 0 });
  await act(office, "Give the public value", { "Public value": "4 8 15" });
  await expect(office.getByText("1 entered, 1 had their turn")).toBeVisible();
  await expectUsable(office);
  await expect(heading(page, "You won!")).toBeVisible();
  await button(page, "Check the draw").click();
  await expect(page.getByText(/The order is right.*position 1 .*4 8 15/)).toBeVisible();
  await expectUsable(page);

  await page.route("**/draw", async (route) => {
    const record = await (await route.fetch()).json();
    await route.fulfill({ json: { ...record, tickets: ["0".repeat(16)] } });
  });
  await button(page, "Check the draw").click();
  await expect(page.getByText("the list of tickets has been changed")).toBeVisible();
  await page.getByRole("link", { name: "See your order" }).click();
  await expect(headline(page)).toHaveText("It's yours!");
});

test("a place in line moves with the status alone, until it is over or won", async ({
  shop,
  merchant,
  admin,
  buyer,
  visit,
}) => {
  const sale = await openSale(merchant, { stock: 1 });
  const [holder, first] = [await shop.account("buyer"), await shop.account("buyer")];
  const order = await placeOrder(holder, sale);
  const line = `/api/sales/${sale.id}/line`;
  await first.api("POST", line, { quantity: 1 });

  const page = await visit(buyer, sale.page, { locale: "zh-CN" });
  await button(page, "加入排队").click();
  await expect(page.getByText("前面还有 1 位")).toBeVisible();
  await act(page, "退出排队");
  await button(page, "加入排队").click();
  await expect(page.getByText("第 3 位")).toBeVisible();
  await expectUsable(page);

  const questions = [];
  page.on("request", (request) => request.url().endsWith(line) && questions.push(request));
  await holder.api("POST", `/api/orders/${order}/cancel`);
  await expect(page.getByText("前面还有 1 位")).toBeVisible();
  const { order_id } = await first.api("GET", line);
  await admin.api("POST", `/api/accounts/${first.id}/credits`, { amount: 1900 });
  await first.api("POST", `/api/orders/${order_id}/payments`, { method: "balance" });
  await expect(heading(page, "很遗憾，这次没有轮到")).toBeVisible();
  expect(questions).toHaveLength(0);

  await merchant.api("POST", `/api/sales/${sale.id}/stock`, { change: 1 });
  await expect(heading(page, "轮到你了！")).toBeVisible();
  expect(questions).toHaveLength(1);
});
