// Stands in for Plotly under a notebook's cell, where Plotly would be 95% of the size. It draws
// only the axes of the data's plot, whose points are then painted.

import { number } from "../model/format.js";
import { ticks } from "./sketch.js";

/** @param {number[]} range @param {number} offset @param {number} from @param {number} to */
const mapping = ([low, high], offset, from, to) => ({
  _offset: offset,
  c2p: (/** @type {number} */ value) => from + ((value - low) / (high - low)) * (to - from),
  p2c: (/** @type {number} */ pixel) => low + ((pixel - from) / (to - from)) * (high - low),
});

/** @param {number[]} range @param {number} factor @returns {XY} */
function widened([low, high], factor) {
  const more = ((Math.max(factor, 1) - 1) * (high - low)) / 2;
  return [low - more, high + more];
}

/** @param {any} graph @param {unknown} _traces @param {any} layout Its texts are already escaped. */
function react(graph, _traces, { width, height, margin, font, xaxis, yaxis }) {
  const [l, t] = [margin.l + font.size, margin.t];
  const [w, h] = [width - l - margin.r, height - t - margin.b];
  const scale = (/** @type {any} */ { range }, /** @type {number} */ size) =>
    size / (range[1] - range[0]);
  const stretch = yaxis.scaleanchor ? (yaxis.scaleratio * scale(xaxis, w)) / scale(yaxis, h) : 1;
  const [across, up] = [widened(xaxis.range, stretch), widened(yaxis.range, 1 / stretch)];
  const [x, y] = [mapping(across, l, 0, w), mapping(up, t, h, 0)];

  /** @param {string} words @param {string} place @param {string} colour */
  const text = (words, place, colour = font.color, anchor = "middle") =>
    `<text ${place} dy="0.35em" text-anchor="${anchor}" fill="${colour}" ` +
    `style="font-family:inherit; font-size: ${font.size}px">${words}</text>`;
  /** @param {string} path @param {number} tick @param {any} axis */
  const rule = (path, tick, axis) =>
    `<path d="${path}" stroke="${tick ? axis.gridcolor : axis.zerolinecolor}"/>`;
  const parts = [
    ...ticks(across, w / (5 * font.size)).flatMap((tick) => [
      rule(`M${l + x.c2p(tick)} ${t}v${h}`, tick, xaxis),
      text(number(tick), `x="${l + x.c2p(tick)}" y="${t + h + font.size}"`),
    ]),
    ...(yaxis.showgrid === false ? [0] : ticks(up, h / (3 * font.size))).flatMap((tick) => [
      rule(`M${l} ${t + y.c2p(tick)}h${w}`, tick, yaxis),
      yaxis.showgrid ?? text(number(tick), `x="${l - 4}" y="${t + y.c2p(tick)}"`, undefined, "end"),
    ]),
    text(xaxis.title.text, `x="${l + w / 2}" y="${height - font.size}"`, xaxis.title.font.color),
    text(
      yaxis.title.text ?? "",
      `transform="translate(${font.size} ${t + h / 2}) rotate(-90)"`,
      yaxis.title.font.color,
    ),
    `<path class="nsewdrag" d="M${l} ${t}h${w}v${h}h${-w}z" fill="none" stroke="${xaxis.linecolor}"/>`,
  ];
  const size = `width="${width}" height="${height}"`;
  graph.innerHTML = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${parts.filter(Boolean).join("")}</svg>`;
  Object.assign(graph, { on() {}, _fullLayout: { xaxis: x, yaxis: y, _size: { l, t, w, h } } });
}

export const plainAxes = {
  withoutMarkers: true,
  react,
  toImage: (/** @type {Element} */ graph) =>
    new XMLSerializer().serializeToString(/** @type {Node} */ (graph.firstChild)),
  purge() {},
  Fx: { unhover() {} },
};
