// Marks on single points: the errors, α, and the point behind the step.

import { number } from "../model/format.js";
import { placesOf } from "../model/points.js";
import { _, rewritten } from "../model/text.js";
import { stamp } from "./crowd.js";
import { disc, label, ring } from "./marks.js";
import { colourOf } from "./symbols.js";

/** @typedef {import("../model/run.js").Run} Run */

const MOST_RINGS = 400;
const MOST_NUMBERED = 40;
const MOST_ALPHAS = 60;
const MOST_ALPHA_LABELS = 8;

/** Where each point is on the plane, in pixels. @param {Surface} surface @param {Points} points */
export function spots({ axes }, points) {
  const [x, y] = placesOf(points);
  return (/** @type {number} */ i) => /** @type {XY} */ ([axes.px(x[i]), axes.py(y[i])]);
}

/** @param {Surface} surface @param {number[]} mistakes @param {(i: number) => XY} spot
 * @param {number} radius @param {number} share Of the screen, that this plot has. */
export function ringErrors(surface, mistakes, spot, radius, share) {
  const stride = Math.ceil(mistakes.length / (MOST_RINGS * share));
  const reach = radius * 1.45 + 2 * share;
  const style = { colour: "error", width: reach > 7 ? 1.8 : 1.2 };
  const draw = stamp(surface, "ring", reach, (on, at) => ring(on, at, reach, style));
  for (let k = 0; k < mistakes.length; k += stride) draw(spot(mistakes[k]));
  const { left, top, height } = surface.axes;
  const note = _("only 1 error in {stride} has a ring", { stride });
  if (stride > 1) label(surface, [left, top + height], note, "error", 12);
}

/** So that a class can call out its choice.
 * @param {Surface} surface @param {Run} run @param {(i: number) => XY} spot @param {number} radius */
export function numberPoints(surface, run, spot, radius) {
  const gap = (1.5 * radius + 9) * surface.unit;
  for (let i = 0; run.count <= MOST_NUMBERED && i < run.count; i++)
    label(surface, [spot(i)[0] + gap, spot(i)[1] - gap], String(i + 1), "text", 16);
}

/** A halo whose area is α, against the run's largest.
 * @param {Surface} surface @param {Run} run @param {number} step @param {number} largest */
export function drawAlphas(surface, run, step, largest) {
  const [alpha, spot] = [run.alpha(step), spots(surface, run.points)];
  const rows = [...alpha.keys()].filter((i) => alpha[i] > 0).sort((i, j) => alpha[j] - alpha[i]);
  for (const i of rows.slice(0, MOST_ALPHAS)) {
    const [x, y] = spot(i);
    const radius = Math.sqrt(64 + ((run.count > 20 ? 200 : 700) * alpha[i]) / largest);
    disc(surface, [x, y], radius, colourOf(run.labels[i]), 0.25);
    if (rows.length > MOST_ALPHA_LABELS) continue;
    label(
      surface,
      [x, y + (radius + 10) * surface.unit],
      `${rewritten("α")} = ${number(alpha[i], 3)}`,
      "text",
      13,
    );
  }
}

/** The point visited last, or behind the last step. @param {Run} run @param {Frame} frame */
export function currentRow(run, { tick, unit }) {
  if (unit === "visit") return tick ? run.rowOf(tick - 1) : undefined;
  return run.picked?.[run.stepAt(tick, unit) - 1];
}

/** With many classes: "+ setosa" and "− virginica", for the step that led to this frame.
 * @param {Run} run @param {Frame} frame @returns {{label: number, sign: string}[]} */
export function gainsAndLosses(run, { tick, unit }) {
  const last = run.stepAt(tick, unit);
  const first = unit === "visit" ? run.stepAt(tick - 1, unit) + 1 : Math.max(last, 1);
  const changes = [];
  for (let step = first; run.many && run.picked && step <= last; step++)
    changes.push(...run.risesAndFalls(step).map((label, k) => ({ label, sign: "+−"[k] })));
  return changes.filter((change) => change.label >= 0);
}

/** @param {Surface} surface @param {XY} at @param {number} radius Of its marker. */
export function ringPoint(surface, at, radius) {
  disc(surface, at, radius * 2 + 5, "accent", 0.2);
  ring(surface, at, radius * 2 + 5, { colour: "accent", width: 3 });
}

/** Ring the current point, unless the run is so fast that this would only flicker.
 * @param {Surface} surface @param {Run} run @param {Frame} frame @param {(i: number) => XY} spot
 * @param {number} radius @param {boolean} named */
export function spotlight(surface, run, frame, spot, radius, named) {
  const row = currentRow(run, frame);
  const current = named || (frame.unit === "step" && frame.tick <= run.recording.steps);
  if (row === undefined || !current || frame.fast) return;
  const [[x, y], reach] = [spot(row), radius * 2 + 5];
  ringPoint(surface, [x, y], radius);
  if (!named) return;
  const lines = [
    [_("point {n}", { n: row + 1 }), "accent"],
    ...gainsAndLosses(run, frame).map(({ label: k, sign }) => [
      `${sign} ${run.points.classes[k].slice(0, 24)}`,
      colourOf(k),
    ]),
  ];
  const [gap, height] = [(reach + 12) * surface.unit, 17 * surface.unit];
  const above = y - gap - (lines.length - 1) * height;
  const first = above - height < surface.axes.top && lines.length > 1 ? y + gap : above;
  for (const [k, [text, colour]] of lines.entries())
    label(surface, [x, first + k * height], text, colour, 14, lines.length > 1);
}
