// A run as one page for each step, with its arithmetic, to print or to save as a PDF.

import { el } from "../controls/dom.js";
import { workingAt } from "../controls/explain.js";
import { _, numbered, wording } from "../model/text.js";
import { HEIGHT, Picture, WIDTH } from "./picture.js";

const MOST_PAGES = 300;
const STAGE = { left: 16, top: 60, width: 700, height: 566 };
const STYLE = `
@page { size: ${WIDTH}px ${HEIGHT}px; margin: 0 }
body { margin: 0; font: 22px/1.35 Arial, Helvetica, "Liberation Sans", sans-serif; color: var(--text) }
section { position: relative; width: ${WIDTH}px; height: ${HEIGHT}px; margin: auto; overflow: hidden; break-inside: avoid }
section > svg, section > img { position: absolute; inset: 0 }
section > div { position: absolute; inset: 14px 20px 84px 740px }
section > div:has(li:nth-child(5), p:nth-of-type(8)) { font-size: 17px }
h2 { margin: 0 0 .6em; font-size: 30px }
p, ul { margin: .3em 0; padding: 0 }
ul:not(.worked) li { display: inline-block; margin-right: .6em }
li { list-style: none }
.icon { width: 1em; height: 1em }
table { width: 100%; border-collapse: collapse; white-space: nowrap }
th, td { padding: .1em .3em; font-weight: 400; text-align: right }
tr > :first-child { text-align: left }
.addition tbody tr:last-child > * { border-top: 1px solid; font-weight: 700 }`;

/** All the steps of a short run; of a long one, those from the playhead on.
 * @param {import("../model/clock.js").Clock} clock @returns {XY} */
export function slideRange({ tick, length }) {
  const first = Math.max(0, Math.min(tick, length + 1 - MOST_PAGES));
  return [first, Math.min(length, first + MOST_PAGES - 1)];
}

/** @param {import("../player.js").Player} player */
export async function slides(player) {
  const picture = await Picture.of(player, STAGE);
  const [{ clock, runs, look }, [first, last]] = [player, slideRange(player.clock)];
  const pages = [];
  for (let tick = first; tick <= last; tick++) {
    const frame = { tick, from: tick, mix: 1, unit: clock.unit, ended: tick === clock.length };
    const src = `data:image/svg+xml,${encodeURIComponent(picture.svg(frame, "moving"))}`;
    const words = el(
      "div",
      {},
      el("h2", {}, numbered(clock.unit, tick)),
      ...workingAt(runs[0], frame),
    );
    const image = el("img", { src, alt: player.caption.textAt(frame) });
    const still = `<svg width="${WIDTH}" height="${HEIGHT}"><use href="#still"/></svg>`;
    pages.push(`<section>${still}${image.outerHTML}${words.outerHTML}</section>`);
  }
  const colours = Object.entries(look.colours).map(([name, colour]) => `--${name}:${colour};`);
  return `<!doctype html><html lang="${wording.language}"><meta charset="utf-8">
${el("title", {}, _("The perceptron, step by step")).outerHTML}
<style>:root{${colours.join("")}}h2::first-letter{text-transform:uppercase}${STYLE}</style>
<svg width="0" height="0" style="position:absolute"><defs><g id="still">${picture.svg(null, "still")}</g></defs></svg>
${pages.join("\n")}</html>`;
}
