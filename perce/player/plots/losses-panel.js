// Each rule's loss against a point's score, with the data's points on the curve of the rule in use.

import { number } from "../model/format.js";
import { LOSSES, signedScores } from "../model/loss.js";
import { sample } from "../model/points.js";
import { Tallies, WORK_PER_FRAME } from "../model/tally.js";
import { _, N_ } from "../model/text.js";
import { markerRadius, noteSample, pointStamp } from "./crowd.js";
import { block, DASHES, label, stroke, typeSize, write } from "./marks.js";
import { drawFrame } from "./sketch.js";
import { SketchPanel } from "./sketch-panel.js";

const NAMES = {
  perceptron: N_("perceptron"),
  squared: N_("Adaline"),
  log: N_("logistic"),
  hinge: N_("passive-aggressive"),
};
const MOST_POINTS = 400;
const PIECES = 120;

export class LossesPanel extends SketchPanel {
  /** @type {Tallies | undefined} */
  #tallies;

  /** @param {PanelSpec} spec */
  assign(spec) {
    super.assign(spec);
    const [run] = this.runs;
    const points = sample(run.count, Math.min(MOST_POINTS, WORK_PER_FRAME / 4 / run.size));
    this.#tallies = new Tallies(run, points, (step) => run.scorer.at(step));
    this.retitle(_("Each point's loss"));
  }

  /** @param {Frame} frame @param {Surface} outer */
  draw(frame, outer) {
    const [[run], tally] = [this.runs, this.#tallies?.in(frame)];
    if (!tally) return;
    const [scores, { margin }, own] = [signedScores(run, tally), run.plan, run.recording.loss];
    const sorted = scores.toSorted();
    // Where a loss has flattened out, a few far points would only squeeze the rest.
    const most =
      own === "squared" ? Infinity : Math.max(3, 2 * sorted[Math.floor(0.8 * (sorted.length - 1))]);
    const [low, high] = [sorted[0], Math.min(sorted[sorted.length - 1], most)];
    /** @type {XY} */
    const across = [Math.min(-2, 1.1 * low), Math.max(3, 1.1 * high, 1.5 * margin)];
    const top = 1.15 * Math.max(2.5, ...[low, high].map((s) => LOSSES[own](s, margin)));
    const titles = [
      run.many && !run.ovr ? _("own score − best rival's") : _("score y·(w·x)"),
      _("loss"),
    ];
    const surface = drawFrame(outer, across, [-0.08 * top, top], titles, true);
    const { px, py, left, top: ceiling, width, height } = surface.axes;
    block(surface, { left, top: ceiling, width: px(0) - left, height }, "error", 0.06);
    label(surface, [left, ceiling + height], _("misclassified"), "error", 12);

    for (const [k, [name, title]] of Object.entries(NAMES).entries()) {
      /** @type {XY[]} */
      const curve = Array.from(
        { length: PIECES + 1 },
        (_place, n) => across[0] + (n / PIECES) * (across[1] - across[0]),
      )
        .concat(0, 1, margin)
        .sort((a, b) => a - b)
        .map((s) => [s, LOSSES[name](s, name === own ? margin : 0)])
        .filter(([, loss]) => loss <= top)
        .map(([s, loss]) => [px(s), py(loss)]);
      const style =
        name === own
          ? { colour: "accent", width: 3.5 }
          : { colour: "muted", width: 1.5, dash: DASHES[k + 1] };
      stroke(surface, curve, style);
      const y = ceiling + (11 + 15 * k) * surface.unit;
      const x = left + Math.min(0.5 * width, width - 9 * typeSize(surface, 12) * surface.unit);
      stroke(
        surface,
        [
          [x - 26 * surface.unit, y],
          [x - 4 * surface.unit, y],
        ],
        style,
      );
      write(surface, [x, y], _(title), {
        size: 12,
        align: "left",
        colour: style.colour,
        weight: name === own ? 600 : 400,
      });
    }
    const stamp = pointStamp(surface, run.points, markerRadius(scores.length, 1));
    const each = scores.length / tally.points.length;
    for (const [k, s] of scores.entries())
      stamp(tally.points[Math.floor(k / each)], [
        px(Math.min(s, across[1])),
        py(LOSSES[own](s, margin)),
      ]);
    const furthest = sorted[sorted.length - 1];
    if (furthest > across[1])
      label(
        surface,
        [left + width, py(0) - 20 * surface.unit],
        _("up to {s} →", { s: number(Number(furthest.toPrecision(3))) }),
        "muted",
        12,
      );
    noteSample(surface, tally.points.length, run.count);
  }
}
