// Draw many small marks in every frame. Stamping a ready-made one is several times quicker than
// drawing each.

import { _ } from "../model/text.js";
import { label, marker } from "./marks.js";

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/** A function that draws one mark anywhere.
 * @param {Surface} surface @param {string} name Says all that `draw` depends on.
 * @param {number} radius @param {(surface: Surface, at: XY) => void} draw */
export function stamp(surface, name, radius, draw) {
  if (surface.exported) return (/** @type {XY} */ at) => draw(surface, at);
  const key = [name, radius, surface.colours.background, surface.unit, devicePixelRatio].join();
  const sprite = sprites.get(key) ?? document.createElement("canvas");
  if (!sprites.has(key)) {
    sprite.width = sprite.height = Math.ceil((radius + 2) * 2 * surface.unit * devicePixelRatio);
    const pen = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, sprite.width / 2, sprite.width / 2);
    draw({ ...surface, pen }, [0, 0]);
    if (sprites.size > 300) sprites.clear();
    sprites.set(key, sprite);
  }
  const size = sprite.width / devicePixelRatio;
  // On whole pixels, a stamp is a plain copy.
  const snap = (/** @type {number} */ at) =>
    Math.round((at - size / 2) * devicePixelRatio) / devicePixelRatio;
  return (/** @type {XY} */ [x, y]) => surface.pen.drawImage(sprite, snap(x), snap(y), size, size);
}

/** The markers' radius, which shrinks in a crowd or on a small plot.
 * @param {number} count @param {number} company How many plots share the screen. */
export function markerRadius(count, company) {
  const full = count <= 20 ? 8 : count <= 300 ? 5.5 : count <= 3000 ? 3.2 : 1.5;
  return company > 1 ? full * 0.7 : full;
}

/** A function that draws point i. @param {Surface} surface @param {Points} points @param {number} radius */
export function pointStamp(surface, { labels, training, classes }, radius) {
  /** @type {((at: XY) => void)[]} */
  const stamps = [];
  return (/** @type {number} */ i, /** @type {XY} */ at) => {
    const hollow = i >= training;
    const k = labels[i] + (hollow ? classes.length : 0);
    stamps[k] ??= stamp(surface, `${labels[i]} ${hollow}`, 1.4 * radius, (on, place) =>
      marker(on, place, labels[i], radius, { hollow, alpha: 0.9 }),
    );
    stamps[k](at);
  };
}

/** @param {Surface} surface @param {number} drawn @param {number} count */
export function noteSample(surface, drawn, count) {
  const { left, top, width, height } = surface.axes;
  const text = _("{drawn} of the {count} points are drawn", { drawn, count });
  if (drawn < count) label(surface, [left + width, top + height], text, "muted", 12);
}
