/** @import {Figures} from "../types.js" */
import { now } from "../lib/clock.js";
import { fill } from "../lib/dom.js";
import { count, money } from "../lib/format.js";
import { locale, t, tOr } from "../lib/text.js";
import { chart, colour } from "./charts.js";

const UNITS = /** @type {const} */ (["free", "queued", "unpaid", "paid"]);
const RATE_POINTS_MAX = 120;
/** Over a shorter time, as after a press of a button, one order would look like a spike. */
const RATE_INTERVAL_MS_MIN = 900;

/** @param {number} number */
const toTenths = (number) => Math.round(number * 10) / 10;

/** @returns {(orders: number) => void} a function that takes each reading of the orders ever made */
function ratePanel() {
  const draw = chart("#rate-chart", "line", {
    borderColor: colour("--brand"),
    backgroundColor: colour("--brand-wash"),
    borderWidth: 2,
    pointRadius: 0,
    fill: true,
    cubicInterpolationMode: "monotone",
  });
  /** @type {[string, number][]} */
  const points = [];
  /** @type {{at: number, orders: number} | undefined} */
  let last;

  return (orders) => {
    const at = now();
    if (last && at - last.at < RATE_INTERVAL_MS_MIN) return;
    const rate = last ? toTenths((1000 * (orders - last.orders)) / (at - last.at)) : 0;
    last = { at, orders };
    points.push([new Date(at).toLocaleTimeString(locale), rate]);
    if (points.length > RATE_POINTS_MAX) points.shift();
    draw(points);
    fill({ rate: count(rate) });
  };
}

/** @returns {(figures: Figures) => void} a function that shows each reading */
export function figuresPanel() {
  const showRate = ratePanel();
  const drawUnits = chart("#units-chart", "doughnut", {
    backgroundColor: UNITS.map((unit) => colour(`--${unit}`)),
  });
  const drawRefusals = chart("#refusals-chart", "bar", {
    backgroundColor: colour("--ink"),
    borderRadius: 6,
    maxBarThickness: 22,
  });

  return (figures) => {
    /** @type {[string, number][]} */
    const refusals = Object.entries(figures.refusals)
      .filter(([, times]) => times > 0)
      .sort(([, a], [, b]) => b - a)
      .map(([code, times]) => [tOr(`refusal.${code}`, code), times]);

    showRate(figures.orders);
    drawUnits(UNITS.map((unit) => [t(`figures.${unit}`), figures[unit]]));
    drawRefusals(refusals);
    fill({
      ...Object.fromEntries(UNITS.map((unit) => [unit, count(figures[unit])])),
      takings: money(figures.takings),
      "order-count": count(figures.orders),
      "queue-age": t("figures.seconds", { seconds: toTenths(figures.queue_age_ms / 1000) }),
      "refusals-chart": refusals.length > 0,
      refusals:
        refusals.map(([cause, times]) => `${cause} ${count(times)}`).join(" · ") ||
        t("figures.no_refusals"),
    });
  };
}
