// A panel that draws all of itself in every frame.

import { Panel } from "./panel.js";
import { Sketch } from "./sketch.js";

/** @extends {Panel<Sketch>} */
export class SketchPanel extends Panel {
  /** @param {import("../player.js").Player} player */
  constructor(player) {
    super(player, new Sketch());
    this.plot.element.role = "img";
  }

  /** @param {string} title */
  retitle(title) {
    super.retitle(title);
    this.describe(title);
  }

  /** What a screen reader gets in place of the picture. @param {string} text */
  describe(text) {
    if (this.plot.element.ariaLabel !== text) this.plot.element.ariaLabel = text;
  }

  plotFigure() {
    this.plot.fit();
  }
}
