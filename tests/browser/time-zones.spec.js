import { button, expect, fillIn, test } from "./support/fixtures.js";

// The shop runs in Auckland, the merchant sits in London and sells by New York's clocks, and the
// buyer is in Shanghai.
test("a sale opens at one instant everywhere, on the day that the clocks change", async ({
  merchant,
  visit,
}) => {
  const product = await merchant.api("POST", "/api/products", { name: "Alarm clock" });
  const office = await visit(merchant, `/merchant/new-sale?product=${product.id}`, {
    timezoneId: "Europe/London",
  });
  await office.getByLabel("Time zone").selectOption("America/New_York");

  await fillIn(office, { "Sale price": "10", Stock: "3", Opens: "2040-03-11T02:30" });
  await expect(office.getByRole("alert")).toContainText("This time does not exist");
  await expect(office.getByLabel("Opens")).toHaveJSProperty("validity.valid", false);

  await fillIn(office, { Opens: "2040-11-04T01:30" });
  await expect(office.getByRole("alert")).toContainText("happens twice");
  const which = office.getByRole("combobox", { name: "Which one?" });
  await expect(which).toHaveJSProperty("validity.valid", false);
  await expect(which.getByRole("option")).toHaveText([
    "",
    /first.*1:30\sAM EDT/,
    /second.*1:30\sAM EST/,
  ]);
  await which.selectOption({ index: 2 });
  await button(office, "Create sale").click();
  await expect(office.getByText(/Opens Nov 4, 2040, 6:30\sAM GMT/)).toBeVisible();

  const [sale] = (await merchant.api("GET", `/api/merchant/products/${product.id}`)).sales;
  expect(Date.parse(sale.opens_at)).toBe(Date.parse("2040-11-04T06:30:00Z"));
  const page = await visit(null, `/sale?id=${sale.id}`, { timezoneId: "Asia/Shanghai" });
  await expect(page.getByText(/Nov 4, 2040, 2:30\sPM GMT\+8/)).toBeVisible();
});
