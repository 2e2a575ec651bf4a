// The delivery address: asked for after winning, and filled in from the one last used.

/** @import {Account, Order} from "../types.js" */
import { send } from "../lib/api.js";
import { countryOptions } from "../lib/countries.js";
import { fill, find } from "../lib/dom.js";
import { field, onSubmit, setValues, valuesOf } from "../lib/forms.js";
import { addressText } from "./summary.js";

/**
 * @param {string} orderPath
 * @param {Account} account
 * @param {() => Promise<void>} refresh
 */
export function addressPanel(orderPath, account, refresh) {
  const form = find("#address", HTMLFormElement);
  /** @type {Order} */
  let order;

  function edit() {
    const countries = countryOptions(order.countries);
    const likelyCountry =
      countries.length === 1
        ? countries[0].value
        : new Intl.Locale(navigator.language).maximize().region;
    fill({ countries, "address-text": false, "address-edit": false });
    setValues(form, order.address ?? account.address ?? { country: likelyCountry });
    form.hidden = false;
  }

  async function save() {
    await send("PUT", `${orderPath}/address`, valuesOf(form));
    form.hidden = true;
    await refresh();
    show(order); // Saving the same address again changes nothing that a refresh would show.
  }

  /** @param {Order} latest */
  function show(latest) {
    order = latest;
    const isEditable = !order.digital && ["unpaid", "paid"].includes(order.state);
    fill({ delivery: isEditable || Boolean(order.address) });
    if (isEditable && !form.hidden) return; // Leave what is being typed.
    if (isEditable && !order.address) return edit();

    form.hidden = true;
    fill({
      "address-text": order.address && addressText(order.address),
      "address-edit": isEditable && { onclick: edit },
    });
  }

  /** Saves what is in the form, so that paying takes one press. False if the buyer must finish it first. */
  async function settle() {
    const isUntouched = !field(form, "address").value;
    if (form.hidden || (isUntouched && !order.address_required)) return true;
    if (!form.reportValidity()) return false;
    await save();
    return true;
  }

  onSubmit(form, save);
  return { show, settle };
}
