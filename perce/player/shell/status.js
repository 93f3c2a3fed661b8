// Say that Python is getting ready, is working, or has failed.

import { el, setText } from "../controls/dom.js";
import { _ } from "../model/text.js";

export class Status {
  #text = el("span", { role: "status" });
  #bar = el("progress", { max: 1, "aria-label": _("Progress") });
  element = el("div", { class: "shell-status", "data-testid": "status" }, this.#text, this.#bar);

  /** @param {"" | "starting" | "waiting" | "working" | "failed"} state @param {string} text
   * @param {number | null} [share] */
  #set(state, text, share) {
    this.element.dataset.state = state;
    setText(this.#text, text);
    if (share == null) this.#bar.removeAttribute("value");
    else this.#bar.value = share;
  }

  /** @param {boolean} changed Whether the visitor has already asked for something. */
  starting(changed) {
    if (this.element.dataset.state === "failed") return;
    if (changed) this.#set("waiting", _("Getting ready… Your change is kept."));
    else this.#set("starting", _("Getting ready…"));
  }

  /** @param {number | null} share */
  working(share) {
    this.#set("working", _("Training…"), share);
  }

  /** @param {string} text */
  failed(text) {
    this.#set("failed", text);
  }

  clear() {
    this.#set("", "");
  }
}
