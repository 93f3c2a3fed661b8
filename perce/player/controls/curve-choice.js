// Which curve to show, and along what. The choice takes effect here, and Python puts it in the link.

import { _, N_ } from "../model/text.js";
import { el } from "./dom.js";

const KINDS = {
  errors: N_("Training errors"),
  answer: N_("Errors of the result"),
  held_out: N_("Held-out errors"),
  both: N_("Training and held-out"),
  loss: N_("Loss"),
  updates: N_("Updates per epoch"),
};
const USUAL_HOLDOUT = 0.2;

export class CurveChoice {
  #kind = el(
    "select",
    { "aria-label": _("Curve") },
    ...Object.entries(KINDS).map(([value, name]) => el("option", { value }, _(name))),
  );
  #by = el(
    "select",
    { "aria-label": _("Along") },
    el("option", { value: "step" }, _("by step")),
    el("option", { value: "epoch" }, _("by epoch")),
  );
  element = el("div", { class: "choice" }, this.#kind, this.#by);
  /** Empty where the choice is left to us. */
  #wanted = { curve: "", curve_by: "" };
  #fromScene = "";
  #player;

  /** @param {import("../player.js").Player} player @param {() => void} onChange */
  constructor(player, onChange) {
    this.#player = player;
    for (const [name, box] of Object.entries({ curve: this.#kind, curve_by: this.#by })) {
      box.addEventListener("change", () => {
        const changes = { [name]: box.value };
        const holdOut = ["held_out", "both"].includes(box.value) && !this.#hasHeldOut;
        Object.assign(this.#wanted, changes);
        if (this.#linked)
          player.send({
            do: "change",
            args: [{ ...changes, ...(holdOut && { holdout: USUAL_HOLDOUT }) }],
          });
        onChange();
      });
    }
  }

  /** A lesson's runs are not the visitor's to change. */
  get #linked() {
    return !!this.#player.server && !this.#player.scene.lesson;
  }

  get #hasHeldOut() {
    return !!this.#player.runs[0]?.recording.curve.held;
  }

  get kind() {
    return /** @type {keyof typeof KINDS} */ (this.#kind.value);
  }

  get title() {
    return _(KINDS[this.kind]);
  }

  get byEpoch() {
    return this.#by.value === "epoch";
  }

  update() {
    const { scene, runs, clock, pending } = this.#player;
    if (scene.previews) return;
    const { curve = "", curveBy = "" } = scene;
    if (this.#fromScene !== `${curve} ${curveBy}` && !pending.length)
      this.#wanted = { curve, curve_by: curveBy };
    this.#fromScene = `${curve} ${curveBy}`;
    const answers = runs.some((run) => run.recording.answer !== "last");
    /** @type {Record<string, boolean>} */
    const drawable = {
      ...{
        errors: true,
        updates: true,
        answer: answers,
        loss: runs.some(({ recording }) => recording.losses),
      },
      ...{ held_out: this.#hasHeldOut, both: this.#hasHeldOut && runs.length === 1 },
    };
    const { options } = this.#kind;
    for (const option of options) {
      const canHoldOut =
        this.#linked &&
        !this.#player.hides("holdout") &&
        (option.value === "held_out" || (option.value === "both" && runs.length === 1));
      option.hidden = option.disabled = !drawable[option.value] && !canHoldOut;
    }
    // Runs that differ only in their answers take the same steps.
    const relatives = runs.length > 0 && runs.every(({ recording }) => recording.formula);
    const usual = relatives ? "loss" : answers && runs.length > 1 ? "answer" : "errors";
    const wanted =
      this.#wanted.curve === "both" && runs.length > 1 ? "held_out" : this.#wanted.curve;
    this.#kind.value = drawable[wanted] ? wanted : usual;
    for (const box of [this.#kind, this.#by]) box.disabled = this.#player.hides("curve");
    this.#by.hidden = this.kind === "updates";
    const usualAxis = clock.unit === "step" && !(relatives && runs[0].picked) ? "step" : "epoch";
    this.#by.value = this.#by.hidden ? "epoch" : this.#wanted.curve_by || usualAxis;
  }
}
