// A figure from Python, with the playhead drawn over it.

import { equals, number } from "../model/format.js";
import { between, drawable } from "./geometry.js";
import { bead, ring, stroke, trail } from "./marks.js";
import { dragToZoom, PlotPanel } from "./panel.js";
import { plotlyMarker } from "./symbols.js";

export class ChartPanel extends PlotPanel {
  /** @param {import("../player.js").Player} player */
  constructor(player) {
    super(player);
    this.plot.element.addEventListener(
      "pointermove",
      (event) => player.pinned || this.#browse(event),
    );
    this.plot.element.addEventListener("click", (event) => {
      if (!this.#browse(event)) return;
      if (this.spec.browse !== "x") this.open();
      else player.pinned = true;
    });
  }

  plotFigure() {
    const { browse } = this.spec;
    const traces = (this.spec.traces ?? []).map(({ class: label, ...trace }) =>
      label === undefined
        ? trace
        : { ...trace, mode: "markers", showlegend: false, marker: plotlyMarker(label, 4) },
    );
    const layout = { ...this.spec.layout, hovermode: false, dragmode: !browse && dragToZoom() };
    this.plot.element.classList.toggle("browsable", !!browse);
    this.plot.show(traces, layout, this.player.look);
  }

  /** @param {Frame} frame @param {Surface} surface */
  draw({ tick, from, mix }, surface) {
    const { track, reading, title, browse } = this.spec;
    if (!track) return;
    const { axes } = surface;
    const here = between(this.#place(axes, from), this.#place(axes, tick), mix);
    if (track.trail)
      trail(surface, tick, track.x.length, (k) => (k < tick ? this.#place(axes, k) : here));
    else if (browse === "bar") this.retitle(`${this.player.scene.clock.labels?.[tick]}. ${title}`);
    else if (browse !== "xy") {
      stroke(
        surface,
        [
          [here[0], axes.top],
          [here[0], axes.top + axes.height],
        ],
        this.player.pinned ? { colour: "accent" } : { colour: "muted", width: 1 },
      );
    }
    if (browse === "xy") {
      ring(surface, here, 9, { colour: "background", width: 6 });
      ring(surface, here, 9, { colour: "line", width: 3 });
    } else if (Number.isFinite(here[1])) bead(surface, here);

    if (!reading) return;
    const value = reading === "loss" ? this.player.runs[0].loss(tick) : (track.y?.[tick] ?? 0);
    this.retitle(`${title} ${equals([value])} ${number(value)}`);
  }

  /** @param {Axes} axes @param {number} tick @returns {XY} */
  #place(axes, tick) {
    const { x, y } = /** @type {Track} */ (this.spec.track);
    return drawable([
      axes.px(x[tick]),
      y && Number.isFinite(y[tick]) ? axes.py(y[tick]) : Number.NaN,
    ]);
  }

  /** Move the playhead to the run nearest the pointer. @param {MouseEvent} event */
  #browse(event) {
    const [{ browse, track }, { axes }] = [this.spec, this.plot];
    const inside = event.target instanceof Element && event.target.matches(".nsewdrag");
    if (!browse || !track || !axes || !inside) return false;
    const [x, y] = this.plot.locate(event);
    const gaps = Array.from(track.x, (_, tick) => {
      const place = this.#place(axes, tick);
      return Math.hypot(place[0] - x, browse === "xy" ? place[1] - y : 0);
    });
    this.player.clock.seek(gaps.indexOf(Math.min(...gaps)));
    return true;
  }
}
