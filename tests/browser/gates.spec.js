import {
  PASSWORD,
  act,
  button,
  expect,
  fillIn,
  headline,
  openSale,
  refuseForAMinute,
  test,
} from "./support/fixtures.js";

test.use({ settings: { "limits.sign_up_work_bits": 12 } });

test("a newcomer signs up, is turned away, is invited, and buys", async ({ merchant, visit }) => {
  const sale = await openSale(merchant, { invite_only: true, work_bits: 12 });
  const page = await visit(null, sale.page);
  await expect(page.getByText("Invited accounts only")).toBeVisible();
  await page.getByRole("link", { name: "Sign in to buy" }).click();
  await button(page, "New here? Create an account").click();
  await fillIn(page, { Name: " Zoë 张", Password: PASSWORD });
  await page.keyboard.press("Enter");
  await button(page, "Buy now").click();
  await expect(page.getByText("yours is not on the list")).toBeVisible();

  const office = await visit(merchant, `/merchant/sale?id=${sale.id}`);
  await act(office, "Set the list", { "Account names, one a line": "ZOË 张\n\nnobody\n" });
  await expect(office.getByText("Only invited accounts may buy: 1.")).toBeVisible();
  await expect(office.getByText(/Left out.*nobody/)).toBeVisible();
  await button(page, "Buy now").click();
  await expect(headline(page)).toHaveText("It's yours!");
  await act(office, "Open to all");
  await expect(office.getByText("Anybody may buy.", { exact: true })).toBeVisible();
});

test("a press makes the proof that could not be started as the page opened", async ({
  merchant,
  buyer,
  visit,
}) => {
  const sale = await openSale(merchant, { work_bits: 12 });
  const page = await visit(buyer);
  await page.route("**/api/me", refuseForAMinute);
  await page.goto(sale.page);
  await button(page, "Buy now").click();
  await expect(page.getByRole("alert")).toContainText("The shop cannot answer just now.");

  await page.unroute("**/api/me");
  await button(page, "Buy now").click();
  await expect(headline(page)).toHaveText("It's yours!");
});
