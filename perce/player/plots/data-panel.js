// The data on a plane or a number line, with one run's boundary in full or several runs' lines together.

import { el } from "../controls/dom.js";
import { extent, placesOf } from "../model/points.js";
import { _ } from "../model/text.js";
import { ANSWER, drawBoundary, drawLine, pixelLines } from "./boundary.js";
import { drawEdges } from "./class-regions.js";
import { markerRadius } from "./crowd.js";
import { between, lineOf } from "./geometry.js";
import { drawAlphas, numberPoints, ringErrors, ringPoint, spotlight, spots } from "./highlights.js";
import { DASHES, label, marker, shade, stroke, write } from "./marks.js";
import { dragToZoom, PlotPanel } from "./panel.js";
import { plain, prepare } from "./plot.js";
import { Regions } from "./regions.js";
import { colourOf, plotlyMarker } from "./symbols.js";
import { drawTarget } from "./target.js";

/** @typedef {import("../model/run.js").Run} Run */

/** With more markers than this in all, Plotly is slow to draw them, and they are painted instead. */
const MOST_MARKERS = 3000;
/** Points are also painted during a burst of edits, until it has been over for this long. */
const SETTLE_MS = 250;

export class DataPanel extends PlotPanel {
  /** @type {[XY, XY]} */
  #window = [
    [0, 6],
    [0, 6],
  ];
  #plotted = "";
  #crowd = el("canvas", { "aria-hidden": "true" });
  /** What the crowd was last painted for. @type {Axes | null} */
  #crowdAxes = null;
  /** @type {Map<Run, Regions>} */
  #regions = new Map();
  #largestAlpha = 1;
  #windowFor = "";
  #settling = 0;
  #crowdFor = -1;

  /** @param {PanelSpec} spec */
  assign(spec, keepView = false) {
    super.assign(spec);
    this.plot.element.firstChild?.after(this.#crowd);
    const { points } = this.player.scene;
    const windowFor = `${points.id} ${this.#origin}`;
    this.plot.forgetHover();
    clearTimeout(this.#settling);
    this.#settling = 0;
    if (keepView && this.#holdsAll(points)) {
      this.#settling = setTimeout(() => {
        this.#settling = 0;
        this.plotFigure();
        this.player.clock.drawNow();
      }, SETTLE_MS);
    } else if (windowFor !== this.#windowFor) {
      this.#window = windowAround(points, this.#origin);
      this.plot.forgetZoom();
    }
    this.#windowFor = windowFor;
    this.#regions.clear();
    const [run] = this.runs;
    if (run?.dual && this.company === 1)
      this.#largestAlpha = Math.max(...run.alpha(run.recording.steps));
  }

  /** Without a bias: the place that every boundary goes through. */
  get #origin() {
    const { bias = true, scaling } = this.runs[0]?.recording ?? {};
    return bias ? undefined : Array.from(scaling?.centre ?? [0, 0]);
  }

  get #crowded() {
    return this.player.scene.points.labels.length * this.company > MOST_MARKERS;
  }

  get #painted() {
    return this.#crowded || !!this.player.plotly.withoutMarkers;
  }

  get radius() {
    return markerRadius(this.player.scene.points.labels.length, this.company);
  }

  plotFigure() {
    if (this.#settling) return;
    const { scene, look, editor } = this.player;
    const dragmode = scene.editing ? editor.tool === "zoom" && "zoom" : dragToZoom();
    const { clientWidth, clientHeight } = this.plot.element;
    const state = [
      scene.points.id,
      this.#window,
      clientWidth,
      clientHeight,
      dragmode,
      this.company,
      this.#origin,
    ];
    const wanted = JSON.stringify([state, look]);
    if (wanted === this.#plotted) return;
    this.#plotted = wanted;

    const [x, y] = this.#window;
    // Arrows are in the weights' units, so it is those that need equal scales.
    const { spread = [1, 1] } = (this.#origin && this.runs[0].recording.scaling) || {};
    const scaleratio = spread[0] / spread[1];
    const shape = (x[1] - x[0]) / (y[1] - y[0]) / scaleratio;
    // Equal scales make right angles and distances true, unless they would flatten the data.
    const equal = this.#origin || (shape > 1 / 3 && shape < 4 && this.company === 1);
    const [across, up] = scene.points.features.map(plain);
    const numberLine = {
      showticklabels: false,
      showgrid: false,
      fixedrange: true,
      zerolinecolor: "$muted",
      zerolinewidth: 2,
    };
    const layout = {
      xaxis: { title: { text: across }, range: [...x] },
      yaxis: {
        range: [...y],
        ...(up === undefined
          ? numberLine
          : { title: { text: up }, scaleanchor: equal ? "x" : undefined, scaleratio }),
      },
      bare: true, // Its axis titles may go, where room is short.
      showlegend: false,
      hovermode: "closest",
      hoverlabel: { bgcolor: "$surface", bordercolor: "$border", font: { color: "$text" } },
      dragmode,
    };
    const traces = this.#painted ? [] : markerTraces(scene.points, this.radius * look.unit);
    this.plot.show(traces, layout, look, { scrollZoom: !!scene.editing });
  }

  destroy() {
    clearTimeout(this.#settling);
    super.destroy();
  }

  /** @param {Surface} surface */
  drawCrowd({ pen, axes }) {
    if (!this.#crowd.hidden)
      pen.drawImage(this.#crowd, axes.left, axes.top, axes.width, axes.height);
  }

  /** @param {Frame} frame @param {Surface} surface */
  draw(frame, surface) {
    const { scene, editor } = this.player;
    this.#paintCrowd(surface.axes);
    if (scene.clock.labels) this.retitle(scene.clock.labels[frame.tick]);
    const hulls = frame.ended ? (this.spec.hulls ?? []) : [];
    for (const [k, hull] of hulls.entries()) drawHull(surface, hull, colourOf(k));

    const { runs } = this;
    if (runs.length === 1) this.#drawRun(surface, runs[0], frame);
    else for (const [k, run] of runs.entries()) this.#drawLineOnly(surface, run, frame, k);

    if (scene.points.target) {
      const run = runs.length === 1 ? runs[0] : undefined;
      const regions = run && answerIsCurved(run) ? this.#regionsOf(run, surface) : undefined;
      drawTarget(surface, scene.points.target, frame, run, regions);
    }
    this.spec.references?.forEach(({ name, w }, k) => {
      const ends = drawLine(surface, lineOf(surface.axes, w), {
        colour: "muted",
        dash: DASHES[k + 1],
      });
      if (ends.length === 2)
        label(surface, between(ends[0], ends[1], 0.88 - 0.2 * k), name, "muted", 12);
    });
    if (scene.editing && !surface.exported) editor.draw(surface);
  }

  /** @param {Surface} surface @param {Run} run @param {Frame} frame */
  #drawRun(surface, run, frame) {
    const [step, alone] = [run.stepAt(frame.tick, frame.unit), this.company === 1];
    const { answer, loss } = run.recording;
    if (isCurved(run)) this.#regionsOf(run, surface).draw(surface, frame, alone);
    else {
      if (loss === "log") this.#regionsOf(run, surface).drawShading(surface, frame);
      drawBoundary(surface, run, frame, alone);
    }
    if (answer !== "last" && answerIsCurved(run))
      this.#regionsOf(run, surface).drawAnswer(surface, frame, ANSWER);
    if (run.dual && alone) drawAlphas(surface, run, step, this.#largestAlpha);
    const spot = spots(surface, run.points);
    const { asked } = this.player.scene;
    if (asked !== undefined) {
      if (asked >= 0 && frame.ended) ringPoint(surface, spot(asked), this.radius);
      return numberPoints(surface, run, spot, this.radius);
    }
    ringErrors(surface, run.training.in(frame).wrong, spot, this.radius, 1 / this.company);
    if (this.player.picking) numberPoints(surface, run, spot, this.radius);
    spotlight(surface, run, frame, spot, this.radius, alone && !this.player.picking);
  }

  /** @param {Surface} surface @param {Run} run @param {Frame} frame @param {number} k */
  #drawLineOnly(surface, run, frame, k) {
    const style = { colour: `run${k}`, width: 3, dash: DASHES[k] };
    if (answerIsCurved(run)) this.#regionsOf(run, surface).drawAnswer(surface, frame, style);
    else drawEdges(surface, pixelLines(surface, run, run.gliding(frame, true)), style);
    if (this.player.scene.asked === undefined) return;
    // There is no table of the runs to name the lines.
    const [{ left, top }, { unit }] = [surface.axes, surface];
    const y = top + (16 + 20 * k) * unit;
    stroke(
      surface,
      [
        [left + 8 * unit, y],
        [left + 42 * unit, y],
      ],
      style,
    );
    write(surface, [left + 48 * unit, y], run.recording.name, {
      align: "left",
      weight: 600,
      colour: style.colour,
    });
    if (!k) numberPoints(surface, run, spots(surface, run.points), this.radius);
  }

  /** @param {Run} run @param {Surface} surface */
  #regionsOf(run, { axes }) {
    let regions = this.#regions.get(run);
    if (regions?.axes !== axes) {
      regions = new Regions(run, axes);
      this.#regions.set(run, regions);
    }
    return regions;
  }

  /** @param {Axes} axes */
  #paintCrowd(axes) {
    const [{ points }, radius] = [this.player.scene, this.radius];
    const painting = this.#painted || this.#settling > 0;
    this.#crowd.hidden = !painting;
    this.plot.element.classList.toggle("painted", painting);
    if (!painting || (axes === this.#crowdAxes && points.id === this.#crowdFor)) return;
    [this.#crowdAxes, this.#crowdFor] = [axes, points.id];
    const surface = prepare(this.#crowd, axes, this.player.look);
    const spot = spots(surface, points);
    for (let i = 0; i < points.labels.length; i++) {
      const style = { alpha: this.#crowded ? 0.6 : 1, hollow: i >= points.training };
      marker(surface, spot(i), points.labels[i], radius, style);
    }
  }

  /** Whether every point lies in the window, or in the wider view on screen. @param {Points} points */
  #holdsAll(points) {
    const [{ axes }, [x, y]] = [this.plot, placesOf(points)];
    if (!axes || points.features.length !== 2) return false;
    const [across, up] = this.#window;
    const [left, right] = [
      Math.min(across[0], axes.x(0)),
      Math.max(across[1], axes.x(axes.left + axes.width + 9)),
    ];
    const [low, high] = [
      Math.min(up[0], axes.y(axes.top + axes.height + 9)),
      Math.max(up[1], axes.y(-9)),
    ];
    return x.every((value, i) => value >= left && value <= right && y[i] >= low && y[i] <= high);
  }
}

/** @param {Run} run */
const isCurved = (run) => !!(run.kernel || run.recording.lift);

/** @param {Run} run */
const answerIsCurved = (run) => isCurved(run) || run.recording.answer === "vote";

/** @param {Points} points @param {number[]} [origin] To be kept in the middle. @returns {[XY, XY]} */
function windowAround(points, origin) {
  const share = points.labels.length <= 20 ? 0.35 : 0.08;
  /** @param {Float64Array} values @param {number} j @returns {XY} */
  const span = (values, j) => {
    if (j === points.features.length) return [-0.08, 1.2];
    if (points.target && !(origin?.[j] ?? 0)) return [-1.15, 1.15];
    if (!values.length) return [0, 6];
    let [low, high] = extent(values);
    if (origin) {
      const reach = Math.max(high - origin[j], origin[j] - low) * (1.1 + share) || 1;
      return [origin[j] - reach, origin[j] + reach];
    }
    // Early boundaries pass close to the origin, so it is worth showing if it is near.
    if (low > 0 && low < 0.35 * (high - low)) low = 0;
    const room = (high - low) * share || Math.max(2, Math.abs(low) * 1e-3);
    return [low - room, high + room];
  };
  const [x, y] = placesOf(points);
  return [span(x, 0), span(y, 1)];
}

/** One trace per class, and a hollow one for its held-out points. @param {Points} points @param {number} radius */
function markerTraces(points, radius) {
  const [[x, y], place] = [placesOf(points), points.features.length > 1 ? "(%{x}, %{y})" : "%{x}"];
  return [false, true].flatMap((held) =>
    points.classes.map((name, k) => {
      const rows = [...x.keys()].filter(
        (i) => points.labels[i] === k && i >= points.training === held,
      );
      return {
        mode: "markers",
        name: plain(name),
        x: Float64Array.from(rows, (i) => x[i]),
        y: Float64Array.from(rows, (i) => y[i]),
        text: held ? _("held out") : rows.map((i) => _("point {n}", { n: i + 1 })),
        hovertemplate: `${place}<br>%{text}, %{fullData.name}<extra></extra>`,
        marker: plotlyMarker(k, radius, held),
      };
    }),
  );
}

/** @param {Surface} surface @param {Numbers} hull @param {string} colour */
function drawHull(surface, hull, colour) {
  /** @type {XY[]} */
  const outline = [];
  for (let k = 0; k < hull.length; k += 2)
    outline.push([surface.axes.px(hull[k]), surface.axes.py(hull[k + 1])]);
  shade(surface, outline, colour, 0.14);
  stroke(surface, [...outline, outline[0]], { colour, dash: [5, 5] });
}
