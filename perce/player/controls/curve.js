// The curves, and the choice among them. Clicking or dragging on them moves the playhead.

import { number } from "../model/format.js";
import { countBelow } from "../model/run.js";
import { bands, seriesOf, updateSeries } from "../model/series.js";
import { _, whole } from "../model/text.js";
import { bead, DASHES, disc, label, shade, stroke, typeSize, write } from "../plots/marks.js";
import { prepare } from "../plots/plot.js";
import { axesIn, ticks } from "../plots/sketch.js";
import { CurveChoice } from "./curve-choice.js";
import { scaleFor } from "./curve-scale.js";
import { el, setText } from "./dom.js";

/** @typedef {import("../model/run.js").Run} Run */
/** @typedef {import("../model/series.js").Series & {run: Run, style: number, name?: string}} Line */

const MOST_LABELS = 12;
const BAND_PIXELS = 4;

export class Curve {
  #still = el("canvas");
  #head = el("canvas");
  #scale = el("span", { class: "scale" });
  #area = el(
    "div",
    { class: "area", "data-testid": "curve", role: "img" },
    this.#still,
    this.#head,
  );
  /** @type {Axes | null} */
  #axes = null;
  /** @type {Line[]} */
  #lines = [];
  #previewed = -1;
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    this.choice = new CurveChoice(player, () => {
      this.plot();
      player.clock.redraw();
    });
    this.element = el("div", { class: "curve" }, this.choice.element, this.#area, this.#scale);
    this.#area.addEventListener("pointerdown", (event) => {
      this.#area.setPointerCapture(event.pointerId);
      this.#seek(event);
    });
    this.#area.addEventListener("pointermove", (event) => event.buttons && this.#seek(event));
  }

  /** The element whose size decides the drawing's. */
  get area() {
    return this.#area;
  }

  /** @param {PointerEvent} event */
  #seek(event) {
    if (!this.#axes) return;
    const [{ clock, runs }, { byEpoch }] = [this.#player, this.choice];
    const pixel = event.clientX - this.#area.getBoundingClientRect().left;
    const x = Math.max(0, Math.round(this.#axes.x(pixel)));
    /** @param {Run} run */
    const tickIn = (run) => {
      const { steps, visitsPerEpoch } = run.recording;
      if (clock.unit === "step") return byEpoch ? run.stepAt(x, "epoch") : x;
      const epochs = byEpoch ? x : run.timeOf(Math.min(x, steps));
      return clock.unit === "epoch" ? Math.ceil(epochs) : epochs * visitsPerEpoch;
    };
    clock.seek(Math.max(...runs.map(tickIn)));
  }

  /** @returns {Line[]} */
  #chosenLines() {
    const [{ runs, clock, beats }, { kind, byEpoch }] = [this.#player, this.choice];
    const { preview } = this.#player.live;
    if (preview) {
      const [run] = runs;
      const totals = kind === "both" ? [run.count, run.labels.length - run.count] : [];
      return preview.lines.map(({ x, y }, style) => ({
        ...{
          x: Array.from(x),
          y: Array.from(y, (value) => (totals.length ? (100 * value) / totals[style] : value)),
        },
        ...{ run, style },
      }));
    }
    return runs.flatMap((run, style) => {
      // While the class picks the steps, the clock ends before the run does.
      const last = run.stepAt(beats.suspense ? clock.tick : clock.length, clock.unit);
      if (kind === "updates") return [{ ...updateSeries(run, last), run, style }];
      if (kind !== "both") {
        const counted = kind === "held_out" ? "held" : kind;
        return [{ ...seriesOf(run, counted, byEpoch, last), run, style }];
      }
      return [run.count, run.labels.length - run.count].map((count, k) => {
        const { x, y } = seriesOf(run, k ? "held" : "answer", byEpoch, last);
        const name = k ? _("held out") : _("training");
        return { x, y: y.map((errors) => (100 * errors) / count), run, style: k, name };
      });
    });
  }

  plot() {
    this.choice.update();
    this.#previewed = this.#player.clock.tick;
    const [{ look }, { kind, title }] = [this.#player, this.choice];
    const lines = this.#chosenLines();
    const scale = scaleFor(lines, kind === "loss");
    const length = Math.max(0, ...lines.map(({ x }) => x.at(-1) ?? 0));
    const few = lines.length === 1 && lines[0].x.length <= MOST_LABELS;
    // The note takes its room from the area, so it comes before that is measured.
    const notes = [scale.logarithmic && _("log scale"), scale.cut && _("some values lie higher")];
    setText(
      this.#scale,
      this.#player.beats.suspense && !scale.logarithmic ? "" : notes.filter(Boolean).join(", "),
    );
    this.#area.ariaLabel = few
      ? `${title}: ${lines[0].y.map((value) => number(value, 3)).join(", ")}`
      : title;
    const { clientWidth: width, clientHeight: height } = this.#area;
    this.#axes = null;
    this.#lines = lines;
    if (!width || !lines.length) return;
    const em = typeSize(look, 12) * look.unit;
    const counts = kind !== "loss" || scale.logarithmic;
    const spread = scale.range[1] - scale.range[0];
    const levels = ticks(scale.range, Math.min(height / (2.6 * em), counts ? spread : Infinity));
    const names = levels.map((level) => scale.name(level) + (kind === "both" ? "%" : ""));
    const left = (0.55 * Math.max(...names.map((name) => name.length)) + 1.2) * em;
    const top = (few && kind !== "loss" ? 1.8 : 0.7) * em;
    const box = { left, top, width: width - left - 0.8 * em, height: height - top - 1.7 * em };
    /** @type {XY} */
    const across = [kind === "updates" && length > 1 ? 1 : 0, Math.max(length, 1)];
    const inner = axesIn(box, across, scale.range);
    this.#axes = { ...inner, py: (y) => inner.py(scale.place(y)), left: 0, top: 0, width, height };
    const surface = prepare(this.#still, this.#axes, look);
    const style = { size: 12, colour: "muted" };
    for (const [k, y] of levels.map(inner.py).entries()) {
      stroke(
        surface,
        [
          [left, y],
          [width, y],
        ],
        { colour: "border", width: 0.5 },
      );
      write(surface, [left - 0.7 * em, y], names[k], { ...style, align: "right" });
    }
    const room = (0.55 * whole(length).length + 1.5) * em;
    for (const x of ticks(across, Math.min(box.width / room, across[1] - across[0])))
      write(
        surface,
        [Math.min(inner.px(x), width - room / 2 + 0.6 * em), height - 0.7 * em],
        whole(x),
        style,
      );
    for (const line of lines) drawLine(surface, line, few && kind !== "loss", lines.length);
    for (const { name, style } of lines)
      if (name) label(surface, [width, (12 + 16 * style) * look.unit], name, `run${style}`, 12);
  }

  /** @param {Frame} frame */
  draw({ tick, unit }) {
    const { live, beats } = this.#player;
    if ((live.preview || beats.suspense) && tick !== this.#previewed) this.plot();
    if (!this.#axes) return;
    const surface = prepare(this.#head, this.#axes, this.#player.look);
    if (unit === "run") return;
    const { px, py } = this.#axes;
    const places = this.#lines.map(({ run }) => {
      const step = run.stepAt(tick, unit);
      if (!this.choice.byEpoch) return step;
      if (unit === "visit") return tick / run.recording.visitsPerEpoch;
      if (unit === "epoch") return Math.min(tick, run.recording.epochs);
      return step === run.recording.steps ? run.recording.epochs : run.timeOf(step);
    });
    const x = px(Math.max(...places));
    stroke(
      surface,
      [
        [x, 0],
        [x, this.#axes.height - 1.5 * typeSize(surface, 12) * surface.unit],
      ],
      { colour: "muted", width: 1 },
    );
    for (const [k, line] of this.#lines.entries()) {
      const known = countBelow(line.x, places[k] + 1e-9) - 1;
      if (known >= 0)
        bead(surface, [px(line.x[known]), Math.max(0, py(line.y[known]))], `run${line.style}`);
    }
  }
}

/** A long run is a band from its lowest to its highest values, with a line through their mean.
 * @param {Surface} surface @param {Line} line @param {boolean} labelled @param {number} company */
function drawLine(surface, line, labelled, company) {
  const [{ px, py, width }, colour] = [surface.axes, `run${line.style}`];
  const dense = line.x.length > width / 2;
  const found = bands(line, dense ? (x) => Math.floor(px(x) / BAND_PIXELS) : (x) => x);
  /** @param {"low" | "mean" | "high"} level @returns {XY[]} */
  const through = (level) => found.map((band) => [px(band.x), py(band[level])]);
  if (dense)
    shade(surface, [...through("high"), ...through("low").reverse()], colour, 0.4 / (company + 1));
  stroke(surface, through("mean"), { colour, dash: dense ? [] : DASHES[line.style] });
  for (const [k, [x, y]] of labelled ? through("mean").entries() : []) {
    disc(surface, [x, y], 3, colour);
    label(surface, [x, y - 14 * surface.unit], whole(line.y[k]), "text", 12);
  }
}
