// Weight space, sliced at the current bias: one line per point, the solutions, and the path.

import { number } from "../model/format.js";
import { axisOfBias, biasValue } from "../model/notation.js";
import { _ } from "../model/text.js";
import { along, between, corners, cut, drawable, lineOf, normal } from "./geometry.js";
import { currentRow } from "./highlights.js";
import { bead, label, shade, stroke, trail } from "./marks.js";
import { dragToZoom, PlotPanel } from "./panel.js";
import { colourOf } from "./symbols.js";

const MOST_LINES = 100;

export class WeightsPanel extends PlotPanel {
  plotFigure() {
    const [x, y] = this.spec.window ?? [];
    const xaxis = { title: { text: "w₁" }, range: x };
    const yaxis = {
      title: { text: this.player.runs[0].width > 2 ? "w₂" : axisOfBias() },
      range: y,
    };
    this.plot.show([], { xaxis, yaxis, dragmode: dragToZoom() }, this.player.look);
  }

  /** @param {Frame} frame @param {Surface} surface */
  draw(frame, surface) {
    const { axes } = surface;
    const [run] = this.player.runs;
    const [step, w, box] = [run.stepAt(frame.tick, frame.unit), run.gliding(frame), corners(axes)];
    const [across, up] = [lineOf(axes, [1, 0, 0]), lineOf(axes, [0, 1, 0])];
    /** Point i is right where y·(w₁·x₁ + w₂·x₂ + b) > 0.
     * @param {number} i @returns {import("./geometry.js").Line} */
    const constraint = (i) => {
      const [u, v, y] = [
        run.rows[i * run.width],
        run.rows[i * run.width + 1],
        2 * run.labels[i] - 1,
      ];
      return [y * u * across[0], y * v * up[1], y * (u * across[2] + v * up[2] + (w[2] ?? 0))];
    };

    let solutions = box;
    for (let i = 0; i < run.count && solutions.length; i++) {
      const [a, b, c] = constraint(i);
      if (solutions.some(([x, y]) => a * x + b * y + c <= 0))
        solutions = cut(solutions, [a, b, c]).kept;
    }
    const stride = Math.ceil(run.count / MOST_LINES);
    const few = run.count <= 12;
    for (let i = 0; i < run.count; i += stride) {
      const style = {
        colour: colourOf(run.labels[i]),
        width: few ? 2 : 1,
        alpha: few ? 0.9 : 0.3,
      };
      drawConstraint(surface, constraint(i), style, few);
    }
    shade(surface, solutions, "answer", 0.35);
    if (solutions.length) stroke(surface, [...solutions, solutions[0]], { colour: "answer" });

    const row = currentRow(run, frame);
    if (row !== undefined)
      drawConstraint(surface, constraint(row), { colour: "accent", width: 3 }, true);
    /** @type {XY} */
    const here = drawable([axes.px(w[0]), axes.py(w[1])]);
    trail(surface, step, run.recording.steps, (k) => {
      const [w1, w2] = k < step ? run.weights(k) : w;
      return drawable([axes.px(w1), axes.py(w2)]);
    });
    bead(surface, here);

    const sliced = run.width > 2 && run.recording.bias;
    const b = number(biasValue(run.weights(step)[2] ?? 0));
    this.retitle(sliced ? _("Weight space at b = {value}", { value: b }) : _("Weight space"));
    const none = sliced ? _("no solutions in view at this b") : _("no solutions in view");
    if (!solutions.length) label(surface, between(box[0], box[1], 0.5), none, "muted");
    if (stride > 1)
      label(surface, box[3], _("1 point's line in {stride} is drawn", { stride }), "muted", 12);
  }
}

/** A point's line, with ticks on the side that gets the point right.
 * @param {Surface} surface @param {import("./geometry.js").Line} line
 * @param {import("./marks.js").Style} style @param {boolean} checked */
function drawConstraint(surface, line, style, checked) {
  const { ends } = cut(corners(surface.axes), line);
  stroke(surface, ends, style);
  for (let k = 1; checked && ends.length === 2 && k < 14; k++) {
    const foot = between(ends[0], ends[1], k / 14);
    stroke(surface, [foot, along(foot, normal(line), 8 * surface.unit)], { ...style, width: 1.5 });
  }
}
