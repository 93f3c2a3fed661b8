// A plot that is all canvas, for pictures in which everything moves.

import { el } from "../controls/dom.js";
import { number } from "../model/format.js";
import { corners } from "./geometry.js";
import { stroke, typeSize, write } from "./marks.js";
import { prepare } from "./plot.js";

export class Sketch {
  #canvas = el("canvas", { "aria-hidden": "true" });
  element = el("div", { class: "canvases" }, this.#canvas);
  /** @type {Axes | null} */
  axes = null;

  fit() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const fits = width >= 40 && height >= 40;
    this.axes = fits ? axesIn({ left: 0, top: 0, width, height }, [0, width], [height, 0]) : null;
  }

  /** @param {Look} look @returns {Surface | null} */
  surface(look) {
    return this.axes && prepare(this.#canvas, this.axes, look);
  }

  /** @param {MouseEvent} event @returns {XY} */
  locate(event) {
    const box = this.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** Nothing stands still here. */
  async image(_font = "") {
    return null;
  }

  destroy() {}
}

/** @param {Box} box @param {XY} across @param {XY} up @returns {Axes} */
export function axesIn({ left, top, width, height }, [x0, x1], [y0, y1]) {
  return {
    ...{ left, top, width, height },
    px: (x) => left + ((x - x0) / (x1 - x0)) * width,
    py: (y) => top + ((y1 - y) / (y1 - y0)) * height,
    x: (px) => x0 + ((px - left) / width) * (x1 - x0),
    y: (py) => y1 - ((py - top) / height) * (y1 - y0),
  };
}

/** About `count` round numbers in a range. @param {XY} range @param {number} count */
export function ticks([low, high], count) {
  const rough = (high - low) / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((size) => size * power >= rough) ?? 10);
  const first = Math.ceil(low / gap);
  const length = Math.min(Math.floor(high / gap) - first + 1 || 0, 30);
  return Array.from({ length }, (_, k) => Number(((first + k) * gap).toPrecision(14)));
}

/** A frame with its ticks and titles. Returns the surface inside it.
 * @param {Surface} surface @param {XY} across @param {XY} up @param {string[]} titles */
export function drawFrame(surface, across, up, titles, ticksUp = false) {
  const { width, height } = surface.axes;
  const size = typeSize(
    surface,
    width < 330 * surface.unit || height < 280 * surface.unit ? 12 : 14,
  );
  const em = size * surface.unit;
  const left = (ticksUp ? 4.4 : 2) * em;
  const box = { left, top: 4, width: width - left - 4, height: height - 3.2 * em - 4 };
  const [axes, bottom] = [axesIn(box, across, up), box.top + box.height];
  for (const tick of ticks(across, box.width / (5 * em))) {
    const x = axes.px(tick);
    stroke(
      surface,
      [
        [x, box.top],
        [x, bottom],
      ],
      { colour: "grid", width: 1 },
    );
    if (x < width - 1.5 * em)
      write(surface, [x, bottom + 0.9 * em], number(tick), { size, colour: "muted" });
  }
  for (const tick of ticksUp ? ticks(up, box.height / (3 * em)) : [])
    write(surface, [left - 4, axes.py(tick)], number(tick), {
      size,
      colour: "muted",
      align: "right",
      room: 2.7 * em,
    });
  const outline = corners(axes);
  stroke(surface, [...outline, outline[0]], { colour: "border", width: 1 });
  write(surface, [box.left + box.width / 2, height - 0.9 * em], titles[0], {
    size,
    room: box.width,
  });
  write(surface, [em, box.top + box.height / 2], titles[1], {
    size,
    room: box.height,
    angle: -Math.PI / 2,
  });
  return { ...surface, axes };
}
