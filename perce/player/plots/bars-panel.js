// The weights as named bars, with a column for each class.

import { number } from "../model/format.js";
import { axisOfBias } from "../model/notation.js";
import { _ } from "../model/text.js";
import { gainsAndLosses } from "./highlights.js";
import { block, stroke, write } from "./marks.js";
import { SketchPanel } from "./sketch-panel.js";
import { colourOf } from "./symbols.js";

const LEAST_ROW = 17;

export class BarsPanel extends SketchPanel {
  /** The features, those with the largest weights at the end of the run first. @type {number[]} */
  #ranked = [];

  /** @param {PanelSpec} spec */
  assign(spec) {
    super.assign(spec);
    const [run] = this.runs;
    const sizes = new Float64Array(run.width);
    for (const [j, w] of run.weights(run.recording.steps).entries()) sizes[j % run.width] += w * w;
    this.#ranked = [...run.points.features.keys()].sort((a, b) => sizes[b] - sizes[a]);
  }

  /** @param {Frame} frame @param {Surface} surface */
  draw(frame, surface) {
    const [[run], { unit, axes }] = [this.runs, surface];
    const { features, classes } = run.points;
    const head = run.many ? 36 * unit : 0;
    const fitting = Math.max(1, Math.floor((axes.height - head) / (LEAST_ROW * unit)) - 1);
    const shown = this.#ranked.slice(0, fitting).sort((a, b) => a - b);
    const counts = { shown: shown.length, all: features.length };
    const title = run.recording.scaling ? _("Weights, standardised") : _("Weights");
    this.retitle(
      shown.length < features.length ? _("{title}: {shown} of {all}", { title, ...counts }) : title,
    );
    if (run.recording.bias) shown.push(features.length);

    const [gliding, exact] = [run.gliding(frame), run.weights(run.stepAt(frame.tick, frame.unit))];
    const height = Math.min((axes.height - head) / shown.length, 56 * unit);
    const names = Math.min(axes.width * (run.many ? 0.3 : 0.36), 150 * unit);
    const [width, size] = [(axes.width - names) / run.vectors, height < 22 * unit ? 12 : 14];
    const largest = Math.max(...gliding.map(Math.abs)) || 1;
    const changes = frame.fast ? [] : gainsAndLosses(run, frame);
    for (const [place, j] of shown.entries()) {
      const at = /** @type {XY} */ ([0, head + (place + 0.5) * height]);
      write(surface, at, features[j] ?? (axisOfBias() === "b" ? _("bias b") : axisOfBias()), {
        size,
        align: "left",
        room: names - 4,
      });
    }
    for (let k = 0; k < run.vectors; k++) {
      const middle = names + (k + 0.5) * width;
      const change = changes.find(({ label }) => label === k);
      const box = { left: middle - width / 2, top: 0, width, height: head + shown.length * height };
      if (change) block(surface, box, "accent", 0.1);
      const style = { colour: colourOf(k), weight: 600, room: width - 2 };
      if (run.many) write(surface, [middle, head / 4], classes[k], style);
      if (change)
        write(surface, [middle, 0.72 * head], change.sign === "+" ? _("gains") : _("loses"), {
          size: 12,
          room: width,
        });
      stroke(
        surface,
        [
          [middle, head],
          [middle, box.height],
        ],
        { colour: "border", width: 1 },
      );
      for (const [place, j] of shown.entries()) {
        const [w, y] = [gliding[k * run.width + j], head + (place + 0.5) * height];
        const [length, text] = [
          (w / largest) * (width / 2 - 2),
          number(exact[k * run.width + j], 3),
        ];
        // In a narrow column the number goes under its bar, and else on the bar's empty side.
        const below = width < 110 * unit && height > 32 * unit;
        const thick = Math.min(height * (below ? 0.35 : 0.6), 20 * unit);
        const bar = {
          left: middle,
          top: y - (below ? thick : thick / 2),
          width: length,
          height: thick,
        };
        block(surface, bar, colourOf(run.many ? k : Number(w > 0)), 0.85);
        if (below) write(surface, [middle, y + 10 * unit], text, { size: 13, room: width });
        else if (width > 50 * unit) {
          const align = w < 0 ? "left" : "right";
          write(surface, [middle + (w < 0 ? 4 : -4), y], text, {
            size,
            align,
            room: width / 2 - 4,
          });
        }
      }
    }
  }
}
