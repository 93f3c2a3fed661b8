// The points as a table to type in. It is also the keyboard's way to add, move, erase and pick.

import { typedNumber } from "../model/format.js";
import { _ } from "../model/text.js";
import { button, el, fill, setText, tableRow } from "./dom.js";

/** @typedef {import("../player.js").Player} Player */

const PAGE = 25;

/** The boxes of one point. They are never remade, so no answer from Python can drop a keystroke. */
class Fields {
  inputs = [0, 1].map(() => el("input", { type: "text", autocomplete: "off" }));
  label = el("select");

  /** @param {string} name @param {string[]} classes @param {boolean} editable */
  name(name, classes, editable) {
    for (const [k, input] of this.inputs.entries()) {
      input.ariaLabel = `${name} ${"xy"[k]}`;
      input.readOnly = !editable;
    }
    this.label.length = classes.length;
    for (const [k, text] of classes.entries()) setText(this.label.options[k], text);
    this.label.ariaLabel = _("{name} class", { name });
    this.label.disabled = !editable;
  }

  /** @param {XY} place @param {number} label */
  show(place, label) {
    for (const [k, input] of this.inputs.entries()) {
      const typing = input === document.activeElement && input.value !== input.defaultValue;
      if (!typing && input.value !== String(place[k])) input.value = String(place[k]);
      input.defaultValue = String(place[k]);
    }
    this.label.selectedIndex = label;
  }

  /** x, y and the class; and a box that holds no number, if there is one. @param {Element} problem */
  read(problem) {
    const typed = this.inputs.map((input) => typedNumber(input.value));
    const refused = this.inputs[typed.findIndex(Number.isNaN)];
    const why = _("Not changed. Type a number, such as −2.5, with no mark for thousands.");
    setText(problem, refused ? why : "");
    return { args: [...typed, this.label.selectedIndex], refused };
  }
}

export class PointTable {
  #page = 0;
  /** The scene's point in each row. @type {number[]} */
  #shown = [];
  #head = ["#", "", "", _("Class")].map((title) => el("th", { scope: "col" }, title));
  #new = new Fields();
  #problem = el("p", { class: "problem", "aria-live": "polite" });
  #range = el("span");
  #pages = el(
    "div",
    { class: "pages" },
    button(_("Earlier points"), () => this.#turn(-1), "back"),
    this.#range,
    button(_("Later points"), () => this.#turn(1), "forward"),
  );
  #newRow = tableRow(
    [...this.#new.inputs, this.#new.label, button(_("Add"), () => this.#add())],
    _("new"),
  );
  #rows = Array.from({ length: PAGE }, (_row, k) => this.#row(k));
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#newRow.addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target instanceof HTMLInputElement) this.#add();
    });
    const head = el("thead", {}, el("tr", {}, ...this.#head, el("td")));
    const body = el("tbody", {}, this.#newRow, ...this.#rows.map(({ element }) => element));
    const points = el("table", { "aria-label": _("Table of points") }, head, body);
    this.element = el("div", { class: "point-table" }, this.#problem, points, this.#pages);
  }

  update() {
    const { scene, picking, editor } = this.#player;
    const { features, classes, training } = scene.points;
    // Waiting edits are shown as done, so that no row moves under the keyboard when they are.
    const points = editor.upcoming().sort((a, b) => a.point - b.point);
    this.#shown = points.map(({ point }) => point);
    this.#page = Math.max(0, Math.min(this.#page, Math.ceil(points.length / PAGE) - 1));
    const first = this.#page * PAGE;
    setText(this.#head[1], features[0]);
    setText(this.#head[2], features[1]);
    this.#new.name(_("New point"), classes, true);
    this.#newRow.hidden = !editor.allowed;
    for (const [k, { element, fields, action }] of this.#rows.entries()) {
      const [i, n] = [first + k, { n: first + k + 1 }];
      element.hidden = i >= points.length;
      fields.name(element.hidden ? "" : _("Point {n}", n), classes, editor.allowed);
      if (element.hidden) continue;
      setText(element.cells[0], points[i].point < training ? String(i + 1) : _("held"));
      fields.show(points[i].place, points[i].label);
      action.ariaLabel = action.title = picking ? _("Pick point {n}", n) : _("Erase point {n}", n);
      action.hidden = picking ? i >= training : !editor.allowed;
      if (action.dataset.picks !== String(picking)) fill(action, picking ? "›" : "×");
      action.dataset.picks = String(picking);
    }
    this.#pages.hidden = points.length <= PAGE;
    const last = Math.min(points.length, first + PAGE);
    setText(
      this.#range,
      _("{first}–{last} of {count}", { first: first + 1, last, count: points.length }),
    );
  }

  /** @param {number} by */
  #turn(by) {
    this.#page += by;
    this.update();
  }

  /** @param {number} k */
  #row(k) {
    const [fields, point] = [new Fields(), () => this.#shown[this.#page * PAGE + k]];
    /** @param {MouseEvent} event */
    const onclick = ({ detail }) => {
      if (this.#player.picking) this.#player.send({ do: "pick", args: [point()] });
      // The second half of a double click would erase the point that has moved up.
      else if (detail < 2) this.#player.editor.erase(point());
      this.update();
    };
    const action = el("button", { type: "button", class: "square", onclick });
    const onchange = () => {
      const { args, refused } = fields.read(this.#problem);
      if (refused) refused.value = refused.defaultValue;
      else for (const input of fields.inputs) input.defaultValue = input.value;
      if (!refused)
        this.#player.send({ do: "move", args: [this.#player.editor.position(point()), ...args] });
    };
    return {
      fields,
      action,
      element: tableRow([...fields.inputs, fields.label, action], "", { onchange }),
    };
  }

  #add() {
    const { args, refused } = this.#new.read(this.#problem);
    (refused ?? this.#new.inputs[0]).focus();
    if (refused) return refused.select();
    this.#player.send({ do: "add", args });
    for (const input of this.#new.inputs) input.value = "";
  }
}
