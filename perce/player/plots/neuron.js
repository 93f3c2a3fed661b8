// The neuron: inputs, weights as edges, the sum, the threshold and the output.

import { abridged, number } from "../model/format.js";
import { hasThreshold, labelOf } from "../model/notation.js";
import { _ } from "../model/text.js";
import { between, corners } from "./geometry.js";
import { arrow, block, disc, label, marker, ring, stroke, typeSize, write } from "./marks.js";
import { colourOf } from "./symbols.js";

/** @typedef {import("../model/neuron.js").Pass} Pass */

/** Four digits at most, and a mark where that is not all. @param {number} value */
function brief(value) {
  const rounded = Number(value.toPrecision(4));
  return (number(rounded) === number(value, 7) ? "" : "≈") + number(rounded);
}

/** @param {Surface} surface @param {Pass} pass @param {string[]} classes */
export function drawNeuron(surface, pass, classes) {
  const [{ width, height }, { unit }] = [surface.axes, surface];
  const roomy = width > 300 * unit;
  const size = typeSize(surface, roomy ? 15 : 12.5);
  const [em, many] = [size * unit, pass.sums.length > 1];
  /** @param {number} k @param {number} count */
  const level = (k, count) => (height * (k + 0.5)) / count;
  const inputs = abridged(pass.inputs);
  const shown = abridged([...pass.sums.keys()], Math.floor(height / (1.25 * em)));
  const [left, middle, gate] = (many ? [0.23, 0.45, 0.86] : [0.25, 0.6, 0.84]).map(
    (x) => x * width,
  );
  /** @param {number} place @returns {XY} */
  const cell = (place) => [middle, many ? level(place, shown.length) : 0.42 * height];
  const largest = Math.max(...inputs.flatMap((input) => input?.weights.map(Math.abs) ?? []));

  for (const [j, input] of inputs.entries()) {
    const from = /** @type {XY} */ ([left, level(j, inputs.length)]);
    const text = input ? [input.name, brief(input.value)].filter(Boolean).join(" = ") : "⋮";
    const style = { size, room: left - 0.5 * em, align: /** @type {const} */ ("right") };
    write(surface, [left - 0.45 * em, from[1]], text.replace("= ≈", "≈ "), style);
    if (!input) continue;
    for (const [place, k] of shown.entries()) {
      const w = k === null ? 0 : input.weights[k];
      stroke(surface, [from, cell(place)], {
        colour: w ? `class${Number(w > 0)}` : "border",
        width: 1 + ((many ? 3 : 6) * Math.abs(w)) / (largest || 1),
        alpha: many && k !== pass.output ? 0.3 : 0.85,
        dash: w < 0 ? [4, 9] : [],
      });
    }
    disc(surface, from, 3.5, "text");
  }
  for (const [j, input] of many ? [] : inputs.entries()) {
    if (!input) continue;
    const [x, y] = between([left, level(j, inputs.length)], cell(0), 0.38);
    const named = roomy ? `${input.weightName} = ` : "";
    const text = (named + brief(input.weights[0])).replace("= ≈", "≈ ");
    label(surface, [x + (roomy ? 0.5 * em : 0), y], text, "text", size, true);
  }

  const centre = /** @type {XY} */ ([gate, many ? 0.42 * height : cell(0)[1]]);
  for (const [place, k] of shown.entries()) {
    const at = cell(place);
    if (k === null) write(surface, at, "⋮", { size });
    else if (many) {
      const onward = /** @type {XY} */ ([middle + 0.24 * width, at[1]]);
      stroke(surface, [onward, centre], {
        colour: k === pass.output ? "text" : "border",
        width: 1.5,
      });
      marker(surface, at, k, 6);
      const look = { size, weight: k === pass.output ? 600 : 400, room: 0.19 * width };
      write(surface, [middle + 0.7 * em, at[1]], brief(pass.sums[k]), { ...look, align: "left" });
    } else {
      stroke(surface, [at, centre], { colour: "muted", width: 1.5 });
      disc(surface, at, 1.1 * size, "background");
      ring(surface, at, 1.1 * size, { colour: "text", width: 1.5 });
      write(surface, at, "Σ", { size: 1.2 * size, weight: 600 });
      write(surface, [middle, at[1] - 1.8 * em], _("sum"), { size, colour: "muted" });
      label(surface, [middle, at[1] + 1.8 * em], brief(pass.sums[0]), "text", size);
    }
  }
  drawDecision(surface, pass, classes, centre, size);
}

/** @param {Surface} surface @param {Pass} pass @param {string[]} classes @param {XY} centre @param {number} size */
function drawDecision(surface, { sums, thresholds, output }, classes, [x, y], size) {
  const [em, { width, height }] = [size * surface.unit, surface.axes];
  const [room, many] = [2 * (width - x) - 2, sums.length > 1];
  const box = { left: x - 1.2 * em, top: y - em, width: 2.4 * em, height: 2 * em };
  block(surface, box, "background", 1);
  stroke(surface, [...corners(box), corners(box)[0]], { colour: "text", width: 1.5 });
  const edge = [-0.8, 0.5, 0, 0.5, 0, -0.5, 0.8, -0.5];
  const jump = [0, 2, 4, 6].map(
    (k) => /** @type {XY} */ ([x + edge[k] * em, y + edge[k + 1] * em]),
  );
  if (many) write(surface, [x, y], "max", { size, room: 2.3 * em });
  else stroke(surface, jump, { colour: "text", width: 2 });
  const limit = hasThreshold() ? `θ = ${brief(thresholds[0])}`.replace("= ≈", "≈ ") : "> 0 ?";
  if (!many) label(surface, [x, y - 1.8 * em], limit, "muted", size);
  const foot = Math.min(y + 4.6 * em, height - 1.9 * em);
  arrow(surface, [x, y + em], [x, foot - 0.7 * em], "muted");
  const [colour, name] = output < 0 ? ["muted", _("a tie")] : [colourOf(output), classes[output]];
  if (output >= 0) marker(surface, [x - (many ? 0 : 0.7 * em), foot], output, 6);
  if (output >= 0 && !many) write(surface, [x + 0.6 * em, foot], labelOf(output), { size });
  write(surface, [x, foot + 1.15 * em], name, { size, room, weight: 600, colour });
}
