// The shop's name, logo, colour and footer.

import { fill, find } from "./dom.js";

/** WCAG asks for 4.5 to 1. Against white that allows 0.183; our tinted grounds need some margin. */
const TEXT_LUMINANCE_MAX = 0.13;
const WHITE_TEXT_LUMINANCE_MAX = 0.18;

/** @param {number[]} rgb */
function luminance(rgb) {
  const [red, green, blue] = rgb
    .map((channel) => channel / 255)
    .map((share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * Whatever colour the admin picks, text on it and text in it stay readable.
 * @param {string} colour #rrggbb
 */
function useColour(colour) {
  const rgb = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
  let dark = rgb;
  while (luminance(dark) > TEXT_LUMINANCE_MAX)
    dark = dark.map((channel) => Math.floor(channel * 0.95));

  const { style } = document.documentElement;
  style.setProperty("--brand-rgb", rgb.join(" "));
  style.setProperty("--brand-text", `rgb(${dark.join(" ")})`);
  style.setProperty("--on-brand", luminance(rgb) > WHITE_TEXT_LUMINANCE_MAX ? "#000" : "#fff");
}

/** @param {Pick<import("../types.js").Shop, "name" | "logo" | "colour" | "footer">} shop */
export function showBrand({ name, logo, colour, footer }) {
  useColour(colour);
  fill({
    "shop-name": name,
    "shop-logo": logo && { src: logo },
    "shop-mark": !logo,
    "shop-footer": footer,
  });
  find("link[rel=icon]", HTMLLinkElement).href = logo ?? "/icon.svg";
}
