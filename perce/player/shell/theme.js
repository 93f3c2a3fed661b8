// Light, dark, or as the system has it.

import { el } from "../controls/dom.js";
import { _ } from "../model/text.js";

const KEY = "perce:theme";
export const themeChanges = new EventTarget();
const announce = () => themeChanges.dispatchEvent(new Event("change"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", announce);

/** @param {string} theme Empty follows the system. */
export function setTheme(theme) {
  const { dataset, style } = document.documentElement;
  if (theme === (dataset.theme ?? "")) return;
  dataset.theme = style.colorScheme = theme;
  announce();
}

/** Its choice outlives the visit, where the browser allows storage. */
export function themeMenu() {
  const names = { "": _("System theme"), light: _("Light"), dark: _("Dark") };
  const options = Object.entries(names).map(([value, name]) => el("option", { value }, name));
  const menu = el("select", { "aria-label": _("Theme"), class: "theme" }, ...options);
  menu.addEventListener("change", () => setTheme(menu.value));
  try {
    menu.value = localStorage.getItem(KEY) ?? "";
    menu.addEventListener("change", () => localStorage.setItem(KEY, menu.value));
  } catch {}
  setTheme(menu.value);
  return menu;
}
