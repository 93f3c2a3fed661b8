// Many features: each point by its score across, and by the widest spread along the boundary up. So the
// boundary is a true line, and a point's side is its real one.

import { extent, sample } from "../model/points.js";
import { Tallies, WORK_PER_FRAME } from "../model/tally.js";
import { _ } from "../model/text.js";
import { markerRadius, noteSample, pointStamp } from "./crowd.js";
import { corners, cut } from "./geometry.js";
import { currentRow, ringErrors, spotlight } from "./highlights.js";
import { label, SHADE, shade, stroke } from "./marks.js";
import { drawFrame } from "./sketch.js";
import { SketchPanel } from "./sketch-panel.js";

/** @typedef {import("../model/run.js").Run} Run */

const MOST_POINTS = 1800;

/** @param {ArrayLike<number>} a @param {ArrayLike<number>} b */
function dot(a, b) {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += a[j] * b[j];
  return sum;
}

export class ScoresPanel extends SketchPanel {
  /** @type {Tallies | undefined} */
  #tallies;
  /** The last mix of the main directions, so that the picture does not flip. */
  #mix = [1];

  /** @param {PanelSpec} spec */
  assign(spec) {
    super.assign(spec);
    this.plot.element.dataset.testid = "plot";
    const [run] = this.runs;
    this.#mix = (spec.directions ?? []).map((_direction, k) => 0.5 ** k);
    this.retitle(spec.title ?? _("Each point by its score"));
    if (!run) return;
    const most = Math.min(MOST_POINTS, WORK_PER_FRAME / 2 / (run.kernel ? run.width : run.size));
    const points = sample(run.labels.length, most / this.company);
    this.#tallies = new Tallies(run, points, (step) => run.scorer.at(step));
  }

  /** @param {Frame} frame @param {Surface} outer */
  draw(frame, outer) {
    const [[run], { scene }] = [this.runs, this.player];
    if (!run || !this.#tallies) return;
    if (scene.clock.labels) this.retitle(scene.clock.labels[frame.tick]);
    const { points, leads, wrong } = this.#tallies.in(frame);
    /** @param {number} i @param {number} lead */
    const acrossOf = (i, lead) => (run.many || run.labels[i] ? lead : -lead);
    const direction = this.#upwards(run, frame);
    const across = leads.map((lead, k) => acrossOf(points[k], lead));
    const up = leads.map((_lead, k) => dot(direction, run.row(points[k])));

    const [[low, high], [bottom, top]] = [extent(across), extent(up)];
    const [wide, tall] = [Math.max(high, 0) - Math.min(low, 0) || 1, top - bottom || 1];
    const surface = drawFrame(
      outer,
      [Math.min(low - 0.05 * wide, -0.15 * wide), Math.max(high + 0.05 * wide, 0.15 * wide)],
      [bottom - 0.08 * tall, top + 0.12 * tall],
      run.many
        ? [_("own class's score − best rival's"), _("direction in which the points spread most")]
        : [
            run.kernel ? _("score") : _("score w·x"),
            run.kernel
              ? _("direction in which the points spread most")
              : _("widest spread along the boundary"),
          ],
    );
    const { px, py } = surface.axes;
    drawSides(surface, run, this.company === 1);

    const radius = markerRadius(points.length * this.company, this.company);
    const stamp = pointStamp(surface, run.points, radius);
    /** @type {Map<number, XY>} */
    const places = new Map();
    for (const [k, i] of points.entries()) {
      places.set(i, [px(across[k]), py(up[k])]);
      stamp(i, [px(across[k]), py(up[k])]);
    }
    const row = currentRow(run, frame);
    if (row !== undefined && !places.has(row) && !frame.fast) {
      const { s } = run.lead(run.stepAt(frame.tick, frame.unit), row, 0);
      places.set(row, [px(acrossOf(row, s)), py(dot(direction, run.row(row)))]);
    }
    /** @param {number} i @returns {XY} */
    const spot = (i) => places.get(i) ?? [0, 0];
    const mistakes = wrong.filter((i) => i < run.count);
    ringErrors(surface, mistakes, spot, radius, 1 / this.company);
    spotlight(surface, run, frame, spot, radius, this.company === 1);
    noteSample(surface, points.length, run.labels.length);
  }

  /** The direction in which the points spread most, among those perpendicular to w.
   * @param {Run} run @param {Frame} frame */
  #upwards(run, frame) {
    const directions = this.spec.directions ?? [];
    if (run.many || run.kernel) return directions[0];
    const w = run.gliding(frame).slice(0, -1);
    const square = dot(w, w) || 1;
    const rest = directions.map((d) => {
      const share = dot(w, d) / square;
      return w.map((weight, j) => d[j] - share * weight);
    });
    const products = rest.map((a) => rest.map((b) => dot(a, b)));
    // The power method, from a fixed start, so that a step always gives the same picture.
    let mix = rest.map((_direction, k) => 0.5 ** k);
    for (let round = 0; round < 60; round++) {
      const next = products.map((line) => dot(line, mix));
      const length = Math.hypot(...next) || 1;
      mix = next.map((value) => value / length);
    }
    const sign = dot(mix, this.#mix) < 0 ? -1 : 1;
    this.#mix = mix.map((value) => sign * value);
    return w.map((_weight, j) => rest.reduce((sum, d, k) => sum + this.#mix[k] * d[j], 0));
  }
}

/** @param {Surface} surface @param {Run} run @param {boolean} named */
function drawSides(surface, run, named) {
  const { px, left, top, width, height } = surface.axes;
  const names = run.many ? [_("misclassified"), _("correct")] : run.points.classes;
  const colours = run.many ? ["error", "answer"] : ["class0", "class1"];
  for (const [k, side] of [-1, 1].entries()) {
    const { kept } = cut(corners(surface.axes), [side, 0, -side * px(0)]);
    shade(surface, kept, colours[k], run.many ? SHADE / 2 : SHADE);
    if (named) label(surface, [left + k * width, top], names[k].slice(0, 20), colours[k]);
  }
  /** @param {number} score @returns {XY[]} */
  const upright = (score) => [top, top + height].map((y) => [px(score), y]);
  const { margin } = run.plan;
  for (const edge of margin && !run.ovr ? (run.many ? [margin] : [margin, -margin]) : []) {
    if (px(edge) > left)
      stroke(surface, upright(edge), { colour: "line", width: 1.5, dash: [6, 6] });
  }
  stroke(surface, upright(0), { colour: "line", width: 3 });
}
