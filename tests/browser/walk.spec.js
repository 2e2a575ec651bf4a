// A sale from listing to refund, through the pages alone. Every text that somebody types is markup.

import {
  DESKTOP,
  PHONE,
  act,
  button,
  expect,
  expectUsable,
  fillIn,
  headline,
  test,
  textsOf,
} from "./support/fixtures.js";

const markup = (text) => `<img src=x id=injected>${text}`;

/** Each of these was typed as markup, and the page shows it as text. */
async function expectAsText(page, ...texts) {
  for (const text of texts)
    await expect(page.locator("#content")).toContainText(markup(text), { useInnerText: true });
  await expect(page.locator("#injected")).toHaveCount(0);
}

async function list({ office, t, inspect }, name) {
  await fillIn(office, {
    [t["product.name"]]: markup(name),
    [t["product.description"]]: `**Boils** fast ${markup("")}`,
  });
  await button(office, t["product.publish"]).click();
  await expect(headline(office)).toHaveText(markup(name));
  const picture = await office.screenshot({ clip: { x: 0, y: 0, width: 80, height: 60 } });
  await office
    .getByLabel(t["product.add_pictures"])
    .setInputFiles({ name: "kettle.png", mimeType: "image/png", buffer: picture });
  await expect(office.locator("#pictures img")).toHaveJSProperty("naturalWidth", 80);
  await inspect(office);

  await office.getByRole("link", { name: t["office.new_sale"] }).click();
  await button(office, t["terms.add_option"]).click();
  await fillIn(office, {
    [t["terms.price"]]: "19.99",
    [t["terms.list_price"]]: "40",
    [t["terms.shipping_fee"]]: "5",
  });
  await fillIn(office.locator("#options"), {
    [t["terms.option_label"]]: markup("Red"),
    [t["terms.stock"]]: "3",
  });
  await office.getByLabel(t["terms.countries"]).selectOption("CN");
  await inspect(office);
  await button(office, t["terms.create"]).click();
  await expectAsText(office, name, "Red");
}

async function buyAndPay({ page, t, inspect }, name) {
  await page.goto("/");
  await page.getByRole("searchbox").fill(name);
  await page.keyboard.press("Enter");
  await expect(page.locator("#list li")).toHaveCount(1);
  await expectAsText(page, name);
  await inspect(page);

  await page.locator("#list a").click();
  await expect(page.locator("strong")).toHaveText("Boils");
  await expectAsText(page, name, "Red");
  await inspect(page);
  await button(page, t["buy.now"]).click();
  await expect(headline(page)).toHaveText(t["order.headline.unpaid"]);
  await expect(page.locator("#payment")).toContainText("$24.99");
  await inspect(page);

  const lines = ["recipient", "region", "city", "address"];
  await fillIn(page, Object.fromEntries(lines.map((line) => [t[`address.${line}`], markup(line)])));
  await fillIn(page, {
    [t["address.phone"]]: "+86 138 0000 0000",
    [t["address.postcode"]]: "200000",
  });
  await button(page, t["pay.balance"]).click();
  await expect(headline(page)).toHaveText(t["order.headline.paid"]);
  await expectAsText(page, name, "Red", ...lines);
}

async function shipAndReceive({ office, page, t, inspect }, name) {
  await office.getByRole("link", { name: new RegExp(`${t["office.to_ship"]}\\s*1`) }).click();
  await expect(headline(office)).toHaveText(t["office.orders"]);
  await expectAsText(office, name, "buyer");
  await inspect(office);
  await office.locator("#list a").click();
  await act(office, t["manage.shipment"], {
    [t["order.carrier"]]: markup("Post"),
    [t["order.tracking"]]: markup("42"),
  });
  await act(office, t["manage.tracking"], { [t["manage.tracking.note"]]: markup("At the depot") });
  await expectAsText(office, "buyer", "recipient", "Post", "42", "At the depot");

  await page.getByRole("link", { name: t["nav.orders"], exact: true }).click();
  await expect(page.locator("#list")).toContainText(t["order.state.shipped"]);
  await inspect(page);
  await page.locator("#list a").click();
  await expectAsText(page, "Post", "42", "At the depot");
  await act(page, t["order.receipt"]);
  await expect(headline(page)).toHaveText(t["order.headline.received"]);
}

async function returnAndRefund({ office, page, t, inspect }) {
  await act(page, t["order.return"], { [t["order.reason"]]: markup("It leaks") });
  await expect(headline(page)).toHaveText(t["order.headline.return_requested"]);
  await office.reload();
  await expectAsText(office, "It leaks");
  await inspect(office);
  await act(office, t["manage.approve"]);
  await expect(office.locator(".badge")).toHaveText(t["order.state.refunded"]);

  await page.reload();
  await expect(headline(page)).toHaveText(t["order.headline.refunded"]);
  await page.getByRole("link", { name: t["nav.account"], exact: true }).click();
  await expect(page.locator("#list li > b")).toHaveText(["+$24.99", "-$24.99", "+$50.00"]);
  await expectAsText(page, "buyer");
  await inspect(page);
}

// axe-core is slow, so it sees each language and each size once.
const WALKS = [
  { language: "en", size: "phone", viewport: PHONE, inspect: expectUsable },
  { language: "zh", size: "desktop", viewport: DESKTOP, inspect: expectUsable },
  { language: "en", size: "desktop", viewport: DESKTOP },
  { language: "zh", size: "phone", viewport: PHONE },
];

for (const { language, size, viewport, inspect = () => {} } of WALKS) {
  test(`list, buy, pay, ship, receive, return and refund: ${language}, ${size}`, async ({
    shop,
    admin,
    visit,
  }) => {
    const [merchant, buyer] = await Promise.all([
      shop.account("merchant"),
      shop.account("buyer", markup("buyer")),
    ]);
    await admin.api("POST", `/api/accounts/${buyer.id}/credits`, { amount: 5000 });
    const browser = { viewport, locale: { en: "en-US", zh: "zh-CN" }[language] };
    const scene = {
      office: await visit(merchant, "/merchant/product", browser),
      page: await visit(buyer, null, browser),
      t: textsOf(language),
      inspect,
    };
    const name = `水壶 ${language} ${size}`;

    await list(scene, name);
    await buyAndPay(scene, name);
    await shipAndReceive(scene, name);
    await returnAndRefund(scene);
  });
}
