// Set the weights by hand. They become the start, from which the rule can then go on.

import { number } from "../model/format.js";
import { biasValue, ordered } from "../model/notation.js";
import { _, rewritten } from "../model/text.js";
import { button, el, fill, setText } from "./dom.js";

/** The least of 1, 2, 5, 10, … that is at least this. @param {number} size */
function roundUp(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((digit) => digit * power >= size) ?? 10);
}

export class Sliders {
  element = el("div", { class: "sliders", role: "group" });
  #rows = [0, 1, 2].map((j) => this.#row(j));
  /** (w₁, w₂, b), as the sliders have them. */
  #w = [0, 0, 0];
  #reach = [0, 0, 0];
  #layout = "";
  /** Its own numbers, apart from the editor's. */
  #gesture = -1;
  #held = false;
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  get usable() {
    const player = this.#player;
    const { scene, runs, server } = player;
    const allowed = !!server && (!!scene.editing || scene.side === "neuron") && !player.hides("w");
    return allowed && !!runs[0]?.plain && player.root.dataset.side === "neuron";
  }

  /** @param {number} j */
  #row(j) {
    const [name, value, input] = [el("span"), el("output"), el("input", { type: "range" })];
    const turned = (/** @type {number} */ w) => (j === 2 ? biasValue(w) : w);
    input.addEventListener("pointerdown", () => {
      this.#held = true;
      this.#player.clock.seek(this.#player.clock.tick, { glide: false });
    });
    input.addEventListener("input", () => {
      this.#w = this.#w.with(j, turned(input.valueAsNumber));
      setText(value, number(input.valueAsNumber));
      this.#player.send({ do: "start_weights", args: [this.#w], gesture: this.#gesture });
    });
    for (const type of ["pointerup", "pointercancel", "change"])
      input.addEventListener(type, () => {
        this.#held = false;
        if (type !== "change") return;
        this.#gesture--;
        this.#player.send({ do: "settle" });
      });
    return { name, value, input, turned, element: el("label", {}, name, input, value) };
  }

  assign() {
    this.element.hidden = !this.usable;
    if (!this.usable) return;
    const [{ clock }, [run]] = [this.#player, this.#player.runs];
    const layout = `${run.points.id} ${run.recording.bias} ${!!run.recording.scaling} ${rewritten("b")}`;
    if (layout === this.#layout) return;
    this.#layout = layout;
    // The bias must be able to move the line across all the points.
    const size = roundUp(2 * Math.max(1, ...run.weights(0).subarray(0, 2).map(Math.abs)));
    const furthest = run.rows.reduce((most, x) => Math.max(most, Math.abs(x)), 1);
    this.#reach = [size, size, roundUp(size * furthest)];
    const rows = run.recording.bias ? ordered(this.#rows) : this.#rows.slice(0, 2);
    for (const [j, name] of ["w₁", "w₂", rewritten("b")].entries()) {
      setText(this.#rows[j].name, name);
      this.#rows[j].input.ariaLabel = name;
    }
    const learn = button(_("Let the rule go on from here"), () => clock.play());
    learn.className = "outlined";
    this.element.ariaLabel = _("Set the weights by hand");
    fill(this.element, ...rows.map((row) => row.element), learn);
  }

  /** @param {number} step */
  update(step) {
    const { pending, runs } = this.#player;
    if (this.element.hidden || this.#held || pending.some((m) => m.do === "start_weights")) return;
    this.#w = [...runs[0].weights(step)];
    for (const [j, { input, value, turned }] of this.#rows.entries()) {
      const reach = Math.max(this.#reach[j], this.#w[j] ? roundUp(Math.abs(this.#w[j])) : 0);
      const grain = 10 ** Math.floor(Math.log10(reach / 20));
      Object.assign(input, { min: -reach, max: reach, step: grain, value: turned(this.#w[j]) });
      setText(value, number(turned(this.#w[j]), 3));
    }
  }
}
