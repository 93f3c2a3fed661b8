// The panels of a scene. One that can stay from scene to scene does, and so keeps its zoom.

import { el } from "../controls/dom.js";
import { BarsPanel } from "./bars-panel.js";
import { ChartPanel } from "./chart-panel.js";
import { ConfusionPanel } from "./confusion-panel.js";
import { DataPanel } from "./data-panel.js";
import { DigitPanel, PicturesPanel } from "./image-panels.js";
import { LossesPanel } from "./losses-panel.js";
import { PadPanel } from "./pad-panel.js";
import { ScoresPanel } from "./scores-panel.js";
import { SpacePanel } from "./space-panel.js";
import { WeightsPanel } from "./weights-panel.js";

const PANELS = {
  data: DataPanel,
  space: SpacePanel,
  scores: ScoresPanel,
  bars: BarsPanel,
  pictures: PicturesPanel,
  digit: DigitPanel,
  pad: PadPanel,
  confusion: ConfusionPanel,
  losses: LossesPanel,
  weights: WeightsPanel,
  chart: ChartPanel,
};

export class Stage {
  element = el("div", { class: "stage" });
  /** @type {InstanceType<(typeof PANELS)[keyof typeof PANELS]>[]} */
  panels = [];
  #player;
  #resizing;

  /** @param {import("../player.js").Player} player @param {ResizeObserver} resizing */
  constructor(player, resizing) {
    this.#player = player;
    this.#resizing = resizing;
  }

  /** @param {PanelSpec[]} specs @param {boolean} keepView */
  assign(specs, keepView) {
    const differs = specs.findIndex((spec, k) => this.panels[k]?.spec.kind !== spec.kind);
    for (const panel of this.panels.splice(differs < 0 ? specs.length : differs)) {
      this.#resizing.unobserve(panel.plot.element);
      panel.destroy();
    }
    for (const [k, spec] of specs.entries()) {
      this.panels[k] ??= this.#add(spec.kind);
      this.panels[k].assign(spec, keepView);
    }
  }

  /** @param {PanelSpec["kind"]} kind */
  #add(kind) {
    const panel = new PANELS[kind ?? "data"](this.#player);
    this.element.append(panel.element);
    this.#resizing.observe(panel.plot.element);
    if (panel instanceof DataPanel)
      for (const part of [this.#player.editor, this.#player.neuron]) part.attach(panel.plot);
    return panel;
  }
}
