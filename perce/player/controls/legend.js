// The classes' names and markers. Where points can be added, each is a button that picks its class.

import { labelOf } from "../model/notation.js";
import { _ } from "../model/text.js";
import { classIcon } from "../plots/symbols.js";
import { button, el, setText } from "./dom.js";

const MOST_CHIPS = 12;

/** A chip is built once, so that a new scene cannot take it from under a click. */
export class Legend {
  /** @type {{adder: HTMLElement, plain: HTMLElement}[]} */
  #chips = [];
  #more = el("span", { class: "chip" });
  #held = el("span", { class: "chip" }, _("hollow: held out"));
  #new;
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    const next = () => player.editor.choose("add", player.scene.points.classes.length);
    this.#new = button(_("Add a class"), next, "plus");
    this.element = el("div", { class: "classes" }, this.#more, this.#new, this.#held);
  }

  update() {
    const { scene, editor, picking } = this.#player;
    const { classes, training, labels, few } = scene.points;
    const editable = !!scene.editing?.own && few;
    // A new class is only a chip until it has a point.
    const coming = editable && editor.label === classes.length;
    const names = coming ? [...classes, _("class {n}", { n: classes.length + 1 })] : classes;
    while (this.#chips.length < Math.min(names.length, MOST_CHIPS)) this.#add(this.#chips.length);
    for (const [k, { adder, plain }] of this.#chips.entries()) {
      adder.hidden = k >= names.length || !editable;
      plain.hidden = k >= names.length || editable;
      adder.ariaPressed = String(editor.tool === "add" && editor.label === k && !picking);
      for (const chip of [adder, plain]) {
        setText(/** @type {Node} */ (chip.lastChild), chip.hidden ? "" : names[k]);
        const isOwnLabel =
          Number(names[k]?.replace("−", "-")) === Number(labelOf(k).replace("−", "-"));
        if (names.length === 2 && !isOwnLabel) chip.dataset.label = labelOf(k);
        else delete chip.dataset.label;
      }
    }
    this.#more.hidden = names.length <= MOST_CHIPS;
    setText(
      this.#more,
      this.#more.hidden ? "" : _("and {n} more", { n: names.length - MOST_CHIPS }),
    );
    this.#new.hidden = !editable || !scene.editing?.newClass || coming;
    this.#held.hidden = training === labels.length;
  }

  /** @param {number} label */
  #add(label) {
    const adder = button("", () => this.#player.editor.choose("add", label));
    adder.title = _("Clicks on the plot add this class");
    const plain = el("span");
    for (const chip of [adder, plain]) {
      chip.className = "chip";
      chip.append(classIcon(label), el("span"));
    }
    this.#more.before(adder, plain);
    this.#chips.push({ adder, plain });
  }
}
