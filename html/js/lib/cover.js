import { render } from "./dom.js";

/** Neighbouring ids get hues that lie far apart. */
const GOLDEN_ANGLE = 137.5;

/**
 * A product's picture or, without one, its initial on a colour of its own.
 * @param {{id: string, name: string}} product
 * @param {string | null | undefined} picture
 */
export function cover({ id, name }, picture) {
  const [initial] = name.trim();
  const element = render("cover", {
    picture: picture && { src: picture },
    initial: !picture && initial,
  });
  element.style.setProperty("--hue", String((Number(id) * GOLDEN_ANGLE) % 360));
  return element;
}
