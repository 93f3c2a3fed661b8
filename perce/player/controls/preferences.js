// Choose the language and the notation. Python keeps the choice, and puts it in the link.

import { _ } from "../model/text.js";
import { dialogHead, el, fill } from "./dom.js";

export class Preferences {
  element = el("dialog", { class: "preferences" });
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  open() {
    const player = this.#player;
    const { language, languages, notation } = player.scene.wording;
    /** @param {string} title @param {string} action @param {string} now @param {Record<string, string>} options */
    const menu = (title, action, now, options) => {
      const listed = Object.entries(options).map(([value, name]) => el("option", { value }, name));
      const box = Object.assign(el("select", { "aria-label": title }, ...listed), { value: now });
      box.addEventListener("change", () => player.send({ do: action, args: [box.value] }));
      return el("label", {}, title, box);
    };
    // These name each notation, so their symbols must not be rewritten.
    const rates = { rho: "ρ (rho)", eta: "η (eta)", alpha: "α (alpha)" };
    const biases = {
      last: "(w₁, w₂, b)",
      first: "(w₀, w₁, w₂)",
      threshold: "(w₁, w₂, θ),  θ = −b",
    };
    const parts = [
      menu(_("Learning rate"), "set_notation", notation.rate, rates),
      menu(_("Weights"), "set_notation", notation.bias, biases),
      menu(_("Labels"), "set_notation", notation.labels, { signs: "−1, +1", "01": "0, 1" }),
      el("p", {}, _("This changes only how things are written. The run stays the same.")),
    ];
    fill(
      this.element,
      dialogHead(this.element, _("Language and notation")),
      !player.hides("lang") && menu(_("Language"), "set_language", language, languages),
      ...(player.hides("notation") ? [] : parts),
    );
    this.element.showModal();
  }
}
