// Three features, or two and a lifted one: the points and the moving plane, in a view that turns.

import { button } from "../controls/dom.js";
import { column, extent, sample } from "../model/points.js";
import { Tallies } from "../model/tally.js";
import { _ } from "../model/text.js";
import { drawBox, slice } from "./box.js";
import { dot, eased } from "./camera.js";
import { markerRadius, noteSample, pointStamp } from "./crowd.js";
import { ringErrors, spotlight } from "./highlights.js";
import { ink, shade, stroke } from "./marks.js";
import { SketchPanel } from "./sketch-panel.js";
import { colourOf } from "./symbols.js";

/** @typedef {import("../model/run.js").Run} Run */
/** @typedef {import("./box.js").Plane} Plane */

const MOST_POINTS = 1500;
const MOST_STEMS = 200;
const RISE_MS = 1400;
export const KEY_TURN = 0.15;
/** @type {Record<string, XY>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class SpacePanel extends SketchPanel {
  #edge = button(_("Look along the edge"), () => {
    this.player.camera.toggleEdge();
    this.player.clock.redraw();
  });
  /** @type {Float64Array[]} */
  #columns = [];
  /** @type {XY[]} */
  #ranges = [];
  /** @type {Int32Array} */
  #points = new Int32Array();
  /** @type {Tallies | undefined} */
  #tallies;
  #lifted = "";
  #roseAt = -Infinity;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    super(player);
    const { element } = this.plot;
    this.#edge.className = "edge";
    this.element.append(this.#edge);
    Object.assign(element, { tabIndex: 0, title: _("Drag to turn, or press W, A, S and D") });
    Object.assign(element.dataset, { testid: "plot", turns: "" });
    /** @type {XY | undefined} */
    let last;
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      last = this.plot.locate(event);
    });
    element.addEventListener("pointermove", (event) => {
      if (!last || !event.isPrimary || !element.hasPointerCapture(event.pointerId)) return;
      const at = this.plot.locate(event);
      player.turn((at[0] - last[0]) / 120, (last[1] - at[1]) / 120);
      last = at;
    });
    element.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key] || event.defaultPrevented) return;
      event.preventDefault();
      player.turn(ARROWS[event.key][0] * KEY_TURN, ARROWS[event.key][1] * KEY_TURN);
    });
  }

  /** @param {PanelSpec} spec */
  assign(spec) {
    super.assign(spec);
    const [[run], { points }] = [this.runs, this.player.scene];
    const { lift, bias = true, scaling } = run?.recording ?? {};
    this.#columns = points.features.map((_name, j) => column(points, j));
    if (lift) this.#columns.push(Float64Array.from(lift.values));
    this.#ranges = this.#columns.map((values) => {
      const [low, high] = extent(bias || scaling ? values : [0, ...extent(values)]);
      const room = 0.12 * (high - low) || Math.max(1, Math.abs(low) * 1e-3);
      return values.length ? [low - room, high + room] : [0, 1];
    });
    this.#points = sample(points.labels.length, MOST_POINTS / this.player.scene.panels.length);
    this.#tallies = run && new Tallies(run, this.#points, (step) => run.scorer.at(step));
    const name = lift?.names[0] ?? "";
    if (name && name !== this.#lifted) this.#roseAt = performance.now() + 300;
    this.#lifted = name;
    this.#edge.hidden = !run || (this.company > 1 && spec.runs?.[0] !== 0);
    this.retitle(spec.title ?? (lift ? _("Lifted by {name}: the boundary is flat", { name }) : ""));
    this.caption.hidden = !this.title && spec.opens === undefined;
    this.describe(_("The points in three dimensions. The arrow keys turn the view."));
  }

  /** @param {Frame} frame @param {Surface} surface */
  draw(frame, surface) {
    const [[run], { camera, clock, scene }] = [this.runs, this.player];
    if (scene.clock.labels) this.retitle(scene.clock.labels[frame.tick]);
    const risen = surface.exported || !this.#lifted ? 1 : eased(this.#roseAt, RISE_MS);
    if (risen < 1 || camera.swinging) clock.redraw();
    if (this.#edge.ariaPressed !== String(camera.alongEdge))
      this.#edge.ariaPressed = String(camera.alongEdge);

    const scores = run ? this.#planes(run, run.gliding(frame)) : [];
    const normals = scores.slice(1, scores.length === 3 ? 3 : 2).map((p) => less(p, scores[0]));
    const { right, up, towards } = camera.view(normals);
    const { width, height } = surface.axes;
    const size = Math.min(width, height) < 330 * surface.unit ? 12 : 14;
    const margin = 3.4 * size * surface.unit;
    const scale = Math.min((width - 1.4 * margin) / 2.83, (height - margin) / 3.05);
    /** @param {number[]} p @returns {XY} */
    const project = (p) => [
      (width + 0.6 * margin) / 2 + scale * dot(p, right),
      (height - 0.6 * margin) / 2 - scale * dot(p, up),
    ];
    drawBox(
      surface,
      project,
      towards,
      this.#ranges,
      [...scene.points.features, this.#lifted],
      size,
    );

    const place = (/** @type {number} */ i) => {
      const p = this.#ranges.map(
        ([low, high], j) => (2 * (this.#columns[j][i] - low)) / (high - low) - 1,
      );
      p[2] = -1 + (p[2] + 1) * risen;
      return p;
    };
    const points = Array.from(this.#points, (i) => ({ i, p: place(i) }));
    points.sort((a, b) => dot(a.p, towards) - dot(b.p, towards));
    if (this.#lifted && points.length <= MOST_STEMS) drawStems(surface, project, points);
    const radius = markerRadius(points.length * this.company, this.company);
    const stamp = pointStamp(surface, scene.points, radius);
    // One plane hides the points beyond it a little. Several planes go behind all the points.
    const plane = scores.length === 2 ? scores[1] : [0, 0, 0, 0];
    const beyond = (/** @type {number[]} */ p) =>
      (dot(plane, p) + plane[3]) * dot(plane, towards) < 0;
    for (const { i, p } of points) if (beyond(p)) stamp(i, project(p));
    // The plane belongs to the points at their full height.
    if (run && risen === 1) this.#drawPlanes(surface, project, run, frame, scores);
    for (const { i, p } of points) if (!beyond(p)) stamp(i, project(p));
    noteSample(surface, points.length, scene.points.labels.length);
    if (!run || !this.#tallies) return;
    const spot = (/** @type {number} */ i) => project(place(i));
    const mistakes = this.#tallies.in(frame).wrong.filter((i) => i < run.count);
    ringErrors(surface, mistakes, spot, radius, 1 / this.company);
    spotlight(surface, run, frame, spot, radius, this.company === 1);
  }

  /** Each class's score over the box. Of two classes, the first scores 0.
   * @param {Run} run @param {ArrayLike<number>} w @returns {Plane[]} */
  #planes(run, w) {
    const { centre = [0, 0, 0], spread = [1, 1, 1] } = run.recording.scaling ?? {};
    const halves = this.#ranges.map(([low, high], j) => (high - low) / 2 / spread[j]);
    const middles = this.#ranges.map(
      ([low, high], j) => ((high + low) / 2 - centre[j]) / spread[j],
    );
    const planes = Array.from({ length: run.vectors }, (_plane, k) => {
      const own = [0, 1, 2].map((j) => w[4 * k + j]);
      return [...own.map((weight, j) => weight * halves[j]), dot(own, middles) + w[4 * k + 3]];
    });
    return run.many ? planes : [[0, 0, 0, 0], ...planes];
  }

  /** @param {Surface} surface @param {(p: number[]) => XY} project @param {Run} run
   * @param {Frame} frame @param {Plane[]} scores */
  #drawPlanes(surface, project, run, frame, scores) {
    /** @param {number[][]} polygon @param {import("./marks.js").Style} style @param {string} [fill] */
    const draw = (polygon, style, fill) => {
      const outline = [...polygon, ...polygon.slice(0, 1)].map(project);
      if (fill) shade(surface, outline, fill, run.many ? 0.13 : 0.22);
      stroke(surface, outline, style);
    };
    if (run.ovr) {
      for (const [k, plane] of scores.entries())
        draw(slice(plane, []), { colour: colourOf(k) }, colourOf(k));
    } else for (const wall of walls(scores)) draw(wall, { colour: "line", width: 2.5 }, "accent");
    if (!run.answersWithWeights) return;
    for (const wall of walls(this.#planes(run, run.gliding(frame, true))))
      draw(wall, { colour: "answer", width: 3, dash: [10, 7] });
  }
}

/** @param {Plane} p @param {Plane} q */
const less = (p, q) => p.map((value, j) => value - q[j]);

/** Where the two highest scores are equal. @param {Plane[]} scores */
const walls = (scores) =>
  scores.flatMap((own, a) =>
    scores.slice(0, a).map((other, b) => {
      const rest = scores.filter((_plane, k) => k !== a && k !== b);
      // A class with the same weights as one of the two would cut their wall at random.
      const leads = rest.filter((p) => less(p, other).some(Boolean)).map((p) => less(own, p));
      return slice(less(own, other), leads);
    }),
  );

/** From each point down to where it was on the plane.
 * @param {Surface} surface @param {(p: number[]) => XY} project @param {{p: number[]}[]} points */
function drawStems(surface, project, points) {
  surface.pen.beginPath();
  for (const { p } of points) {
    surface.pen.moveTo(...project(p));
    surface.pen.lineTo(...project(p.with(2, -1)));
  }
  ink(surface, { colour: "muted", width: 1, alpha: points.length > 20 ? 0.25 : 0.7 });
}
