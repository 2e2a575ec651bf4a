// A sale's opening and closing times, typed as the clocks show them in a zone of the merchant's choice.

/** @import {SaleWindow} from "../types.js" */
import { fill, find, render } from "../lib/dom.js";
import { zonedTime } from "../lib/format.js";
import { t } from "../lib/text.js";
import { instantsAt, wallTime } from "../lib/time-zone.js";

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/**
 * @param {string} label
 * @param {HTMLSelectElement} zone
 * @param {string | null} initial Kept to the millisecond, unless the time or the zone is changed.
 */
function timeField(label, zone, initial) {
  const element = render("time-field", { label });
  const input = find("input", HTMLInputElement, element);
  const which = find("select", HTMLSelectElement, element);
  let instants = initial ? [Date.parse(initial)] : [];

  function show() {
    const isSkipped = Boolean(input.value) && instants.length === 0;
    const isRepeated = instants.length === 2;
    const choices = instants.map(
      (instant, index) =>
        new Option(
          t(`window.repeat_${index + 1}`, { time: zonedTime(instant, zone.value) }),
          String(index),
        ),
    );
    input.setCustomValidity(isSkipped ? t("window.skipped") : "");
    which.required = isRepeated;
    fill(
      {
        warning: (isSkipped && t("window.skipped")) || (isRepeated && t("window.repeated")),
        which: isRepeated && [new Option("", ""), ...choices],
        "own-time":
          instants.length === 1 &&
          zone.value !== ownZone &&
          t("window.own_time", { time: zonedTime(instants[0]) }),
      },
      element,
    );
  }

  function read() {
    instants =
      input.value && !input.validity.rangeOverflow && !input.validity.rangeUnderflow
        ? instantsAt(input.value, zone.value)
        : [];
    show();
  }

  function value() {
    const instant = instants[which.required ? Number(which.value) : 0];
    return instant === undefined ? null : new Date(instant).toISOString();
  }

  if (initial) input.value = wallTime(instants[0], zone.value);
  show();
  input.addEventListener("input", read);
  zone.addEventListener("change", read);
  return { element, value };
}

/**
 * @param {SaleWindow} initial
 * @returns {{element: HTMLElement, value: () => SaleWindow}}
 */
export function windowFields(initial = { opens_at: null, closes_at: null }) {
  const zones = [...new Set([ownZone, "UTC", ...Intl.supportedValuesOf("timeZone")])];
  const element = render("window-fields", {
    zones: zones.map((zone) => new Option(zone.replaceAll("_", " "), zone)),
  });
  const zone = find("select", HTMLSelectElement, element);
  const opens = timeField(t("window.opens"), zone, initial.opens_at);
  const closes = timeField(t("window.closes"), zone, initial.closes_at);
  fill({ times: [opens.element, closes.element] }, element);
  return { element, value: () => ({ opens_at: opens.value(), closes_at: closes.value() }) };
}
