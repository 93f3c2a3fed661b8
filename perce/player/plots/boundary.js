// A straight boundary: its sides, its past, its weight vector and its margin.

import { equals, number } from "../model/format.js";
import { _ } from "../model/text.js";
import { drawClaims, drawEdges, shadeWinners } from "./class-regions.js";
import { along, between, corners, cut, flipped, lineOf, normal, offset } from "./geometry.js";
import { arrow, label, SHADE, shade, stroke } from "./marks.js";
import { drawVectors } from "./vectors.js";

/** @typedef {import("../model/run.js").Run} Run */

const TRAIL = 6;

/** @param {Surface} surface @param {Run} run @param {ArrayLike<number>} w */
export const pixelLine = ({ axes }, run, w) =>
  lineOf(axes, run.width > 2 ? w : [w[0], 0, w[1]], (x, y) => run.toUnits(x, y));

/** Each class's score. Of two classes, the first scores 0.
 * @param {Surface} surface @param {Run} run @param {Float64Array} w @returns {import("./geometry.js").Line[]} */
export function pixelLines(surface, run, w) {
  const lines = Array.from({ length: run.vectors }, (_line, k) =>
    pixelLine(surface, run, w.subarray(k * run.width)),
  );
  return run.many ? lines : [[0, 0, 0], ...lines];
}

export const ANSWER = { colour: "answer", width: 3.5, dash: [10, 7] };

/** Draws nothing if the line misses the plot. Returns its ends.
 * @param {Surface} surface @param {import("./geometry.js").Line} line
 * @param {import("./marks.js").Style} style */
export function drawLine(surface, line, style) {
  const { ends } = cut(corners(surface.axes), line);
  stroke(surface, ends, style);
  return ends;
}

/** @param {Surface} surface @param {Run} run @param {Frame} frame @param {boolean} detailed */
export function drawBoundary(surface, run, frame, detailed) {
  (run.many ? drawClasses : drawTwoSides)(surface, run, frame, detailed);
  if (detailed && !run.recording.bias && run.width === 3 && !run.recording.stills)
    drawVectors(surface, run, frame);
}

/** @param {Surface} surface @param {Run} run @param {Frame} frame @param {boolean} detailed */
function drawClasses(surface, run, frame, detailed) {
  const scores = pixelLines(surface, run, run.gliding(frame));
  if (run.recording.loss !== "log") shadeWinners(surface, scores, run.plan.onLine < 0);
  drawEdges(surface, scores, { colour: "line", width: run.ovr ? 1 : 3 });
  if (run.ovr) drawClaims(surface, scores, detailed);
  if (run.answersWithWeights)
    drawEdges(surface, pixelLines(surface, run, run.gliding(frame, true)), ANSWER);
}

/** @param {Surface} surface @param {Run} run @param {Frame} frame @param {boolean} detailed */
function drawTwoSides(surface, run, frame, detailed) {
  const [w, box] = [run.gliding(frame), corners(surface.axes)];
  const line = pixelLine(surface, run, w);
  if (run.recording.loss === "log") drawOdds(surface, run, line, detailed);
  else {
    shade(surface, cut(box, line).kept, "class1", SHADE);
    shade(surface, cut(box, flipped(line)).kept, "class0", SHADE);
  }

  const step = run.stepAt(frame.tick, frame.unit);
  for (let age = Math.min(run.recording.stills ? 0 : TRAIL, step); age > 0; age--) {
    const alpha = 0.32 * 0.68 ** (age - 1);
    drawLine(surface, pixelLine(surface, run, run.weights(step - age)), {
      colour: "line",
      width: 1.5,
      alpha,
    });
  }
  if (run.plan.margin) drawBand(surface, line, run.plan.margin);

  const ends = drawLine(surface, line, { colour: "line", width: 3 });
  if (run.answersWithWeights) drawAnswer(surface, run, frame);
  const flat = run.width === 2 ? _("no threshold: w₁ = 0") : _("no line: w₁ = w₂ = 0");
  if (!w.subarray(0, -1).some(Boolean)) label(surface, between(box[0], box[1], 0.5), flat);
  else if (ends.length < 2) pointOffPlot(surface, line, detailed);
  else if (detailed && run.width === 2) nameThreshold(surface, run, w, normal(line));
  else if (detailed && run.recording.bias)
    drawWeightVector(surface, between(ends[0], ends[1], 0.5), normal(line));
}

/** @param {Surface} surface @param {Run} run @param {Float64Array} w @param {XY} direction */
function nameThreshold(surface, run, [w1, b], direction) {
  const { centre = [0], spread = [1] } = run.recording.scaling ?? {};
  const [x, { px, top }] = [centre[0] - (spread[0] * b) / w1, surface.axes];
  label(surface, [px(x), top], `${_("threshold")} ${equals([x])} ${number(x, 4)}`, "text", 16);
  drawWeightVector(surface, [px(x), top + 50 * surface.unit], direction);
}

/** Where each class has a probability of 90%. Regions shades by probability in between.
 * @param {Surface} surface @param {Run} run @param {import("./geometry.js").Line} line @param {boolean} named */
function drawOdds(surface, run, [a, b, c], named) {
  for (const [k, side] of [1, -1].entries()) {
    const colour = `class${k}`;
    const ends = drawLine(surface, [a, b, c + side * Math.log(9)], {
      colour,
      width: 1.5,
      dash: [3, 6],
    });
    const text = _("90% {name}", { name: run.points.classes[k].slice(0, 20) });
    if (named && ends.length === 2)
      label(surface, between(ends[0], ends[1], 0.15 + 0.7 * k), text, colour, 13);
  }
}

/** @param {Surface} surface @param {import("./geometry.js").Line} line @param {number} margin */
function drawBand(surface, [a, b, c], margin) {
  const upper = cut(corners(surface.axes), [a, b, c + margin]).kept;
  shade(surface, cut(upper, [-a, -b, margin - c]).kept, "line", 0.08);
  for (const edge of [margin, -margin]) {
    drawLine(surface, [a, b, c + edge], { colour: "line", width: 1.5, dash: [6, 6] });
  }
}

/** @param {Surface} surface @param {Run} run @param {Frame} frame */
function drawAnswer(surface, run, frame) {
  const line = pixelLine(surface, run, run.gliding(frame, true));
  const ends = drawLine(surface, line, ANSWER);
  if (ends.length === 2)
    label(surface, between(ends[0], ends[1], 0.14), run.recording.variant, "answer");
}

/** It shows the direction only: on screen it is always perpendicular to the line.
 * @param {Surface} surface @param {XY} foot @param {XY} direction */
function drawWeightVector(surface, foot, direction) {
  arrow(surface, foot, along(foot, direction, 52 * surface.unit), "accent");
  label(surface, along(foot, direction, 65 * surface.unit), "w", "accent", 17);
}

/** An arrow at the edge nearest to a line that is out of view.
 * @param {Surface} surface @param {import("./geometry.js").Line} line
 * @param {boolean} labelled */
function pointOffPlot(surface, line, labelled) {
  const { left, top, width, height } = surface.axes;
  /** @type {XY} */
  const centre = [left + width / 2, top + height / 2];
  const towards = normal(offset(line, centre) > 0 ? flipped(line) : line);
  const reach = Math.min(width / 2 / Math.abs(towards[0]), height / 2 / Math.abs(towards[1]));
  const tip = along(centre, towards, reach - 6);
  arrow(surface, along(tip, towards, -34 * surface.unit), tip, "line");
  const [x, y] = along(tip, towards, -56 * surface.unit);
  // Beside a level arrow the words would cover it.
  if (labelled)
    label(surface, [x, y - 18 * surface.unit * Math.abs(towards[0])], _("the line is this way"));
}
