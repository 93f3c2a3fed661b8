// The legend, the tools for editing, and the buttons that change the view.

import { _ } from "../model/text.js";
import { button, el } from "./dom.js";
import { Legend } from "./legend.js";

/** @typedef {{shown?: unknown, pressed?: boolean, enabled?: boolean}} State */

/** Its controls are built once, so that a new scene cannot take one from under a click. */
export class Toolbar {
  /** @type {(() => void)[]} */
  #updates = [];
  #copy = button(_("Edit a copy"), () => this.#player.send({ do: "copy" }));
  /** Presenter mode covers the page's own tabs. */
  #views = el("select", { "aria-label": _("View") });
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    const legend = new Legend(player);
    this.#updates.push(() => legend.update());
    this.#views.addEventListener("change", () => {
      player.send({ do: "set_view", args: ["view", this.#views.value] });
      player.root.focus();
    });
    this.#updates.push(() => {
      const { value = "", options = {} } = player.scene.views ?? {};
      if (!this.#views.length)
        this.#views.append(...Object.entries(options).map(([k, name]) => new Option(name, k)));
      this.#views.value = value;
    });
    this.#copy.className = "outlined";
    const tools = [
      this.#follow(this.#copy, ({ editing, points }) => ({
        shown: editing && !editing.own && points.few && !player.hides("edit"),
      })),
      this.#tool(
        button(_("Erase points"), () => player.editor.choose("erase"), "erase"),
        "erase",
        editable,
      ),
      this.#tool(
        button(_("Drag the starting line"), () => player.editor.choose("start"), "line"),
        "start",
        () => player.editor.canStart,
      ),
      this.#tool(
        button(_("Zoom"), () => player.editor.choose("zoom"), "zoom"),
        "zoom",
        ({ editing, panels }) => editing && panels[0].kind === "data",
      ),
      this.#command(_("Undo"), "undo", ({ editing }) => ({
        shown: editing && !player.hides("edit"),
        enabled: editing?.undo,
      })),
      this.#command(_("Redo"), "redo", ({ editing }) => ({
        shown: editing && !player.hides("edit"),
        enabled: editing?.redo,
      })),
      this.#command(_("Clear all points"), "clear", (scene) => ({
        shown: editable(scene),
        enabled: scene.points.labels.length > 0,
      })),
    ];
    const views = [
      this.#follow(
        button(_("Table"), () => player.toggleSide("table")),
        (scene) => ({
          shown:
            scene.editing &&
            scene.points.few &&
            !player.hides("table", "edit") &&
            !player.presenter.on,
          pressed: player.side === "table",
        }),
      ),
      this.#follow(this.#views, ({ views }) => ({ shown: views && player.presenter.on })),
      this.#follow(
        button(_("You pick"), () => player.togglePicking()),
        ({ unfinished }) => ({
          shown: player.canPick,
          enabled: !unfinished,
          pressed: player.picking,
        }),
      ),
      this.#follow(
        button(_("Neuron"), () => player.toggleSide("neuron")),
        () => ({ shown: player.neuron.possible, pressed: player.side === "neuron" }),
      ),
      this.#follow(
        button(_("Explain"), () => player.toggleSide("explain")),
        ({ layout, runs }) => ({
          shown: layout === "single" && runs.length && !player.hides("explain"),
          pressed: player.side === "explain",
        }),
      ),
      this.#follow(
        button(_("Share"), () => player.share.open()),
        ({ unfinished }) => ({
          shown: !player.hides("share") && !player.presenter.on,
          enabled: !unfinished,
        }),
      ),
      this.#follow(
        button(_("Language and notation"), () => player.preferences.open(), "language"),
        () => ({
          shown:
            player.server &&
            !player.presenter.on &&
            !(player.hides("lang") && player.hides("notation")),
        }),
      ),
      button(_("Presenter mode"), () => player.presenter.toggle(), "present"),
      this.#follow(
        button(_("Help"), () => player.help.open(), "help"),
        () => ({ shown: !player.presenter.on }),
      ),
    ];
    /** On the theory page, the figures take the place of the tools. */
    this.tools = el("div", { class: "tools" }, ...tools);
    const groups = [legend.element, this.tools, player.beats.title];
    this.element = el(
      "div",
      { class: "toolbar" },
      ...groups,
      el("div", { class: "views" }, ...views),
    );
  }

  /** A click on a built-in set changes nothing, so show what would let it. */
  pointToCopy() {
    const glow = ["0 0 0 0.3em var(--accent)", "0 0 0 0 transparent"];
    this.#copy.animate({ boxShadow: glow }, 900);
  }

  update() {
    for (const update of this.#updates) update();
  }

  /** @param {HTMLElement} control @param {(scene: Scene) => State} stateIn */
  #follow(control, stateIn) {
    this.#updates.push(() => {
      const { shown, pressed, enabled } = stateIn(this.#player.scene);
      control.hidden = !shown;
      control.toggleAttribute("disabled", enabled === false);
      if (pressed !== undefined) control.setAttribute("aria-pressed", String(pressed));
    });
    return control;
  }

  /** @param {HTMLElement} control @param {string} tool @param {(scene: Scene) => unknown} shownIn */
  #tool(control, tool, shownIn) {
    const player = this.#player;
    return this.#follow(control, (scene) => ({
      shown: shownIn(scene),
      pressed: player.editor.tool === tool && !player.picking,
    }));
  }

  /** @param {string} label @param {"undo" | "redo" | "clear"} action @param {(scene: Scene) => State} stateIn */
  #command(label, action, stateIn) {
    return this.#follow(
      button(label, () => this.#player.send({ do: action }), action),
      stateIn,
    );
  }
}

/** @param {Scene} scene */
const editable = ({ editing, points }) => !!editing?.own && points.few;
