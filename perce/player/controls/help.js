// Help: the marks on the plot, the words of the subject, and the keys.

import { _, N_ } from "../model/text.js";
import { dialogHead, el, fill, table, tableRow } from "./dom.js";
import { marks } from "./key.js";
import { listedKeys } from "./keys.js";

export const TERMS = {
  weights: [N_("Weights"), N_("The numbers that are learned: one for each feature, and the bias.")],
  bias: [N_("Bias"), N_("The weight b, which moves the line without turning it.")],
  score: [N_("Score"), N_("w₁·x₁ + w₂·x₂ + b, written w·x. Its sign gives the predicted class.")],
  step: [N_("Step"), N_("One update of the weights.")],
  epoch: [N_("Epoch"), N_("One pass through all the points.")],
  errors: [N_("Errors"), N_("How many points these weights misclassify.")],
  rate: [N_("Rate"), N_("The learning rate ρ: the size of each update.")],
  online: [N_("Online"), N_("Updating after each mistake. Batch updates once per epoch.")],
  converged: [N_("Converged"), N_("A whole epoch passed without a mistake, so learning is over.")],
  separable: [N_("Separable"), N_("Some line has each class on its own side.")],
  standardise: [
    N_("Standardise"),
    N_("Give each feature a mean of 0 and a standard deviation of 1."),
  ],
};

export class Help {
  element = el("dialog", { class: "help-dialog" });
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  open() {
    /** @param {string} title @param {string[][]} pairs */
    const section = (title, pairs) =>
      el(
        "section",
        {},
        el("h3", {}, title),
        table(
          title,
          [],
          pairs.map(([name, meaning]) => tableRow([meaning], name)),
        ),
      );
    const terms = Object.values(TERMS).map((pair) => pair.map((text) => _(text)));
    fill(
      this.element,
      dialogHead(this.element, _("Help")),
      el("ul", { class: "key", "aria-label": _("Marks on the plot") }, ...marks(this.#player)),
      el("div", { tabindex: 0 }, section(_("Words"), terms), section(_("Keys"), listedKeys())),
    );
    this.element.showModal();
  }
}
