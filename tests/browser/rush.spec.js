import {
  PASSWORD,
  button,
  expect,
  fillIn,
  headline,
  openSale,
  placeOrder,
  refuseForAMinute,
  test,
} from "./support/fixtures.js";

const HOUR_MS = 3_600_000;
const inAnHour = () => new Date(Date.now() + HOUR_MS).toISOString();

/** Lets each buy reach the shop, and loses the reply while `isLost()`. Returns the keys that were sent. */
async function loseReplies(page, isLost) {
  const keys = [];
  await page.route("**/api/sales/*/orders", async (route) => {
    const response = await route.fetch();
    keys.push(route.request().headers()["idempotency-key"]);
    await (isLost(keys) ? route.abort() : route.fulfill({ response }));
  });
  return keys;
}

async function expectOneOrder(page, buyer, keys) {
  await expect(headline(page)).toHaveText("It's yours!");
  expect(keys.length).toBeGreaterThan(1);
  expect(keys[0]).toBeTruthy();
  expect(new Set(keys).size).toBe(1);
  expect((await buyer.api("GET", "/api/orders")).items).toHaveLength(1);
}

test("a visitor signs up, waits out the countdown, buys, and sees queued turn to unpaid", async ({
  shop,
  merchant,
  visit,
}) => {
  const options = [
    { label: "Small", stock: 2 },
    { label: "Large", stock: 3 },
  ];
  const sale = await openSale(merchant, { options, opens_at: inAnHour() });
  const page = await visit(null, sale.page);

  await page.getByRole("link", { name: "Sign in to buy" }).click();
  await button(page, "New here? Create an account").click();
  await fillIn(page, { Name: "newcomer", Password: PASSWORD });
  await page.keyboard.press("Enter");
  await expect(button(page, "Opens soon")).toBeDisabled();
  await expect(page.getByRole("timer")).toContainText(/00\s*:\s*59/);
  await page.getByRole("radio", { name: "Large 3 left" }).check();

  await merchant.api("PATCH", `/api/sales/${sale.id}`, { opens_in_s: 1 });
  await expect(button(page, "Buy now")).toBeEnabled();

  const { processes } = JSON.parse(await shop.command(["status", "--json"]));
  const worker = processes.find(({ role }) => role === "worker").pid;
  process.kill(worker, "SIGSTOP");
  try {
    await button(page, "Buy now").click();
    await expect(headline(page)).toHaveText("You are in the queue");
    await expect(page.locator("main#content")).not.toContainText("yours");
  } finally {
    process.kill(worker, "SIGCONT");
  }
  await expect(headline(page)).toHaveText("It's yours!");
  await expect(page.getByRole("timer")).toContainText(/1[45]:\d\d/);

  await page.goto(sale.page);
  await expect(page.getByRole("radio", { name: "Large 2 left" })).toBeVisible();
});

test("the button comes on by the server's clock, with a wrong clock and a stale status", async ({
  merchant,
  buyer,
  visit,
}) => {
  const sale = await openSale(merchant, { opens_at: inAnHour() });
  const upcoming = await buyer.api("GET", `/api/sales/${sale.id}`);
  const page = await visit(buyer);
  await page.clock.setSystemTime(Date.now() + 2 * HOUR_MS);
  let status = upcoming;
  await page.route(`**/api/sales/${sale.id}`, (route) =>
    route.fulfill({ json: { ...status, poll_after_ms: 200 } }),
  );
  await page.goto(sale.page);
  await expect(button(page, "Opens soon")).toBeDisabled();

  const opensAt = Date.now() + 1500;
  status = { ...upcoming, opens_at: new Date(opensAt).toISOString() };
  await merchant.api("PATCH", `/api/sales/${sale.id}`, { opens_at: status.opens_at });
  await button(page, "Buy now").click();
  await expect(headline(page)).toHaveText("It's yours!");

  const { figures } = await merchant.api("GET", `/api/merchant/sales/${sale.id}`);
  expect(figures.refusals.not_open ?? 0).toBe(0);
});

test("a lost reply is retried with the same key", async ({ merchant, buyer, visit }) => {
  const page = await visit(buyer, (await openSale(merchant)).page);
  const keys = await loseReplies(page, (sent) => sent.length === 1);
  await button(page, "Buy now").click();
  await expectOneOrder(page, buyer, keys);
});

test("an unanswered buy of the last unit is taken up again after a reload", async ({
  merchant,
  buyer,
  visit,
}) => {
  const page = await visit(buyer, (await openSale(merchant, { stock: 1 })).page);
  let isLost = true;
  const keys = await loseReplies(page, () => isLost);
  await button(page, "Buy now").click();
  await expect(page.getByRole("alert")).toContainText("No answer yet");

  page.once("framenavigated", () => (isLost = false));
  await page.reload({ waitUntil: "commit" });
  await expectOneOrder(page, buyer, keys);
});

test("all held differs from sold out, and a unit that comes back can be bought", async ({
  merchant,
  admin,
  buyer,
  visit,
}) => {
  const sale = await openSale(merchant, { stock: 1, digital: true });
  const held = await placeOrder(buyer, sale);
  const page = await visit(buyer, sale.page);
  await expect(button(page, "All held")).toBeDisabled();
  await expect(page.getByText("may come back")).toBeVisible();

  await admin.api("POST", `/api/accounts/${buyer.id}/credits`, { amount: 1900 });
  await buyer.api("POST", `/api/orders/${held}/cancel`);
  await button(page, "Buy now").click();
  await button(page, "Pay from balance").click();
  await expect(headline(page)).toHaveText("All done");
  await page.goto(sale.page);
  await expect(button(page, "Sold out")).toBeDisabled();
});

test("refusals are told in the buyer's language, which the switch changes", async ({
  merchant,
  buyer,
  visit,
}) => {
  const sale = await openSale(merchant, { per_buyer: 1, digital: true });
  const order = await placeOrder(buyer, sale);
  const page = await visit(buyer, sale.page, { locale: "zh-CN" });
  await button(page, "立即抢购").click();
  await expect(page.getByRole("alert")).toHaveText("已超出每人限购数量。");

  await button(page, "English").click();
  await expect(button(page, "Buy now")).toBeVisible();
  await page.goto(`/order?id=${order}`);
  await button(page, "Pay from balance").click();
  await expect(page.getByRole("alert")).toHaveText("Your balance is too low.");
});

test("a page whose texts do not arrive says so", async ({ visit }) => {
  const page = await visit(null);
  await page.route(/\/(text|api)\//, refuseForAMinute);
  await page.goto("/");
  await expect(page.getByText("Please reload.")).toBeVisible();
});

test("the sale page weighs under 150 kB, and polls only when the server says so", async ({
  merchant,
  buyer,
  visit,
}) => {
  const sale = await openSale(merchant);
  const page = await visit(buyer);
  await page.clock.install();
  const status = await buyer.api("GET", `/api/sales/${sale.id}`);
  let polls = 0;
  await page.route(`**/api/sales/${sale.id}`, async (route) => {
    await route.fulfill({ json: { ...status, poll_after_ms: HOUR_MS } });
    polls++;
  });
  const bodies = [];
  page.on("response", (response) => bodies.push(response.body()));
  await page.goto(sale.page);
  await expect(button(page, "Buy now")).toBeEnabled();
  page.removeAllListeners("response");
  expect(Buffer.concat(await Promise.all(bodies)).length).toBeLessThan(150_000);

  const pollsOnLoad = polls;
  await page.clock.fastForward(HOUR_MS / 2);
  await page.evaluate(() => fetch("/api/time"));
  expect(polls).toBe(pollsOnLoad);
  await page.clock.fastForward(HOUR_MS / 2);
  await expect.poll(() => polls).toBe(pollsOnLoad + 1);
});
