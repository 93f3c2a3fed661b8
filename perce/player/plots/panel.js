// What every panel has: a title, perhaps a button that opens its run, and a plot.

import { button, el, setText } from "../controls/dom.js";
import { _ } from "../model/text.js";
import { Plot } from "./plot.js";

/** @typedef {import("../player.js").Player} Player */

/** @template {import("./plot.js").Plot | import("./sketch.js").Sketch} Area */
export class Panel {
  /** @type {PanelSpec} */
  spec = { kind: "data" };
  title = "";
  colour = "text";
  #title = el("span");
  #open;

  /** @param {Player} player @param {Area} plot */
  constructor(player, plot) {
    this.player = player;
    this.plot = plot;
    this.#open = button(_("Open"), () => this.open());
    this.caption = el("figcaption", {}, this.#title, this.#open);
    this.element = el("figure", { class: "panel" }, this.caption, this.plot.element);
  }

  /** Take a new scene. Plotly is not touched until `plotFigure`. @param {PanelSpec} spec */
  assign(spec, _keepView = false) {
    this.spec = spec;
    this.element.dataset.kind = spec.kind;
    this.caption.hidden = !spec.title && spec.opens === undefined && spec.kind === "data";
    this.#open.hidden = spec.opens === undefined || !this.player.server;
    const name = spec.title ?? _("this run");
    this.#open.setAttribute("aria-label", _("Open {name} in the playground", { name }));
    this.colour = typeof spec.opens === "number" ? `run${spec.opens}` : "text";
    this.#title.style.color = `var(--${this.colour})`;
    this.retitle(spec.title ?? "");
  }

  get runs() {
    return (this.spec.runs ?? []).map((k) => this.player.runs[k]);
  }

  /** How many plots of this kind share the screen, this one included. */
  get company() {
    return this.player.scene.panels.filter(({ kind }) => kind === this.spec.kind).length;
  }

  /** @param {string} title */
  retitle(title) {
    this.title = title;
    setText(this.#title, title);
  }

  open() {
    const { opens } = this.spec;
    this.player.open(typeof opens === "number" ? opens : this.player.clock.tick);
  }

  destroy() {
    this.plot.destroy();
    this.element.remove();
  }

  plotFigure() {}

  /** The points that Plotly leaves out, for an export. @param {Surface} _surface */
  drawCrowd(_surface) {}

  /** @param {Frame} _frame @param {Surface} _surface */
  draw(_frame, _surface) {}
}

/** A panel whose axes Plotly draws. @extends {Panel<Plot>} */
export class PlotPanel extends Panel {
  /** @param {Player} player */
  constructor(player) {
    super(player, new Plot(player.plotly, () => player.clock.redraw()));
  }
}

/** Dragging on a touch screen should scroll the page, not zoom. */
export const dragToZoom = () => (matchMedia("(pointer: coarse)").matches ? false : "zoom");
