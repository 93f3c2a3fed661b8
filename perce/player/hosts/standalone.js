// The player in an exported file, or under a notebook's cell.

import { el } from "../controls/dom.js";
import { unpack } from "../model/scene.js";
import { loadLanguage, useWording } from "../model/text.js";
import { Player } from "../player.js";
import { plainAxes } from "../plots/plain-axes.js";

/** @param {Uint8Array} packed */
export async function start(packed) {
  const scene = unpack(packed);
  await loadLanguage(scene.wording.language);
  useWording(scene.wording);
  document.documentElement.lang = scene.wording.language;
  document.body.className = "perce-alone";
  const main = document.body.appendChild(el("main"));
  const player = new Player(main, globalThis.Plotly ?? plainAxes, scene);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.arrange());
}
