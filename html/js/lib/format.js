// Numbers, money and times in the reader's language.

import { locale, t } from "./text.js";

let moneyFormat = new Intl.NumberFormat(locale);
let minorPerMajor = 1;

/** @param {import("../types.js").Shop} shop */
export function useCurrency({ currency, currency_digits }) {
  minorPerMajor = 10 ** currency_digits;
  moneyFormat = new Intl.NumberFormat(locale, {
    style: "currency",
    currency,
    currencyDisplay: "narrowSymbol",
    minimumFractionDigits: currency_digits,
    maximumFractionDigits: currency_digits,
  });
}

/** @param {number} minor */
export const toMajor = (minor) => minor / minorPerMajor;

/** @param {string} major as typed into a number field */
export const toMinor = (major) => Math.round(Number(major) * minorPerMajor);

/** @param {number} minor */
export const money = (minor) => moneyFormat.format(toMajor(minor));

/** @param {number} minor */
export const price = (minor) => (minor === 0 ? t("price.free") : money(minor));

/** @param {number} number */
export const count = (number) => number.toLocaleString(locale);

/**
 * @param {string | number} instant
 * @param {Intl.DateTimeFormatOptions} options
 */
export function dateTime(instant, options = {}) {
  return new Date(instant).toLocaleString(locale, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    ...options,
  });
}

/**
 * For times that people in different places must agree on.
 * @param {string | number} instant
 * @param {string} [timeZone] the reader's by default
 */
export const zonedTime = (instant, timeZone) =>
  dateTime(instant, { timeZone, timeZoneName: "short" });

/**
 * Rounded up, so that zero shows only when the time has come.
 * @param {number} ms
 */
export function timeParts(ms) {
  const total = Math.max(0, Math.ceil(ms / 1000));
  /** @param {number} number */
  const padded = (number) => String(Math.floor(number)).padStart(2, "0");
  return {
    days: Math.floor(total / 86400),
    hours: padded((total / 3600) % 24),
    minutes: padded((total / 60) % 60),
    seconds: padded(total % 60),
  };
}

/** @param {number} ms */
export function timeLeft(ms) {
  const { days, hours, minutes, seconds } = timeParts(ms);
  if (days) return `${t("time.days", { days })} ${hours}:${minutes}:${seconds}`;
  return hours === "00" ? `${minutes}:${seconds}` : `${hours}:${minutes}:${seconds}`;
}

/**
 * In the largest unit that divides it: "15 minutes".
 * @param {number} seconds
 */
export function duration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return (seconds / size).toLocaleString(locale, { style: "unit", unit, unitDisplay: "long" });
}

/**
 * Short facts on one line. Those that are missing are left out.
 * @param {...unknown} facts
 */
export const inOneLine = (...facts) => facts.filter(Boolean).join(" · ");
