// The strokes, fills and labels that every panel draws with. Sizes are in units of the type size.

import { along, corners, distance } from "./geometry.js";
import { colourOf, symbolOf } from "./symbols.js";

/** @typedef {{colour: string, width?: number, alpha?: number, dash?: number[]}} Style */

/** How strongly a class's region is coloured. */
export const SHADE = 0.13;

/** @param {string} hex */
export const rgbOf = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** Runs shown together differ by dashes as well as by colour. */
export const DASHES = [[], [9, 6], [1, 6], [14, 5, 1, 5], [4, 5], [18, 7]];

/** @param {CanvasRenderingContext2D} pen @param {XY[]} points */
export function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

/** Stroke the current path. @param {Look & {pen: CanvasRenderingContext2D}} surface @param {Style} style */
export function ink({ pen, unit, colours }, { colour, width = 2, alpha = 1, dash = [] }) {
  pen.strokeStyle = colours[colour];
  pen.lineWidth = width * unit;
  pen.globalAlpha = alpha;
  pen.setLineDash(dash.map((length) => length * unit));
  pen.stroke();
  pen.globalAlpha = 1;
}

/** @param {Surface} surface @param {string} colour @param {number} alpha */
export function paint({ pen, colours }, colour, alpha) {
  pen.fillStyle = colours[colour];
  pen.globalAlpha = alpha;
  pen.fill();
  pen.globalAlpha = 1;
}

/** @param {Surface} surface @param {XY[]} points @param {Style} style */
export function stroke(surface, points, style) {
  trace(surface.pen, points);
  ink(surface, style);
}

/** @param {Surface} surface @param {XY[]} polygon @param {string} colour @param {number} alpha */
export function shade(surface, polygon, colour, alpha) {
  trace(surface.pen, polygon);
  paint(surface, colour, alpha);
}

/** @param {Surface} surface @param {Box} box @param {string} colour @param {number} alpha */
export const block = (surface, box, colour, alpha) => shade(surface, corners(box), colour, alpha);

/** @param {Surface} surface @param {XY} at @param {number} radius */
function circle({ pen, unit }, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius * unit, 0, 2 * Math.PI);
}

/** @param {Surface} surface @param {XY} at @param {number} radius @param {Style} style */
export function ring(surface, at, radius, style) {
  circle(surface, at, radius);
  ink(surface, style);
}

/** @param {Surface} surface @param {XY} at @param {number} radius @param {string} colour */
export function disc(surface, at, radius, colour, alpha = 1) {
  circle(surface, at, radius);
  paint(surface, colour, alpha);
}

/** The playhead on a chart, or a handle. @param {Surface} surface @param {XY} at */
export function bead(surface, at, colour = "accent") {
  disc(surface, at, 8, "background");
  disc(surface, at, 5.5, colour);
}

/** A point, as Plotly would draw it.
 * @param {Surface} surface @param {XY} at @param {number} label @param {number} radius */
export function marker(surface, [x, y], label, radius, { alpha = 1, hollow = false } = {}) {
  const [[, scale, outline], colour] = [symbolOf(label), colourOf(label)];
  const r = radius * scale * surface.unit;
  if (outline.length) {
    trace(
      surface.pen,
      outline.map(([across, down]) => [x + r * across, y + r * down]),
    );
    surface.pen.closePath();
  } else circle(surface, [x, y], radius);
  if (hollow) ink(surface, { colour, alpha, width: 1 });
  else paint(surface, colour, alpha);
}

/** @param {Surface} surface @param {XY} from @param {XY} to @param {string} colour */
export function arrow(surface, from, to, colour) {
  const length = distance(from, to);
  /** @type {XY} */
  const ahead = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  const head = Math.min(12 * surface.unit, length);
  const neck = along(to, ahead, -head);
  const barbs = [head, -head].map((side) => along(neck, [-ahead[1], ahead[0]], side / 2));
  stroke(surface, [from, neck], { colour, width: 2.5 });
  shade(surface, [to, ...barbs], colour, 1);
}

/** In presenter mode no text is smaller than the page's. @param {Look} look @param {number} size */
export const typeSize = ({ smallest }, size) => Math.max(size, smallest);

/** Each font as a pen reports it. @type {Map<string, string>} */
const reported = new Map();

/** Setting a font takes far longer than writing in it. @param {CanvasRenderingContext2D} pen @param {string} font */
function setFont(pen, font) {
  if (pen.font === reported.get(font)) return;
  pen.font = font;
  reported.set(font, pen.font);
}

/** Text with a halo, or on a plate, kept inside the plot. @param {Surface} surface @param {XY} at @param {string} text */
export function label(surface, [x, y], text, colour = "text", wanted = 14, plate = false) {
  const [{ pen, axes, unit, font, colours }, size] = [surface, typeSize(surface, wanted)];
  setFont(pen, `600 ${size * unit}px ${font}`);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  const [half, tall] = [pen.measureText(text).width / 2 + 4, size * unit];
  const left = Math.max(axes.left + half, Math.min(axes.left + axes.width - half, x));
  const top = Math.max(axes.top + tall, Math.min(axes.top + axes.height - tall, y));
  const box = { left: left - half, top: top - 0.61 * tall, width: 2 * half, height: 1.22 * tall };
  if (plate) block(surface, box, "background", 0.9);
  pen.setLineDash([]);
  pen.lineWidth = 4 * unit;
  pen.strokeStyle = colours.background;
  pen.strokeText(text, left, top);
  pen.fillStyle = colours[colour];
  pen.fillText(text, left, top);
}

/** One line of plain text, made smaller, and then shorter, until it fits its room.
 * @param {Surface} surface @param {XY} at @param {string} text
 * @param {{room?: number, size?: number, weight?: number, colour?: string, align?: CanvasTextAlign, angle?: number}} style */
export function write(surface, [x, y], text, style) {
  const [{ pen, font, unit, colours }, size] = [surface, typeSize(surface, style.size ?? 14)];
  const { room, weight = 400, colour = "text", align = "center", angle = 0 } = style;
  let shown = text.slice(0, 300);
  setFont(pen, `${weight} ${size * unit}px ${font}`);
  if (room && pen.measureText(shown).width > room) {
    const share = Math.max(0.7, (0.97 * room) / pen.measureText(shown).width);
    setFont(
      pen,
      `${weight} ${Math.max(Math.floor(2 * size * unit * share) / 2, surface.smallest * unit)}px ${font}`,
    );
    while (shown.length > 1 && pen.measureText(shown).width > room)
      shown = `${shown.slice(0, -2)}…`;
  }
  Object.assign(pen, { textAlign: align, textBaseline: "middle", fillStyle: colours[colour] });
  if (!angle) return pen.fillText(shown, x, y);
  pen.save();
  pen.transform(Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), x, y);
  pen.fillText(shown, 0, 0);
  pen.restore();
}

/** A path through `place(0)` … `place(last)`, thinned to a drawable number of corners.
 * @param {Surface} surface @param {number} last @param {(k: number) => XY} place @param {number} total */
export function trail(surface, last, total, place) {
  const stride = Math.ceil((total + 1) / 400);
  /** @type {XY[]} */
  const points = [];
  for (let k = 0; k < last; k += stride) points.push(place(k));
  points.push(place(last));
  stroke(surface, points, { colour: "line", width: total > 200 ? 1 : 2, alpha: 0.8 });
  if (total <= 60) for (const point of points) disc(surface, point, 2.5, "line");
}
