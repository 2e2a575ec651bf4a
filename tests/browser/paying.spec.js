import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FakeStripe } from "../providers/stripe.js";
import { FakeWeChat } from "../providers/wechat.js";
import {
  PHONE,
  act,
  button,
  test as base,
  expect,
  expectUsable,
  headline,
  openSale,
  placeOrder,
  textsOf,
} from "./support/fixtures.js";

const PHONE_BROWSER = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Mobile/15E148";
const [en, zh] = [textsOf("en"), textsOf("zh")];

const running = (Fake) => [
  // eslint-disable-next-line no-empty-pattern -- Playwright reads its needs from the pattern.
  async ({}, use) => {
    const fake = await new Fake().start();
    await use(fake);
    fake.stop();
    expect(fake.complaints).toEqual([]);
  },
  { scope: "worker" },
];

const test = base.extend({
  stripe: running(FakeStripe),
  wechat: running(FakeWeChat),
  settings: [
    async ({ stripe, wechat }, use) => {
      const folder = await mkdtemp(join(tmpdir(), "seckill-keys-"));
      await use({ ...stripe.settings(), ...wechat.settings({ folder }) });
      await rm(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  order: async ({ merchant, buyer }, use) => use(await placeOrder(buyer, await openSale(merchant))),
});

// One shop serves them all.
test.describe.configure({ mode: "default" });

test("Stripe: a buyer waits, turns back, pays, and is believed without a notification", async ({
  stripe,
  buyer,
  order,
  visit,
}) => {
  const page = await visit(buyer, `/order?id=${order}`);
  stripe.fault({ call: "create", kind: "refuse" });
  await button(page, "Pay by card").click();
  await expect(page.getByText(en["pay.failure.refused"])).toBeVisible();

  stripe.set({ down: "refuse", notices: "drop" });
  await button(page, "Pay by card").click();
  await expect(page.getByText(en["pay.preparing"])).toBeVisible();
  await expect(page.getByRole("timer")).toBeHidden();
  stripe.set({ down: false });
  await expect(headline(page)).toHaveText("1900 cny");

  await page.getByRole("link", { name: "Back" }).click();
  await button(page, "Pay by card").click();
  await button(page, "Pay").click();
  await expect(headline(page)).toHaveText(en["order.headline.paid"]);
  expect(stripe.books({ order })).toMatchObject({ payments: 1, paid: 1900 });
  stripe.set({ notices: "send" });
});

test("WeChat on a desktop: a code to scan, which outlasts a reload", async ({
  wechat,
  buyer,
  order,
  visit,
}) => {
  const page = await visit(buyer, `/order?id=${order}`, { locale: "zh-CN" });
  const code = page.getByRole("img", { name: zh["pay.code"] });
  await button(page, "微信支付").click();
  await expect(code).toBeVisible();
  await page.reload();
  await expect.poll(() => code.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await expectUsable(page);

  await wechat.pay({ order });
  await expect(headline(page)).toHaveText(zh["order.headline.paid"]);
});

test("WeChat in a phone's browser: to the H5 page and back", async ({ buyer, order, visit }) => {
  const page = await visit(buyer, `/order?id=${order}`, {
    viewport: PHONE,
    userAgent: PHONE_BROWSER,
  });
  await button(page, "Pay with WeChat").click();
  await button(page, "Pay").click();
  await expect(headline(page)).toHaveText(en["order.headline.paid"]);
});

test("inside WeChat: a silent sign-in, a sheet that only claims success, and a payment", async ({
  wechat,
  buyer,
  order,
  visit,
}) => {
  const userAgent = `${PHONE_BROWSER} MicroMessenger/8.0.50`;
  const page = await visit(buyer, null, { viewport: PHONE, userAgent, locale: "zh-CN" });
  let sheets = 0;
  await page.exposeFunction("showSheet", async (name, terms) => {
    expect(name).toBe("getBrandWCPayRequest");
    // The first claims a success that there never was.
    if (++sheets > 1) await wechat.payInApp(terms);
    return { err_msg: "get_brand_wcpay_request:ok" };
  });
  await page.addInitScript(() => {
    window.WeixinJSBridge = {
      invoke: (name, terms, done) => window.showSheet(name, terms).then(done),
    };
  });

  await page.goto(`/order?id=${order}`);
  await button(page, "微信支付").click();
  await expect(page.getByText(zh["pay.confirming"])).toBeVisible();
  await expect(page).toHaveURL(`/order?id=${order}`);
  await expectUsable(page);
  await button(page, "微信支付").click();
  await expect(headline(page)).toHaveText(zh["order.headline.paid"]);
  expect(wechat.books({ order })).toMatchObject({ payments: 1, paid: 1900 });
});

test("late money is refunded, and a refusal of that shows among the alerts", async ({
  stripe,
  shop,
  buyer,
  visit,
}) => {
  const merchant = await shop.account("merchant");
  const sale = await openSale(merchant);
  const [order, other] = [await placeOrder(buyer, sale), await placeOrder(buyer, sale)];
  for (const id of [order, other]) {
    const press = () => buyer.api("POST", `/api/orders/${id}/payments`, { method: "stripe" });
    await expect.poll(press).toHaveProperty("url");
  }
  await stripe.pay({ order: other });
  await stripe.refundOutside({ order: other, amount: 100 });
  stripe.set({ notices: "drop", refunds: "refuse" });
  await stripe.pay({ order });
  await buyer.api("POST", `/api/orders/${order}/cancel`);

  const page = await visit(merchant, `/merchant/sale?id=${sale.id}`);
  await page.getByRole("link", { name: "Needs you 2" }).click();
  await expect(page.getByText("Stripe: Insufficient funds")).toBeVisible();
  await expectUsable(page);
  stripe.set({ notices: "send", refunds: "succeed" });
  await button(page, "Retry").click();
  await act(page, "Dismiss");
  await expect(page.getByText("Nothing needs you.")).toBeVisible();

  await expect.poll(() => stripe.books({ order }).refunded).toBe(1900);
  const buyerPage = await visit(buyer, `/order?id=${order}`);
  await expect(buyerPage.getByText("It has been refunded.")).toBeVisible();
});
