// Regions that no straight line can give (a kernel, lifted features, a vote, probabilities), from
// scores on a grid that is sized in pixels.

import { KernelSum } from "../model/kernel.js";
import { rowFor } from "../model/points.js";
import { Votes } from "../model/votes.js";
import { claimsKey, hatching } from "./class-regions.js";
import { ink, paint, rgbOf, SHADE } from "./marks.js";
import { colourOf } from "./symbols.js";

/** @typedef {import("../model/run.js").Run} Run */
/** @typedef {import("./marks.js").Style} Style */
/** For each class, its score at every place. Of two classes, the first scores 0.
 * @typedef {Float64Array[]} Field */

/** About this many cells, whatever the plot's size or the data's range. */
const CELLS = 9000;
const USUAL_CELL = 5;
/** Narrow bumps of an RBF kernel get smaller cells, up to this many. */
const MOST_CELLS = 30000;
const SUREST = 0.32;
const TIE = 255;
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
  [0, 0],
];

export class Regions {
  #sum;
  /** With lifted features, each one's value at every place. @type {Float64Array[]} */
  #features = [];
  #zeros;
  /** @type {Votes | undefined} */
  #votes;
  #image;
  #layer = document.createElement("canvas");
  /** A kernel's scores at the last two steps asked for, to glide between. @type {Map<number, Field>} */
  #recent = new Map();

  /** @param {Run} run @param {Axes} axes */
  constructor(run, axes) {
    this.run = run;
    this.axes = axes;
    this.cell = cellSize(run, axes);
    const [across, up] = this.cell;
    this.columns = this.#layer.width = Math.ceil(axes.width / across) + 1;
    this.lines = this.#layer.height = Math.ceil(axes.height / up) + 1;
    this.#image = new ImageData(this.columns, this.lines);
    this.#zeros = new Float64Array(this.columns * this.lines);
    const xs = Float64Array.from({ length: this.columns }, (_, k) =>
      axes.x(axes.left + k * across),
    );
    const ys = Float64Array.from({ length: this.lines }, (_, k) => axes.y(axes.top + k * up));
    if (run.kernel) {
      const [us, vs] = [xs.map((x) => run.toUnits(x, 0)[0]), ys.map((y) => run.toUnits(0, y)[1])];
      this.#sum = KernelSum.overGrid(run, run.kernel, us, vs);
      return;
    }
    this.#features = Array.from({ length: run.width }, () => this.#zeros.slice());
    for (let k = 0; k < this.#zeros.length; k++) {
      const place = [xs[k % xs.length], ys[Math.floor(k / xs.length)]];
      const row = rowFor(run.recording, place.slice(0, run.points.features.length));
      for (let j = 0; j < row.length; j++) this.#features[j][k] = row[j];
    }
  }

  /** The step's regions, and their edges. @param {Surface} surface @param {Frame} frame */
  draw(surface, frame, named = false) {
    const [field, { run }] = [this.#field(frame, false), this];
    const winners = this.#winners(field);
    this.#shade(surface, field, winners);
    this.#outline(surface, field, winners, { colour: "line", width: run.ovr ? 1 : 3 });
    if (!run.ovr) return;
    this.#hatch(surface, field);
    for (const [k, scores] of field.entries()) {
      const own = [this.#zeros, scores];
      this.#outline(surface, own, this.#winners(own), { colour: colourOf(k), width: 3 });
    }
    if (named) claimsKey(surface);
  }

  /** The regions without their edges. @param {Surface} surface @param {Frame} frame */
  drawShading(surface, frame) {
    const field = this.#field(frame, false);
    this.#shade(surface, field, this.#winners(field));
  }

  /** Mark the cells of a square where the answer's side is not the line's, and return their share;
   * nothing if some of the square is out of view.
   * @param {Surface} surface @param {Frame} frame @param {number[]} line @param {XY[]} square */
  shadeDisagreement(surface, frame, [a, b, c], [[left, top], , [right, bottom]]) {
    const [[, scores], { columns, cell, axes }, { pen }] = [
      this.#field(frame, true),
      this,
      surface,
    ];
    let [inside, differing] = [0, 0];
    pen.beginPath();
    for (const [k, score] of scores.entries()) {
      const [x, y] = [
        axes.left + cell[0] * (k % columns),
        axes.top + cell[1] * Math.floor(k / columns),
      ];
      if (x < left || x > right || y < top || y > bottom) continue;
      inside++;
      if (score > 0 === a * x + b * y + c > 0) continue;
      differing++;
      for (const [n, [u, v]] of CORNERS.entries())
        pen[n ? "lineTo" : "moveTo"](x + (u - 0.5) * cell[0], y + (v - 0.5) * cell[1]);
    }
    paint(surface, "error", 0.25);
    const inView =
      left >= axes.left &&
      top >= axes.top &&
      right <= axes.left + axes.width &&
      bottom <= axes.top + axes.height;
    return inView ? differing / inside : undefined;
  }

  /** The answer's edges alone. @param {Surface} surface @param {Frame} frame @param {Style} style */
  drawAnswer(surface, frame, style) {
    const field = this.#field(frame, true);
    this.#outline(surface, field, this.#winners(field), style);
  }

  /** @param {Frame} frame @param {boolean} ofAnswer @returns {Field} */
  #field(frame, ofAnswer) {
    const { run } = this;
    const voting = ofAnswer && run.recording.answer === "vote";
    if (voting) this.#votes ??= new Votes(run, this.#zeros.length, (w) => this.#lifted(w));
    const field =
      (voting && this.#votes?.at(run.stepAt(frame.tick, frame.unit))) ||
      (run.kernel ? this.#glidingSums(frame) : this.#lifted(run.gliding(frame, ofAnswer)));
    return run.many ? field : [this.#zeros, ...field];
  }

  /** @param {ArrayLike<number>} w */
  #lifted(w) {
    return Array.from({ length: this.run.vectors }, (_, v) => {
      const scores = this.#zeros.slice();
      for (const [j, values] of this.#features.entries()) {
        const weight = w[v * this.run.width + j];
        for (let k = 0; k < scores.length; k++) scores[k] += weight * values[k];
      }
      return scores;
    });
  }

  /** @param {Frame} frame */
  #glidingSums({ tick, from, mix, unit }) {
    const [before, after] = [from, tick].map((at) => this.#sums(this.run.stepAt(at, unit)));
    if (before === after || mix === 1) return after;
    return after.map((scores, v) => scores.map((s, k) => before[v][k] + (s - before[v][k]) * mix));
  }

  /** @param {number} step */
  #sums(step) {
    const field =
      this.#recent.get(step) ??
      (this.#sum?.at(step) ?? []).map((sums, v) => {
        const constantTerm = this.run.scorer.at(step).total[v];
        return sums.map((sum) => sum + constantTerm);
      });
    this.#recent.delete(step);
    this.#recent.set(step, field);
    if (this.#recent.size > 2) this.#recent.delete([...this.#recent.keys()][0]);
    return field;
  }

  /** @param {Field} field */
  #winners(field) {
    const [winners, top] = [new Uint8Array(field[0].length), field[0].slice()];
    for (let c = 1; c < field.length; c++) {
      for (let k = 0, scores = field[c]; k < top.length; k++) {
        if (scores[k] < top[k]) continue;
        winners[k] = scores[k] === top[k] ? TIE : c;
        top[k] = scores[k];
      }
    }
    return winners;
  }

  /** @param {Surface} surface @param {Field} field @param {Uint8Array} winners */
  #shade({ pen, colours }, field, winners) {
    const pixels = new Uint32Array(this.#image.data.buffer);
    const tints = new Uint8ClampedArray(4 * (TIE + 1));
    for (const k of this.run.points.classes.keys())
      tints.set([...rgbOf(colours[colourOf(k)]), 255 * SHADE], 4 * k);
    const packed = new Uint32Array(tints.buffer);
    for (let k = 0; k < winners.length; k++) pixels[k] = packed[winners[k]];
    // The surer logistic regression is, the stronger the colour.
    for (let k = 0; this.run.recording.loss === "log" && k < winners.length; k++) {
      const score = this.run.many ? (field[winners[k]]?.[k] ?? -Infinity) : Math.abs(field[1][k]);
      const probability = 1 / (1 + Math.exp(-score));
      this.#image.data[4 * k + 3] =
        255 * SUREST * (this.run.many ? probability : 2 * probability - 1);
    }
    this.#layer.getContext("2d")?.putImageData(this.#image, 0, 0);
    const [[across, up], { left, top }] = [this.cell, this.axes];
    pen.drawImage(
      this.#layer,
      left - across / 2,
      top - up / 2,
      this.columns * across,
      this.lines * up,
    );
  }

  /** Where no class claims a place, and where several do. @param {Surface} surface @param {Field} field */
  #hatch(surface, field) {
    const [{ columns, lines, cell, axes }, { pen }] = [this, surface];
    for (const slope of [1, -1]) {
      pen.beginPath();
      for (let line = 0; line < lines; line++) {
        for (let column = (slope > 0 ? 2 * line : line) % 3; column < columns; column += 3) {
          let claims = 0;
          for (const scores of field) claims += Number(scores[line * columns + column] > 0);
          if (slope > 0 ? claims > 0 : claims < 2) continue;
          pen.moveTo(axes.left + cell[0] * (column - 0.5), axes.top + cell[1] * (line + slope / 2));
          pen.lineTo(axes.left + cell[0] * (column + 0.5), axes.top + cell[1] * (line - slope / 2));
        }
      }
      ink(surface, hatching(slope > 0 ? "muted" : "error"));
    }
  }

  /** Marching squares. @param {Surface} surface @param {Field} field @param {Uint8Array} winners @param {Style} style */
  #outline(surface, field, winners, style) {
    const [{ columns, lines, cell, axes }, { pen }] = [this, surface];
    pen.beginPath();
    for (let line = 0; line < lines - 1; line++) {
      for (let column = 0; column < columns - 1; column++) {
        const k = line * columns + column;
        const first = winners[k];
        const same = winners[k + 1] === first && winners[k + columns] === first;
        if (same && winners[k + columns + 1] === first) continue;
        const around = CORNERS.map(([x, y]) => k + y * columns + x);
        const present = [...new Set(around.map((at) => winners[at]))].filter((c) => c !== TIE);
        // Far from every point a kernel's terms vanish, and the edge of that region is no boundary.
        if (present.length < 2) continue;
        /** @type {XY[]} */
        const crossings = [];
        for (let edge = 0; edge < 4; edge++) {
          const ends = around.slice(edge, edge + 2);
          const [a, b] = ends.map((at) => (winners[at] === TIE ? present[0] : winners[at]));
          if (a === b) continue;
          const [p, q] = ends.map((at) => field[a][at] - field[b][at]);
          const [[x0, y0], [x1, y1], share] = [CORNERS[edge], CORNERS[edge + 1], p / (p - q) || 0];
          crossings.push([
            axes.left + cell[0] * (column + x0 + (x1 - x0) * share),
            axes.top + cell[1] * (line + y0 + (y1 - y0) * share),
          ]);
        }
        // Where three regions meet, their edges join.
        if (crossings.length === 3) crossings.push(crossings[0]);
        // Dashes start again with each piece, so a dashed edge leaves out some of the pieces.
        if (style.dash?.length && (column + line) % 4 > 1) continue;
        for (const [n, [x, y]] of crossings.entries()) n % 2 ? pen.lineTo(x, y) : pen.moveTo(x, y);
      }
    }
    ink(surface, { ...style, dash: [] });
  }
}

/** A cell's width and height in pixels. @param {Run} run @param {Axes} axes */
function cellSize(run, axes) {
  const usual = Math.max(USUAL_CELL, Math.sqrt((axes.width * axes.height) / CELLS));
  if (run.points.features.length === 1) return [1, axes.height];
  const { degree = 1, gamma = 1 } = run.recording.kernel ?? {};
  const [a, b] = [0, 1].map((pixel) => run.toUnits(axes.x(pixel), axes.y(pixel)));
  const bumps = a.map((value, j) => 1 / Math.sqrt(gamma) / Math.abs(b[j] - value));
  if (degree || Math.min(...bumps) > 2 * usual) return [usual, usual];
  const cell = bumps.map((bump) => Math.max(1, Math.min(2 * usual, bump / 2)));
  const excess = Math.sqrt(
    Math.max(1, (axes.width * axes.height) / cell[0] / cell[1] / MOST_CELLS),
  );
  return cell.map((size) => size * excess);
}
