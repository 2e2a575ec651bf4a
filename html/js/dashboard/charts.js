// The dashboard's look for Chart.js, which the page loads as a plain script.

import { find } from "../lib/dom.js";
import { locale } from "../lib/text.js";

const { Chart } = /** @type {any} */ (window);

/** @param {string} name of a custom property in the style sheet */
export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(name).trim();

const COUNT_AXIS = {
  beginAtZero: true,
  suggestedMax: 4,
  ticks: { precision: 0 },
  grid: { drawBorder: false },
};
const LABEL_AXIS = {
  grid: { display: false },
  ticks: { maxTicksLimit: 12, maxRotation: 0, autoSkipPadding: 24 },
};

const OPTIONS = {
  doughnut: { cutout: "68%" },
  line: {
    scales: { x: LABEL_AXIS, y: COUNT_AXIS },
    interaction: { intersect: false, mode: "index" },
  },
  bar: { indexAxis: "y", scales: { x: COUNT_AXIS, y: { grid: { display: false } } } },
};

/**
 * @param {string} selector of a canvas
 * @param {keyof OPTIONS} type
 * @param {object} style of its one data set
 * @returns {(points: [string, number][]) => void} a function that draws labelled values
 */
export function chart(selector, type, style) {
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.color = colour("--muted");
  Chart.defaults.borderColor = colour("--line");

  const drawing = new Chart(find(selector, HTMLCanvasElement), {
    type,
    data: { datasets: [{ ...style, data: [] }] },
    options: {
      locale,
      animation: false,
      maintainAspectRatio: false,
      plugins: { legend: { display: false } },
      ...OPTIONS[type],
    },
  });
  return (points) => {
    drawing.data.labels = points.map(([label]) => label);
    drawing.data.datasets[0].data = points.map(([, value]) => value);
    drawing.update();
  };
}
