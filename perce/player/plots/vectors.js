// Without a bias, a step is a sum of vectors in the data's own plane: old w + ρ·y·x = new w.

import { number } from "../model/format.js";
import { _, rewritten } from "../model/text.js";
import { along, between, distance } from "./geometry.js";
import { arrow, disc, label } from "./marks.js";
import { colourOf } from "./symbols.js";

/** @typedef {import("../model/run.js").Run} Run */

/** @param {Surface} surface @param {Run} run @param {Frame} frame */
export function drawVectors(surface, run, frame) {
  const [{ axes, unit }, step] = [surface, run.stepAt(frame.tick, frame.unit)];
  const stepped = step > run.stepAt(frame.tick - 1, frame.unit) && step > 0 && !frame.fast;
  const { centre = [0, 0], spread = [1, 1] } = run.recording.scaling ?? {};
  /** @param {ArrayLike<number>} w @param {number} scale @returns {XY[]} */
  const tips = (w, scale) =>
    Array.from({ length: run.vectors }, (_tip, k) => [
      axes.px(centre[0] + scale * spread[0] * w[3 * k]),
      axes.py(centre[1] + scale * spread[1] * w[3 * k + 1]),
    ]);
  const [now, after] = [run.gliding(frame), run.weights(step)];
  const [before, [origin]] = [stepped ? run.weights(step - 1) : after, tips(now, 0)];
  const scale = fitting(axes, origin, [...tips(before, 1), ...tips(after, 1)]);
  const [old, fresh, moving] = [before, after, now].map((w) => tips(w, scale));

  /** @param {XY} from @param {XY} to @param {string} colour @param {string} name @param {number} side */
  const named = (from, to, colour, name, side) => {
    const length = distance(from, to);
    if (length < 2) return;
    arrow(surface, from, to, colour);
    /** @type {XY} */
    const ahead = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    const beside = along(between(from, to, 0.5), [-ahead[1], ahead[0]], side * 24 * unit);
    if (name)
      label(surface, side ? beside : along(to, ahead, 14 * unit), name, colour, side ? 14 : 17);
  };
  for (let k = 0; k < run.vectors; k++) {
    if (distance(old[k], fresh[k]) > 0) {
      const [[x0, y0], [x1, y1]] = [old[k], fresh[k]];
      // The names go outside the triangle.
      const outside = (x0 - origin[0]) * (y1 - y0) > (y0 - origin[1]) * (x1 - x0) ? -1 : 1;
      const colour = run.picked ? colourOf(run.labels[run.picked[step - 1]]) : "answer";
      named(origin, old[k], "muted", run.many ? "" : _("old w"), outside);
      named(old[k], fresh[k], colour, changeName(run, step, k), outside);
    }
    named(origin, moving[k], run.many ? colourOf(k) : "accent", "w", 0);
  }
  disc(surface, origin, 3.5, "line");
  const note = _("arrows are drawn at {scale} × their length", { scale: number(scale) });
  if (scale !== 1) label(surface, [axes.left + axes.width, axes.top], note, "muted", 12);
}

/** @param {Run} run @param {number} step @param {number} vector */
function changeName(run, step, vector) {
  const rate =
    run.recording.formula && run.picked ? "c·" : run.coefficient(step) === 1 ? "" : rewritten("ρ·");
  if (!run.picked) return `${rate}Σ`;
  return run.many ? `${vector === run.gains(step) ? "+" : "−"}${rate}x` : rate + rewritten("y·x");
}

/** 1 if the arrows fit and can be seen; or else a round factor at which they do.
 * @param {Axes} axes @param {XY} origin @param {XY[]} tips */
function fitting({ left, top, width, height }, [x, y], tips) {
  const filled = Math.max(
    ...tips.flatMap(([u, v]) => [
      u > x ? (u - x) / (left + width - x) : (x - u) / (x - left),
      v > y ? (v - y) / (top + height - y) : (y - v) / (y - top),
    ]),
  );
  if (!(filled > 0) || (filled > 0.2 && filled < 0.95)) return 1;
  const power = 10 ** Math.floor(Math.log10(0.9 / filled));
  return Number(
    (power * ([5, 2].find((size) => size * power * filled <= 0.9) ?? 1)).toPrecision(1),
  );
}
