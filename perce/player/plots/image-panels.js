// Rows that are pictures: the weights as pictures too, and the one that caused the step.

import { extent } from "../model/points.js";
import { _ } from "../model/text.js";
import { currentRow, gainsAndLosses } from "./highlights.js";
import { write } from "./marks.js";
import { frameSquare, Pixels } from "./pixels.js";
import { SketchPanel } from "./sketch-panel.js";

export class PicturesPanel extends SketchPanel {
  /** @type {Pixels[]} */
  #tiles = [];

  /** @param {PanelSpec} spec */
  assign(spec) {
    super.assign(spec);
    this.plot.element.dataset.testid = "plot";
    const [{ many, points }] = this.runs;
    const [neg, pos] = points.classes;
    if (spec.title) return;
    this.retitle(
      many
        ? _("Weights: orange for, blue against")
        : _("Weights: orange for “{pos}”, blue for “{neg}”", { neg, pos }),
    );
  }

  /** @param {Frame} frame @param {Surface} surface */
  draw(frame, surface) {
    const [[run], { axes, unit }] = [this.runs, surface];
    const [w, head, gap] = [
      run.gliding(frame),
      run.many ? 19 * unit : 0,
      (this.company > 1 ? 3 : 8) * unit,
    ];
    const tiles = Array.from({ length: run.vectors }, (_tile, k) =>
      w.subarray(k * run.width, (k + 1) * run.width - 1),
    );
    const largest = Math.max(...tiles.flatMap(extent).map(Math.abs));
    /** @param {number} columns */
    const sizeIn = (columns) =>
      Math.min(
        axes.width / columns - gap,
        axes.height / Math.ceil(tiles.length / columns) - head - 3,
      );
    const columns = tiles
      .map((_tile, k) => k + 1)
      .reduce((a, b) => (sizeIn(b) > sizeIn(a) ? b : a));
    const [size, changes] = [sizeIn(columns), frame.fast ? [] : gainsAndLosses(run, frame)];
    for (const [k, tile] of tiles.entries()) {
      const x = ((k % columns) + 0.5) * (axes.width / columns) - size / 2;
      const y = Math.floor(k / columns) * (size + head + 3) + head;
      this.#tiles[k] ??= new Pixels();
      this.#tiles[k].draw(surface, [x, y], size, tile, largest, ["class0", "class1"]);
      const [sign, name] = [changes.find(({ label }) => label === k)?.sign, run.points.classes[k]];
      const colour = sign ? (sign === "+" ? "answer" : "error") : "text";
      const text =
        sign === "+" ? _("“{name}” gains", { name }) : sign ? _("“{name}” loses", { name }) : name;
      if (sign) frameSquare(surface, [x, y], size, { colour, width: 3 });
      if (run.many)
        write(surface, [x + size / 2, y - head / 2], text, { colour, weight: 600, room: size });
    }
  }
}

export class DigitPanel extends SketchPanel {
  #pixels = new Pixels();

  /** @param {Frame} frame @param {Surface} surface */
  draw(frame, surface) {
    const [[run], { axes, unit }] = [this.runs, surface];
    const [row, { X, features, classes }] = [currentRow(run, frame), run.points];
    const size = Math.min(axes.width - 4, axes.height - 46 * unit);
    const [middle, style] = [axes.width / 2, { room: axes.width }];
    this.retitle(row === undefined ? _("This step") : _("Point {n}", { n: row + 1 }));
    if (row === undefined) {
      frameSquare(surface, [middle - size / 2, 2], size, { colour: "border", width: 1 });
      const why = run.picked || !frame.tick ? _("no step yet") : _("all the mistakes");
      write(surface, [middle, size / 2], why, { ...style, colour: "muted" });
      return;
    }
    const values = X.subarray(row * features.length, (row + 1) * features.length);
    const largest = Math.max(...extent(values).map(Math.abs));
    this.#pixels.draw(surface, [middle - size / 2, 2], size, values, largest, ["class0", "text"]);
    const name = classes[run.labels[row]];
    write(surface, [middle, size + 15 * unit], _("It is “{name}”", { name }), {
      ...style,
      weight: 600,
    });
    const rivals = gainsAndLosses(run, frame).filter(({ sign }) => sign === "−");
    const names = rivals.map(({ label }) => classes[label]).join(", ");
    if (names)
      write(surface, [middle, size + 34 * unit], _("Rival: “{names}”", { names }), {
        ...style,
        colour: "error",
      });
  }
}
