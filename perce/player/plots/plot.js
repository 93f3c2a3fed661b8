// Plotly draws the axes and what stands still; a canvas over it takes what moves.

import { button, el } from "../controls/dom.js";
import { _ } from "../model/text.js";
import { typeSize } from "./marks.js";

/** Text that stays text in Plotly's labels, which read a little HTML, and in SVG. @param {string} text */
export const plain = (text) =>
  text
    .replace(/[\p{Cc}\p{Cs}]/gu, " ")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");

export class Plot {
  #plotly;
  #graph = el("div", { class: "graph" });
  #canvas = el("canvas", { "aria-hidden": "true" });
  #fit = button(_("Reset zoom"), () => this.resetZoom());
  #revision = 0;
  #listening = false;
  #onDrawn;
  /** @type {Parameters<Plot["show"]> | null} */
  #shown = null;
  /** @type {Axes | null} */
  axes = null;

  /** @param {any} plotly @param {() => void} onDrawn Called when the canvas needs drawing again. */
  constructor(plotly, onDrawn) {
    this.#plotly = plotly;
    this.#onDrawn = onDrawn;
    this.#fit.className = "fit";
    this.#fit.hidden = true;
    this.element = el("div", { class: "canvases" }, this.#graph, this.#canvas, this.#fit);
  }

  /**
   * @param {object[]} traces @param {Record<string, any>} layout @param {Look} look
   * @param {{scrollZoom?: boolean}} [config]
   */
  show(traces, layout, look, config = {}) {
    this.#shown = [traces, layout, look, config];
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width < 40 || height < 40) return;
    const styled = themed({ ...layout, ...frame(layout, look, width, height) }, look.colours);
    const settings = { displayModeBar: false, showSendToCloud: false, showTips: false, ...config };
    this.#plotly.react(
      this.#graph,
      themed(traces, look.colours),
      { ...styled, uirevision: this.#revision },
      { ...settings, doubleClick: false },
    );
    if (!this.#listening) {
      this.#listening = true;
      const graph = /** @type {any} */ (this.#graph);
      graph.on("plotly_afterplot", () => this.#measure());
      graph.on("plotly_relayout", () => {
        this.#fit.hidden = false;
        this.#measure();
      });
    }
    this.#measure();
  }

  /** Forget the user's zoom at the next `show`. */
  forgetZoom() {
    this.#revision++;
    this.#fit.hidden = true;
  }

  /** A finger never moves off a point, so its label would stay where the point was. */
  forgetHover() {
    if (this.axes) this.#plotly.Fx.unhover(this.#graph);
  }

  resetZoom() {
    this.forgetZoom();
    if (this.#shown) this.show(...this.#shown);
  }

  /** A cleared canvas, clipped to the plot area. @param {Look} look @returns {Surface | null} */
  surface(look) {
    return this.axes && prepare(this.#canvas, this.axes, look);
  }

  /** @param {MouseEvent} event @returns {XY} */
  locate(event) {
    const box = this.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** What Plotly has drawn, for an export. @param {string} font */
  async image(font) {
    const { clientWidth: width, clientHeight: height } = this.element;
    const options = { format: "svg", width, height, imageDataOnly: true };
    /** @type {string} */
    const drawn = await this.#plotly.toImage(this.#graph, options);
    const svg = drawn.replace(
      /style="font-family:[^;]*; font-size: ([\d.]+)/g,
      // Smaller, because that font is wider than the one that Plotly measured.
      (_style, size) => `style="font-family:${font}; font-size: ${0.9 * size}`,
    );
    const image = Object.assign(new Image(), {
      svg,
      src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    });
    await image.decode();
    return image;
  }

  destroy() {
    this.#plotly.purge(this.#graph);
  }

  /** The only use of Plotly's private axis mapping. */
  #measure() {
    const { xaxis, yaxis, _size: area } = /** @type {any} */ (this.#graph)._fullLayout;
    this.axes = {
      left: area.l,
      top: area.t,
      width: area.w,
      height: area.h,
      px: (x) => xaxis._offset + xaxis.c2p(x),
      py: (y) => yaxis._offset + yaxis.c2p(y),
      x: (px) => xaxis.p2c(px - xaxis._offset),
      y: (py) => yaxis.p2c(py - yaxis._offset),
    };
    this.#graph.querySelector(".nsewdrag")?.setAttribute("data-testid", "plot");
    this.#onDrawn();
  }
}

/** Size a canvas to cover the plot area, in the plot's own pixel coordinates.
 * @param {HTMLCanvasElement} canvas @param {Axes} axes @param {Look} look @returns {Surface} */
export function prepare(canvas, axes, look) {
  const ratio = devicePixelRatio;
  const place = `left:${axes.left}px;top:${axes.top}px;width:${axes.width}px;height:${axes.height}px`;
  if (canvas.dataset.place !== place + ratio) {
    canvas.dataset.place = place + ratio;
    canvas.style.cssText = place;
    canvas.width = Math.round(axes.width * ratio);
    canvas.height = Math.round(axes.height * ratio);
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.setTransform(ratio, 0, 0, ratio, -axes.left * ratio, -axes.top * ratio);
  pen.lineCap = pen.lineJoin = "round";
  return { ...look, pen, axes };
}

/** The project's look for any figure. Small plots get smaller type.
 * @param {Record<string, any>} layout @param {Look} look @param {number} width @param {number} height */
function frame(layout, look, width, height) {
  const { unit, font } = look;
  const size = typeSize(look, width < 420 * unit || height < 280 * unit ? 12 : 15) * unit;
  // Large type around a small plot would leave no room for the plot.
  const tight = look.smallest > 0 && (width < 14 * size || height < 11 * size);
  /** @param {Record<string, any>} axis */
  const styled = (axis = {}, upright = false) => ({
    gridcolor: "$grid",
    zerolinecolor: "$border",
    linecolor: "$border",
    showline: true,
    mirror: true,
    automargin: true,
    ...axis,
    ...(look.smallest && { nticks: tight ? 3 : 6, tickangle: 0 }),
    title: {
      ...axis.title,
      ...(tight && (layout.bare || upright) && { text: "" }),
      standoff: size * (look.smallest && !upright ? 0.1 : 0.5),
      font: { color: "$text", size: size * 1.05 },
    },
  });
  return {
    width,
    height,
    margin: {
      l: size * (tight ? 1 : 3.7),
      r: 4,
      t: layout.headroom ? size * 1.6 : 4,
      b: size * (tight ? 1 : 3.1),
    },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: font, size, color: "$muted" },
    legend: {
      orientation: "h",
      font: { size },
      x: 0,
      y: 1,
      yanchor: "bottom",
      itemclick: false,
      itemdoubleclick: false,
    },
    xaxis: styled(layout.xaxis),
    yaxis: styled(layout.yaxis, true),
  };
}

/** A copy with each "$name" under a colour key replaced from the palette.
 * @param {any} value @param {Palette} colours @returns {any} */
function themed(value, colours, key = "") {
  if (typeof value === "string") {
    return key.includes("color") && value[0] === "$" ? colours[value.slice(1)] : value;
  }
  if (Array.isArray(value)) return value.map((item) => themed(item, colours, key));
  if (!value || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, themed(v, colours, k)]));
}
