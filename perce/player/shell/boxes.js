// Buttons, and the controls that hold others.

import { button, el, fill, setText } from "../controls/dom.js";
import { onNewOptions } from "./inputs.js";

/** @typedef {import("./form.js").Maker} Maker */

const EDGE = 8;

/** @type {Maker} */
function plainButton(_widget, use) {
  const element = button("", () => use());
  return {
    element,
    update({ label, enabled }) {
      setText(element, label);
      element.disabled = !enabled;
    },
  };
}

/** @type {Maker} */
function group({ kind }, _use, { newForm }) {
  const form = newForm(kind);
  return { element: form.element, update: ({ parts }) => form.update(parts) };
}

/** @type {Maker} */
function more(_widget, _use, { newForm }) {
  const [summary, form] = [el("summary"), newForm()];
  return {
    element: el("details", {}, summary, form.element),
    update({ label, parts }) {
      setText(summary, label);
      form.update(parts);
    },
  };
}

/** A button that opens `body` below it, or above it if there is more room.
 * @param {HTMLElement} body @param {(open: boolean) => void} onToggle */
function opener(body, onToggle) {
  const open = el("button", { type: "button", "aria-expanded": "false" });
  body.popover = "auto";
  open.popoverTargetElement = body;
  body.addEventListener("beforetoggle", (event) => {
    const opening = /** @type {ToggleEvent} */ (event).newState === "open";
    const { left, top, bottom } = open.getBoundingClientRect();
    const below = innerHeight - bottom > Math.min(top, innerHeight / 3);
    body.style.inset = below ? `${bottom + 4}px auto auto` : `auto auto ${innerHeight - top + 4}px`;
    body.style.left = `max(${EDGE}px, min(${left}px, 100vw - var(--width) - ${EDGE}px))`;
    body.style.maxHeight = `${(below ? innerHeight - bottom : top) - 2 * EDGE}px`;
    open.ariaExpanded = String(opening);
    onToggle(opening);
  });
  return { open, element: el("div", {}, open, body) };
}

/** @type {Maker} */
function popover({ key, slow }, _use, { newForm, setOpen }) {
  const form = newForm();
  const body = el("div", { role: "dialog", class: "popover" }, form.element);
  const { open, element } = opener(body, (opening) => slow && setOpen(key, opening));
  return {
    element,
    update({ label, labelled, parts }) {
      setText(open, label);
      body.ariaLabel = label;
      open.classList.toggle("quiet", !labelled);
      form.update(parts);
    },
  };
}

/** @type {Maker} */
function menu(_widget, use) {
  const body = el("div", { role: "menu", class: "popover" });
  const { open, element } = opener(body, () => {});
  const list = onNewOptions((options) => {
    const items = options.map(([value, label], k) => {
      const choose = () => {
        body.hidePopover();
        use(value);
      };
      return Object.assign(button(label, choose), { role: "menuitem", autofocus: !k });
    });
    fill(body, ...items);
    body.onkeydown = (event) => {
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!move) return;
      event.preventDefault();
      items.at((items.indexOf(/** @type {any} */ (event.target)) + move) % items.length)?.focus();
    };
  });
  return {
    element,
    update({ label, options }) {
      setText(open, label);
      list(options);
    },
  };
}

export const BOXES = {
  ...{ group, row: group, line: group, more, popover, menu },
  ...{ button: plainButton, link: plainButton },
};
