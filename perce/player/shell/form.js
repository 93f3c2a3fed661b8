// A list of Python's controls. Each keeps its element from one answer to the next, so that the
// focus, the typing and an open menu all stay.

import { el } from "../controls/dom.js";
import { BOXES } from "./boxes.js";
import { INPUTS } from "./inputs.js";
import { TEXTS } from "./texts.js";

/** What a control can ask of the page.
 * @typedef {object} Context
 * @property {(sends: any[]) => void} send The action, and then its arguments.
 * @property {(key: string, open: boolean) => void} setOpen
 * @property {() => import("../controls/live.js").Live | undefined} live
 * @property {(className?: string) => Form} newForm */

/** @typedef {{element: HTMLElement, update: (widget: Widget) => void}} Part */
/** Makes a control's element. `use` sends its message.
 * @typedef {(widget: Widget, use: (...value: any[]) => void, context: Context) => Part} Maker */

/** @type {Record<string, Maker>} */
const MAKERS = { ...INPUTS, ...BOXES, ...TEXTS };

export class Form {
  /** @type {Map<string, Part>} */
  #parts = new Map();
  #context;

  /** @param {Context} context */
  constructor(context, className = "") {
    this.#context = context;
    this.element = el("div", { class: `form ${className}` });
  }

  /** @param {Widget[]} widgets */
  update(widgets) {
    const [old, { element }] = [this.#parts, this];
    this.#parts = new Map(widgets.map((w) => [w.key, old.get(w.key) ?? this.#make(w)]));
    for (const [key, part] of old) if (!this.#parts.has(key)) part.element.remove();
    for (const [place, widget] of widgets.entries()) {
      const part = /** @type {Part} */ (this.#parts.get(widget.key));
      if (element.children[place] !== part.element)
        element.insertBefore(part.element, element.children[place] ?? null);
      part.element.style.setProperty("--share", String(widget.width));
      part.update(widget);
    }
  }

  /** @param {Widget} widget */
  #make(widget) {
    const use = (/** @type {any[]} */ ...value) => this.#context.send([...widget.sends, ...value]);
    const part = MAKERS[widget.kind](widget, use, this.#context);
    part.element.dataset.kind = widget.kind;
    return part;
  }
}
