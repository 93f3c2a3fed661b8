// The neuron beside the plot. It takes the point under the pointer, or else that of the step.

import { number } from "../model/format.js";
import { feed } from "../model/neuron.js";
import { _ } from "../model/text.js";
import { tidyPlace } from "../plots/geometry.js";
import { currentRow } from "../plots/highlights.js";
import { drawNeuron } from "../plots/neuron.js";
import { Sketch } from "../plots/sketch.js";
import { el, setText } from "./dom.js";
import { Sliders } from "./sliders.js";

export class Neuron {
  #sketch = new Sketch();
  #title = el("p");
  /** @type {number[] | null} */
  #pointed = null;
  #drawn = "";
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    this.sliders = new Sliders(player);
    Object.assign(this.#sketch.element, { role: "img" }).dataset.testid = "neuron";
    const parts = [this.#title, this.#sketch.element, this.sliders.element];
    this.element = el("div", { class: "neuron" }, ...parts);
  }

  /** A kernel has one weight for each point, and none for the inputs. */
  get possible() {
    const { scene, runs } = this.#player;
    const single = ["single", "live"].includes(scene.layout) && runs.length === 1;
    return single && !runs[0].kernel && !this.#player.hides("neuron");
  }

  /** @param {import("../plots/plot.js").Plot} plot */
  attach(plot) {
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const inside = event.target instanceof Element && event.target.matches(".nsewdrag");
      const place = inside && plot.axes && tidyPlace(plot.axes, plot.locate(event));
      this.#pointed = (event.type !== "pointerleave" && place) || null;
      if (this.#sketch.axes) this.#player.clock.redraw();
    };
    for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerleave"]))
      plot.element.addEventListener(type, (event) => {
        if (type !== "pointerleave" || event.pointerType !== "touch") follow(event);
      });
  }

  /** Beside the curve it is an extra, which is left out where there is no room. */
  fit() {
    const [{ root, runs }, side] = [
      this.#player,
      /** @type {Element} */ (this.element.parentElement),
    ];
    const small = root.dataset.side === "curve" && runs[0]?.size <= 5;
    this.element.hidden = !this.possible || !(small || root.dataset.side === "neuron");
    if (small && side.scrollHeight > side.clientHeight + 1) this.element.hidden = true;
    this.sliders.assign();
    this.#sketch.fit();
    this.#drawn = "";
  }

  /** @param {Frame} frame */
  update(frame) {
    if (this.element.hidden) return;
    const [{ look, runs }, { features, classes }] = [this.#player, this.#player.scene.points];
    const [step, row] = [runs[0].stepAt(frame.tick, frame.unit), currentRow(runs[0], frame) ?? 0];
    const place = features.length < 3 ? this.#pointed?.slice(0, features.length) : undefined;
    this.sliders.update(step);
    if (this.#drawn === `${step} ${place ?? row}`) return;
    this.#drawn = `${step} ${place ?? row}`;
    const [pass, surface] = [feed(runs[0], step, place ?? row), this.#sketch.surface(look)];
    if (surface) drawNeuron(surface, pass, classes);
    const title = place
      ? _("The neuron now, for ({place})", { place: place.map((x) => number(x)).join(", ") })
      : _("The neuron now, for point {n}", { n: row + 1 });
    setText(this.#title, title);
    this.#sketch.element.ariaLabel = _("The sum is {sums}, so the output is: {output}.", {
      sums: pass.sums.map((sum) => number(sum)).join(", "),
      output: classes[pass.output] ?? _("a tie"),
    });
  }
}
