// The keys. They work wherever the focus is, short of a text box.

import { _, N_ } from "../model/text.js";
import { KEY_TURN } from "../plots/space-panel.js";

/** @typedef {import("../player.js").Player} Player */

/** @type {[keys: string[], shown: string, meaning: string, act: (player: Player, key: string) => void][]} */
const KEYS = [
  [[" "], N_("Space"), N_("Play or pause"), ({ clock }) => clock.toggle()],
  [["ArrowRight"], "→", N_("Step forward"), ({ clock }) => clock.seek(clock.tick + 1)],
  [["ArrowLeft"], "←", N_("Step back"), ({ clock }) => clock.seek(clock.tick - 1)],
  [
    ["PageDown", "PageUp"],
    "Page Down, Page Up",
    N_("The same; in a presented lesson, the next or the last beat"),
    ({ beats, clock }, key) => {
      const direction = key === "PageDown" ? 1 : -1;
      if (beats.lesson) beats.advance(direction);
      else clock.seek(clock.tick + direction);
    },
  ],
  [["ArrowUp"], "↑", N_("Next epoch"), (player) => player.jumpEpoch(1)],
  [["ArrowDown"], "↓", N_("Previous epoch"), (player) => player.jumpEpoch(-1)],
  [["Home"], "Home", N_("Go to the start"), ({ clock }) => clock.seek(0)],
  [["End"], "End", N_("Go to the end"), ({ clock }) => clock.seekEnd()],
  [["e"], "E", N_("Explain this step"), (player) => player.toggleSide("explain")],
  [["n"], "N", N_("The neuron"), (player) => player.toggleSide("neuron")],
  [
    [..."123456789"],
    "1 – 9",
    N_("In “You pick”, pick that point"),
    (player, key) =>
      player.picking &&
      Number(key) <= player.runs[0].count &&
      player.send({ do: "pick", args: [Number(key) - 1] }),
  ],
  [["f", "p"], "F", N_("Presenter mode, full screen"), ({ presenter }) => presenter.toggle()],
  [
    ["w", "a", "s", "d"],
    "W, A, S, D",
    N_("Turn a 3-D view"),
    (player, key) =>
      player.turn(KEY_TURN * ({ a: -1, d: 1 }[key] ?? 0), KEY_TURN * ({ s: -1, w: 1 }[key] ?? 0)),
  ],
  [["Escape"], "Esc", N_("Leave presenter mode"), ({ presenter }) => presenter.set(false)],
  [
    ["Control+z"],
    "Ctrl+Z",
    N_("Undo"),
    (player) => player.scene.editing && !player.hides("edit") && player.send({ do: "undo" }),
  ],
  [
    ["Control+Z", "Control+y"],
    "Ctrl+Y",
    N_("Redo"),
    (player) => player.scene.editing && !player.hides("edit") && player.send({ do: "redo" }),
  ],
  [["?"], "?", N_("Help"), ({ help }) => help.open()],
];
const POINTER = [
  [N_("Click"), N_("Add a point of the chosen class")],
  [N_("Right-click, Shift-click"), N_("Add one of the other, or next, class")],
  [N_("Drag, wheel"), N_("Move a point, zoom")],
];
const TYPING = "input:not([type=range], [type=checkbox]), textarea, select";
const CONTROL = "input, button, a, summary, [role=slider], [role=radio]";
const POPUP =
  "dialog, [role=dialog], [role=listbox], [role=menu], [aria-expanded=true]:not(summary)";

export const listedKeys = () =>
  [...KEYS.map(([, shown, meaning]) => [shown, meaning]), ...POINTER].map((pair) =>
    pair.map((text) => _(text)),
  );

export class Keys {
  #player;
  /** Whether the focus was last moved by a pointer, and so was not aimed at for keys. */
  #pointed = false;
  /** Whether Enter has just ended the typing in a box of the sidebar. */
  #entered = false;
  #listening = new AbortController();

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    const options = { capture: true, signal: this.#listening.signal };
    document.addEventListener("keydown", (event) => this.#handle(event), options);
    const onPointer = () => {
      this.#pointed = true;
      this.#entered = false;
    };
    document.addEventListener("pointerdown", onPointer, options);
  }

  stop() {
    this.#listening.abort();
  }

  /** @param {KeyboardEvent} event */
  #handle(event) {
    if (event.key === "Tab") this.#pointed = false;
    const control = event.ctrlKey || event.metaKey;
    const letter = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = control ? `Control+${event.shiftKey ? letter.toUpperCase() : letter}` : letter;
    const entry = KEYS.find(([keys]) => keys.includes(key));
    if (/^\d$/.test(key) && (this.#entered || !this.#player.picking)) {
      this.#entered = false; // The next number for the same box.
      return;
    }
    if (!entry) this.#entered = key === "Enter";
    if (
      !entry ||
      event.altKey ||
      !(event.target instanceof Element) ||
      !this.#isOurs(key, event.target)
    )
      return;
    if (key !== "Escape") {
      event.preventDefault();
      event.stopPropagation();
    }
    entry[3](this.#player, key);
  }

  /** Whether the focused control has no use of its own for this key.
   * @param {string} key @param {Element} target */
  #isOurs(key, target) {
    if (target.closest(POPUP)) return false;
    if (key.startsWith("Arrow") && target.matches("[data-turns]:focus-visible")) return false;
    if (/^(Arrow|Home|End)/.test(key) && target.matches(".sliders input")) return false;
    // A clicker has only these two keys, and its owner cannot move the focus.
    if (key.startsWith("Page")) return true;
    // After a choice with the pointer, the focus stays in a box that nobody means to type in.
    if (this.#pointed && target.matches("[role=combobox], .shell select")) return true;
    if (target.closest(TYPING)) return this.#entered && !this.#player.root.contains(target);
    if (this.#player.root.contains(target))
      return key !== " " || !target.closest("button, [type=checkbox]");
    if (key.length === 1 && key !== " ") return true;
    return !target.closest(this.#pointed ? "[type=range], [role=slider]" : CONTROL);
  }
}
