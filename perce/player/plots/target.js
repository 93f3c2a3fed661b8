// The line that gave the labels, and the part of its square where the answer disagrees with it.

import { _ } from "../model/text.js";
import { pixelLine } from "./boundary.js";
import { between, cut, flipped, lineOf } from "./geometry.js";
import { label, shade, stroke } from "./marks.js";

/** @param {XY[]} polygon */
const area = (polygon) =>
  Math.abs(
    polygon.reduce((sum, [x, y], k) => {
      const [u, v] = polygon[(k + 1) % polygon.length];
      return sum + x * v - u * y;
    }, 0),
  ) / 2;

/** @param {Surface} surface @param {Numbers} target @param {Frame} frame
 * @param {import("../model/run.js").Run} [run] @param {import("./regions.js").Regions} [regions] For a run whose answer is no line. */
export function drawTarget(surface, target, frame, run, regions) {
  const { px, py, left, top, width } = surface.axes;
  /** @type {XY[]} */
  const square = [0, 1, 2, 3].map((k) => [px(k % 3 ? 1 : -1), py(k < 2 ? 1 : -1)]);
  const line = lineOf(surface.axes, target);
  let text = "";
  if (regions) {
    const share = regions.shadeDisagreement(surface, frame, line, square);
    if (share !== undefined)
      text = _("disagreement ≈ {share}%", { share: (100 * share).toFixed(1) });
  } else if (run) {
    const ours = pixelLine(surface, run, run.gliding(frame, true));
    const [positive, negative] = [line, flipped(line)].map((side) => cut(square, side).kept);
    const parts = [
      ours.some(Boolean) ? cut(positive, flipped(ours)).kept : positive,
      cut(negative, ours).kept,
    ];
    for (const part of parts) shade(surface, part, "error", 0.25);
    const share = (area(parts[0]) + area(parts[1])) / area(square);
    text = _("disagreement {share}%", { share: (100 * share).toFixed(1) });
  }
  stroke(surface, [...square, square[0]], { colour: "muted", width: 1 });
  const { ends } = cut(square, line);
  stroke(surface, ends, { colour: "error", width: 2.5, dash: [8, 6] });
  if (ends.length === 2) label(surface, between(ends[0], ends[1], 0.9), _("target"), "error");
  if (text) label(surface, [left + width, top], text, "error", 15, true);
}
