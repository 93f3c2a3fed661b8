// Build elements. Text always goes in as text, never as markup.

import { _ } from "../model/text.js";

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] Those named `on…` are listeners.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => typeof child === "string" || !!child));
}

/** Leaves equal text alone, which spares a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {Child[]} cells @param {Child} [heading] @param {Record<string, any>} [attributes] */
export function tableRow(cells, heading, attributes) {
  const first = heading === undefined ? null : el("th", { scope: "row" }, heading);
  return el("tr", attributes, first, ...cells.map((cell) => el("td", {}, cell)));
}

/** @param {string} label @param {string[]} head @param {Node[]} rows */
export function table(label, head, rows) {
  const titles = head.map((title) => (title ? el("th", { scope: "col" }, title) : el("td")));
  const top = head.length > 0 && el("thead", {}, el("tr", {}, ...titles));
  return el("table", { "aria-label": label }, top, el("tbody", {}, ...rows));
}

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  epochBack: "M12 6l-6 6 6 6M19 6l-6 6 6 6",
  epochForward: "M5 6l6 6-6 6M12 6l6 6-6 6",
  first: "M6 6v12M17 6l-6 6 6 6",
  last: "M18 6v12M7 6l6 6-6 6",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 000 10h3",
  erase: "M9 20l-5-5L14 5l7 7-8 8zM9 10l7 7M13 20h8",
  clear: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  line: "M7 17L17 7M3 19a2 2 0 104 0 2 2 0 10-4 0M17 5a2 2 0 104 0 2 2 0 10-4 0",
  zoom: "M4 10.5a6.5 6.5 0 1013 0 6.5 6.5 0 10-13 0M15.5 15.5L21 21",
  present: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  help: "M8.5 9a3.5 3.5 0 115.2 3c-1.2.7-1.7 1.4-1.7 2.7M12 18.5v.1",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 6v12M6 12h12",
  language:
    "M3 6h10M8 4v2M11 6c-1 4-3.5 7-7 9M5.5 9c1 2.5 3 4.5 5.5 5.5M12.5 21l4.5-11 4.5 11M14 17.5h6",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `icon ${name}`);
  svg.innerHTML = `<path d="${ICONS[name]}"/>`;
  return svg;
}

/** @param {HTMLDialogElement} dialog @param {string} title */
export function dialogHead(dialog, title) {
  dialog.ariaLabel = title;
  return el(
    "header",
    {},
    el("h2", {}, title),
    button(_("Close"), () => dialog.close(), "close"),
  );
}

/** @param {string} label @param {() => void} onclick @param {keyof typeof ICONS} [picture] */
export function button(label, onclick, picture) {
  const named = picture ? { "aria-label": label, title: label, class: "square" } : {};
  return el("button", { type: "button", onclick, ...named }, picture ? icon(picture) : label);
}
