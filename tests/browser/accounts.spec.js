import {
  PASSWORD,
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

async function signIn(page, name, password) {
  await fillIn(page, { Name: name, Password: password });
  await button(page, "Sign in").click();
}

test("a buyer signs in, changes the password and signs out", async ({ shop, buyer, visit }) => {
  const page = await visit(null, "/account", { viewport: PHONE });
  await signIn(page, buyer.name, "not the password");
  await expect(page.getByRole("alert")).toHaveText("The name or the password is wrong.");
  await expectUsable(page);
  await signIn(page, buyer.name, PASSWORD);

  await fillIn(page, { "Current password": PASSWORD, "New password": "a newer password" });
  await button(page, "Change password").click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  await button(page, "Sign out").click();
  await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible();

  // The page after signing in is never another site's.
  await page.goto(`/sign-in?next=//localhost:${new URL(shop.url).port}/orders`);
  await signIn(page, buyer.name, "a newer password");
  await expect(page).toHaveURL(`${shop.url}/`);
  await page.goto("/merchant/");
  await expect(headline(page)).toHaveText("This page is not for your account.");
});

test("the last address is remembered, and an unpaid order can be cancelled", async ({
  merchant,
  buyer,
  visit,
}) => {
  const address = {
    recipient: "Li Lei",
    phone: "555 0101",
    country: "SG",
    address: "8 Orchard Road",
  };
  await buyer.api(
    "PUT",
    `/api/orders/${await placeOrder(buyer, await openSale(merchant))}/address`,
    address,
  );
  const page = await visit(buyer, `/order?id=${await placeOrder(buyer, await openSale(merchant))}`);
  await button(page, "Save address").click();
  await expect(page.getByText(/8 Orchard Road\s+Singapore/)).toBeVisible();
  await act(page, "Cancel order");
  await expect(headline(page)).toHaveText("Order cancelled");
});

test("an admin credits, promotes, bans and anonymises, and the log tells", async ({
  admin,
  buyer,
  visit,
}) => {
  const page = await visit(admin, `/admin/?q=${buyer.name}`, { viewport: PHONE });
  const row = page.locator("#list li").filter({ hasText: new RegExp(`#${buyer.id}\\b`) });
  await act(row, "Credit", { Amount: "12.34" });
  await expect(row).toContainText("$12.34");
  await act(row, "Reset password", { "New password": "given by the admin" });

  await button(row, "Change role").click();
  await page.getByRole("combobox").selectOption("merchant");
  await expectUsable(page);
  await button(page.getByRole("dialog"), "Change role").click();
  await expect(row).toContainText("Merchant");
  await act(row, "Ban");
  await expect(row.getByText("Banned")).toBeVisible();
  await expectUsable(page);
  await act(row, "Anonymise");
  await expect(row).toHaveCount(0);

  await page.getByRole("link", { name: "Log", exact: true }).click();
  await expect(page.locator("#list li").first()).toContainText(admin.name);
  await expect(page.getByText(`${buyer.id} · $12.34`)).toBeVisible();
  await expectUsable(page);
});

test("the shop takes its admin's name, texts and colour, and stays readable", async ({
  admin,
  visit,
}) => {
  const page = await visit(admin, "/admin/shop");
  await fillIn(page, {
    "Shop name": "<i>Lemon</i>",
    Colour: "#ffe600",
    Footer: "<i>Since 2020</i>",
    Terms: "# Fair play\n<i>Bots</i> [lose](javascript:alert(1))",
  });
  await button(page, "Save").click();
  await expect(page.getByRole("banner")).toContainText("<i>Lemon</i>");
  await expect(button(page, "Save")).toHaveCSS("background-color", "rgb(255, 230, 0)");
  await expect(page.getByRole("contentinfo")).toContainText("<i>Since 2020</i>");
  await expectUsable(page);

  await page.getByRole("link", { name: "Terms" }).click();
  await expect(page.getByRole("heading", { name: "Fair play" })).toBeVisible();
  await expect(page.locator("i, [href^=javascript]")).toHaveCount(0);
});
