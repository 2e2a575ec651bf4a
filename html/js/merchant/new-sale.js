import { get, newIdempotencyKey, send } from "../lib/api.js";
import { countryName, countryOptions } from "../lib/countries.js";
import { fill, find, render } from "../lib/dom.js";
import { toMinor } from "../lib/format.js";
import { field, onSubmit } from "../lib/forms.js";
import { idParameter } from "../lib/page.js";
import { openOfficePage } from "./office.js";
import { windowFields } from "./window-fields.js";

const form = find("#sale", HTMLFormElement);
const optionRows = find("#options");

/** @param {string} name */
const allValues = (name) => new FormData(form).getAll(name).map(String);

/** Shows only the fields that apply. Disabled ones are neither checked nor sent. */
function showApplicable() {
  const goods = field(form, "goods").value;
  const applies = {
    shipped: goods === "shipped",
    counted: goods !== "codes",
    coded: goods === "codes",
    drawn: field(form, "mode").value === "draw",
    single: goods !== "codes" && optionRows.childElementCount === 0,
  };
  for (const [condition, holds] of Object.entries(applies)) {
    for (const group of form.querySelectorAll(`[data-if=${condition}]`)) {
      Object.assign(group, { hidden: !holds, disabled: !holds });
    }
  }
}

/** @param {HTMLElement} times */
function requireOpening(times) {
  find("input", HTMLInputElement, times).required = field(form, "mode").value === "draw";
}

function addOption() {
  function remove() {
    row.remove();
    showApplicable();
  }
  const row = optionRows.appendChild(render("option-row", { remove: { onclick: remove } }));
  showApplicable();
  find("input", HTMLInputElement, row).focus();
}

function addCountry() {
  const picker = find("#country-picker", HTMLSelectElement);
  const code = picker.value;
  picker.value = "";
  if (!code || allValues("country").includes(code)) return;
  const chip = render("country", {
    name: countryName(code),
    code: { value: code },
    remove: { onclick: () => chip.remove() },
  });
  find("#countries").append(chip);
}

/** @param {Record<string, string>} values */
function stockOf(values) {
  const stocks = allValues("option_stock");
  const options = allValues("option_label").map((label, index) => ({
    label,
    stock: Number(stocks[index] ?? 0),
  }));
  return options.length > 0 ? { options } : { stock: Number(values.stock ?? 0) };
}

/** @param {Record<string, string>} values */
function termsOf(values) {
  return {
    price: toMinor(values.price),
    list_price: values.list_price ? toMinor(values.list_price) : undefined,
    per_buyer: values.per_buyer ? Number(values.per_buyer) : undefined,
    pay_within_s: 60 * Number(values.pay_within_minutes),
    charge_balance: Boolean(values.charge_balance),
    digital: values.goods !== "shipped",
    uses_codes: values.goods === "codes",
    shipping_fee: toMinor(values.shipping_fee ?? "0"),
    address_required: Boolean(values.address_required),
    countries: allValues("country"),
    mode: values.mode,
    public_source: values.public_source,
    invite_only: Boolean(values.invite_only),
    email_required: Boolean(values.email_required),
    work_bits: Number(values.work_bits),
    min_account_age_s: 3600 * Number(values.min_account_age_hours),
    ...stockOf(values),
  };
}

openOfficePage(["new-sale", "fairness"], async (shop) => {
  const product = await get(`/api/merchant/products/${idParameter("product")}`);
  const times = windowFields();
  fill({
    "email-required": shop.mail,
    product: { textContent: product.name, href: `/merchant/product?id=${product.id}` },
    currency: shop.currency,
    window: [times.element],
    "add-option": { onclick: addOption },
    "add-country": { onclick: addCountry },
    "all-countries": [new Option("", ""), ...countryOptions()],
  });
  showApplicable();
  form.addEventListener("change", showApplicable);
  form.addEventListener("change", () => requireOpening(times.element));

  const key = newIdempotencyKey();
  onSubmit(form, async (values) => {
    addCountry(); // One that was picked but not yet added is meant too.
    const terms = { ...termsOf(values), ...times.value() };
    const { id } = await send("POST", `/api/products/${product.id}/sales`, terms, key);
    location.replace(`/merchant/sale?id=${id}`);
  });
});
