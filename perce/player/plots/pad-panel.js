// Draw a digit, and see its scores under the weights at the playhead.

import { button } from "../controls/dom.js";
import { clean, number } from "../model/format.js";
import { extent, rowFor } from "../model/points.js";
import { _, whole } from "../model/text.js";
import { habitsOf, pixelsOf } from "./handwriting.js";
import { block, stroke, write } from "./marks.js";
import { frameSquare, Pixels } from "./pixels.js";
import { SketchPanel } from "./sketch-panel.js";

const MOST_BARS = 10;

export class PadPanel extends SketchPanel {
  /** @type {XY[][]} */
  #strokes = [];
  /** The drawing as the weights get it. @type {number[] | undefined} */
  #values;
  /** @type {ReturnType<typeof habitsOf> | undefined} */
  #habits;
  #pixels = new Pixels();
  #clear = button(_("Clear"), () => {
    this.#strokes = [];
    this.#changed();
  });

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    super(player);
    const { element } = this.plot;
    element.dataset.testid = "pad";
    this.caption.append(this.#clear);
    /** @param {PointerEvent} event @returns {XY} */
    const place = (event) => {
      const [x, y] = this.plot.locate(event);
      return [x / this.#size, y / this.#size];
    };
    element.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary || event.button || Math.max(...place(event)) > 1) return;
      element.setPointerCapture(event.pointerId);
      this.#strokes.push([place(event)]);
      this.#changed();
    });
    element.addEventListener("pointermove", (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      const [x, y] = place(event).map((value) => Math.max(0, Math.min(1, value)));
      this.#strokes.at(-1)?.push([x, y]);
      this.#changed();
    });
  }

  get #size() {
    const { width = 0, height = 0 } = this.plot.axes ?? {};
    return Math.min(width * 0.55, height - 2);
  }

  /** @param {PanelSpec} spec */
  assign(spec) {
    super.assign(spec);
    this.#habits = undefined;
    this.#changed();
  }

  #changed() {
    this.#clear.hidden = !this.#strokes.length;
    this.#values = undefined;
    this.player.clock.redraw();
  }

  /** @param {Frame} frame @param {Surface} surface */
  draw(frame, surface) {
    const [[run], size] = [this.runs, this.#size];
    if (!this.#strokes.length && surface.exported) return this.retitle("");
    if (!this.#strokes.length) {
      this.retitle(_("Draw a digit"));
      frameSquare(surface, [1, 1], size, { colour: "accent", width: 1.5, dash: [5, 5] });
      write(surface, [size / 2, size / 2], _("Draw here"), {
        colour: "muted",
        size: 16,
        room: size,
      });
      return;
    }
    this.#habits ??= habitsOf(run.points);
    this.#values ??= pixelsOf(this.#strokes, this.#habits);
    const { paper, ink } = this.#habits;
    const shares = this.#values.map((value) => (value - paper) / (ink - paper));
    frameSquare(surface, [1, 1], size, { colour: "accent", width: 1.5 });
    for (const line of this.#strokes)
      stroke(
        surface,
        [line[0], ...line].map(([x, y]) => [x * size, y * size]),
        { colour: "accent", width: 7 },
      );
    // What the weights get, after sizing and centring.
    const inset = { left: size * 0.72, top: size * 0.72, width: size * 0.28, height: size * 0.28 };
    block(surface, inset, "background", 1);
    this.#pixels.draw(surface, [inset.left, inset.top], inset.width, shares, 1, ["text", "text"]);

    const [state, row] = [
      run.scorer.at(run.stepAt(frame.tick, frame.unit)),
      rowFor(run.recording, this.#values),
    ];
    const scores = Array.from({ length: run.vectors }, (_score, k) =>
      clean(run.scorer.scoreOf(state, k, row), 1e-3),
    );
    const [all, { classes }] = [run.many ? scores : [0, ...scores], run.points];
    const best = Math.max(...all);
    const tied = all.indexOf(best) !== all.lastIndexOf(best);
    const name = classes[all.indexOf(best)];
    this.retitle(tied ? _("Your digit: a tie") : _("Your digit is read as “{name}”", { name }));
    const bars = scores.map((score, k) => ({ score, name: run.many ? classes[k] : _("score") }));
    const least = [...scores].sort((a, b) => b - a)[MOST_BARS - 1] ?? -Infinity;
    drawScores(
      surface,
      size + 10 * surface.unit,
      bars.filter(({ score }) => score >= least).slice(0, MOST_BARS),
    );
  }
}

/** @param {Surface} surface @param {number} left @param {{name: string, score: number}[]} bars */
function drawScores(surface, left, bars) {
  const { axes, unit } = surface;
  const [low, high] = extent([0, ...bars.map(({ score }) => score)]);
  const [height, best] = [
    Math.min(axes.height / bars.length, 30 * unit),
    extent(bars.map(({ score }) => score))[1],
  ];
  const names = Math.min(8 * Math.max(...bars.map(({ name }) => name.length)) + 5, 45) * unit;
  const [first, room] = [left + names, axes.width - left - names - 62 * unit];
  const x = (/** @type {number} */ score) => first + ((score - low) / (high - low || 1)) * room;
  for (const [k, { name, score }] of bars.entries()) {
    const [y, top] = [(k + 0.5) * height, score === best];
    const style = { size: Math.min(13, height / unit), weight: top ? 600 : 400 };
    write(surface, [left, y], name, { ...style, align: "left", room: names - 2 });
    const bar = { left: x(0), top: y - 0.3 * height, width: x(score) - x(0), height: 0.6 * height };
    block(surface, bar, top ? "accent" : "muted", top ? 1 : 0.5);
    write(
      surface,
      [axes.width, y],
      Math.max(-low, high) > 1000 ? whole(Math.round(score)).replace("-", "−") : number(score, 4),
      {
        ...style,
        align: "right",
        room: 60 * unit,
      },
    );
  }
}
