// The key: what each mark on the plot means.

import { _ } from "../model/text.js";
import { el } from "./dom.js";

/** @param {string} colour @param {string} more */
const line = (colour, more = "") =>
  `<path d="M1 12L21 2" stroke="var(--${colour})" ${more || 'stroke-width="2.5"'}/>`;
/** @param {string} colour @param {number} width @param {number} inside */
const circle = (colour, width, inside) =>
  `<circle cx="11" cy="7" r="5.5" stroke="var(--${colour})" stroke-width="${width}" fill="var(--${colour})" fill-opacity="${inside}"/>`;
const DASHED = 'stroke-width="2.5" stroke-dasharray="5 3"';
const SIDES = [0, 1]
  .map((k) => `<path d="M${1 + 10 * k} 1h10v12h-10z" fill="var(--class${k})" opacity=".3"/>`)
  .join("");

/** Those on show, the rarest first. @param {import("../player.js").Player} player */
export function marks({ scene, runs, beats }) {
  const [[run], { kind, hulls }] = [runs, scene.panels[0]];
  if (!run || !["data", "space", "scores"].includes(kind ?? "")) return [];
  const [{ answer, bias, stills, lift }, plane] = [run.recording, kind === "data"];
  const straight = plane && !run.kernel && !lift && !run.many;
  const alone = scene.panels.filter((panel) => panel.kind === kind).length === 1;
  /** @type {[unknown, string, string][]} */
  const all = [
    [answer !== "last" && plane, line("answer", DASHED), _("the variant's result")],
    [run.plan.margin && straight, line("line", 'stroke-dasharray="3 3"'), _("margin")],
    [run.dual && plane && alone, circle("class1", 0, 0.3), _("area: the point's α")],
    [hulls && !beats.suspense, line("class1", DASHED), _("each class's outline")],
    [scene.points.target, line("error", DASHED), _("true line")],
    [true, circle("error", 1.5, 0), _("misclassified")],
    [run.picked, circle("accent", 2.5, 0.2), _("point of this step")],
    [kind !== "space", line("line"), straight ? _("current line") : _("current boundary")],
    [straight && !stills, line("line", 'stroke-width="1.5" opacity=".35"'), _("earlier lines")],
    [
      straight && alone,
      '<path d="M2 7h17M14 3l5 4-5 4" stroke="var(--accent)" stroke-width="2"/>',
      bias ? _("w, towards class {POS}") : _("the vectors of the update"),
    ],
    [kind !== "space", SIDES, _("predicted class")],
  ];
  return all
    .filter(([shown]) => shown)
    .map(([, drawing, meaning]) => {
      const sample = el("span", { "aria-hidden": "true" });
      sample.innerHTML = `<svg viewBox="0 0 22 14" fill="none">${drawing}</svg>`;
      return el("li", {}, sample, meaning);
    });
}
