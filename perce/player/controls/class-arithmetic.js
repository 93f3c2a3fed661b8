// The numbers behind one step with three or more classes: every score, and who gains and loses.

import { equals, isShort, number, vector } from "../model/format.js";
import { axisOfBias, labelOf } from "../model/notation.js";
import { _, plural } from "../model/text.js";
import { classIcon } from "../plots/symbols.js";
import { answerLine, coefficientLine, line, pointLine, products } from "./arithmetic.js";
import { el } from "./dom.js";

/** @typedef {import("../model/run.js").Run} Run */

const MOST_WORKED_CLASSES = 4;

/** @param {Run} run @param {number} k */
const named = (run, k) => el("b", { class: "name" }, classIcon(k), run.points.classes[k]);

/** @param {Run} run @param {number} step @param {number} k */
const weightsOf = (run, step, k) => [
  ...run.weights(step).subarray(k * run.width, (k + 1) * run.width),
];

/**
 * Why `row` was or was not a mistake for the weights at step `before`, and the steps from there to
 * `after`. In one against the rest, one visit can make several.
 * @param {Run} run @param {number} before @param {number} after @param {number} row
 */
export function classVisit(run, before, after, row) {
  const [own, state, x] = [run.labels[row], run.scorer.at(before), [...run.row(row)]];
  const scores = run.points.classes.map((_name, k) => run.scorer.gap(state, row, k, -1, 0));
  const steps = Array.from({ length: after - before }, (_step, k) => before + k + 1);
  const { s, rival } = run.lead(before, row, run.plan.margin);
  const changed = steps.flatMap((step) => [run.gains(step), run.loses(step)]).filter((k) => k >= 0);
  const few = !run.kernel && run.width <= 3 && run.vectors <= MOST_WORKED_CLASSES;
  // Long numbers would fill the panel, and nobody checks those by hand.
  const worked = few && [...state.w, ...x].every(isShort);
  const list = scores.map((score, k) => {
    const w = worked ? weightsOf(run, before, k) : [];
    const relate = equals([score, ...w, ...(worked ? x : [])]);
    const marked = run.ovr ? changed.includes(k) : k === own || k === rival;
    const sum = worked
      ? `${products(run, w, x)} ${relate}`
      : relate === "="
        ? _("scores")
        : _("scores about");
    return el(
      "li",
      { class: marked ? "marked" : "" },
      named(run, k),
      ` ${sum}\u00a0${number(score)}`,
    );
  });
  const verdicts = run.recording.formula
    ? steps.flatMap((step) => relativeLines(run, step, row, scores, s))
    : run.ovr
      ? changed.map((k) => oneLine(run, k, k === own ? 1 : -1, scores[k]))
      : [lead(run, own, rival, s, after > before)];
  return [
    pointLine(run, row, _("its class is “{name}”", { name: run.points.classes[own] })),
    el("ul", { class: worked ? "scores worked" : "scores", "aria-label": _("Scores") }, ...list),
    ...verdicts,
    ...steps.flatMap((step) => updates(run, step, row)),
    after > before ? answerLine(run, after) : line(_("Nothing changes.")),
  ];
}

/** @param {Run} run @param {number} own @param {number} rival @param {number} s @param {boolean} updates */
function lead(run, own, rival, s, updates) {
  const [{ margin }, { classes }] = [run.plan, run.points];
  const relation = s === margin ? _(", a tie") : ` ${s > margin ? ">" : "<"} ${number(margin)}`;
  const outcome = updates ? (margin && s > 0 ? _("too close") : _("a mistake")) : _("correct");
  const text = _("Own score − best rival's ({rival})", {
    own: classes[own],
    rival: classes[rival],
  });
  return line(`${text} ${equals([s])}\u00a0${number(s)}${relation}: `, el("b", {}, outcome));
}

/** @param {Run} run @param {number} step @param {number} row @param {number[]} scores @param {number} lead */
function relativeLines(run, step, row, scores, lead) {
  const [k, y] = run.gains(step) >= 0 ? [run.gains(step), 1] : [run.loses(step), -1];
  const s = run.ovr ? y * scores[k] : lead;
  const text = run.ovr
    ? _("For {name}, y = {y}, and s", { name: run.points.classes[k], y: labelOf(y) })
    : _("s = own score − best rival's");
  return [line(`${text} ${equals([s])}\u00a0${number(s)}`), coefficientLine(run, step, row, s)];
}

/** @param {Run} run @param {number} k @param {number} y @param {number} score */
function oneLine(run, k, y, score) {
  const text = _("For {name}, y = {y}, and y × score", {
    name: run.points.classes[k],
    y: labelOf(y),
  });
  const outcome = y * score > 0 ? _("too close") : _("a mistake");
  return line(`${text} ${equals([score])}\u00a0${number(y * score)}: `, el("b", {}, outcome));
}

/** @param {Run} run @param {number} step @param {number} row */
function updates(run, step, row) {
  const rate = number(Math.abs(run.coefficient(step)));
  return run.risesAndFalls(step).map((k, loses) => {
    if (k < 0) return null;
    if (run.dual) {
      const values = {
        rate,
        n: row + 1,
        what: run.recording.bias
          ? _("α of point {n}, and to its {bias}", { n: row + 1, bias: axisOfBias() })
          : _("α of point {n}", { n: row + 1 }),
      };
      const text = loses
        ? _(" loses: add −{rate} to its {what}", values)
        : _(" gains: add {rate} to its {what}", values);
      return line(named(run, k), text);
    }
    const change = `${loses ? "−" : "+"}\u00a0${rate}×x`;
    return line(
      named(run, k),
      ` ${loses ? _("loses") : _("gains")}: `,
      ...sum(run, step, k, change),
    );
  });
}

/** "old + change = new". @param {Run} run @param {number} step @param {number} k @param {string} change */
function sum(run, step, k, change) {
  const [old, fresh] = [step - 1, step].map((at) => weightsOf(run, at, k));
  if (run.points.side) return [`w ← w ${change}`];
  const relate = equals([...old, ...fresh]);
  return [
    `${vector(run.learned(old), 4)} ${change} ${relate}\u00a0`,
    el("b", {}, vector(run.learned(fresh), 4)),
  ];
}

/** The batch step that leaves `step`. @param {Run} run @param {number} step */
export function classBatch(run, step) {
  const count = plural("{count} mistake", "{count} mistakes", run.errors(step));
  const opening = run.recording.formula
    ? _("Each class adds up (1 − s)·y·x over every point, with y = +1 for its own.")
    : run.ovr
      ? _("Each class adds up y·x over its own line's mistakes.")
      : _("M holds {count}. Each adds x to its own class's Σ, and takes x from its best rival's.", {
          count,
        });
  if (step === run.recording.steps) return [line(opening), line(_("Every class's Σ is 0."))];
  const rate = number(run.coefficient(step + 1));
  const sums = run.points.classes.map((_name, k) => {
    const total = Array.from({ length: run.width }, (_value, j) =>
      run.batchSum(step + 1, k * run.width + j),
    );
    const change = `+\u00a0${rate}×${run.points.side ? "Σ" : vector(run.learned(total), 4)}`;
    return line(named(run, k), ": ", ...sum(run, step + 1, k, change));
  });
  return [line(opening), ...sums];
}
