// The numbers behind one step, set out so that they can be checked by hand.

import {
  abridged,
  clean,
  equals,
  factor,
  isShort,
  number,
  signed,
  vector,
  weightName,
} from "../model/format.js";
import { similarity } from "../model/kernel.js";
import { biasValue, hasThreshold, hasZeroOne, labelOf } from "../model/notation.js";
import { _, errorCount, plural, rewritten } from "../model/text.js";
import { el, table, tableRow } from "./dom.js";

/** @typedef {import("../model/run.js").Run} Run */

const MOST_TERMS = 4;

/** @param {import("./dom.js").Child[]} parts */
export const line = (...parts) => el("p", {}, ...parts);

/** A sum, without the noise that is left where its terms cancel. @param {number[]} terms */
function total(terms) {
  const sum = terms.reduce((sofar, term) => sofar + term, 0);
  return clean(sum, 10 * Math.max(0, ...terms.map(Math.abs)));
}

/** The names of the weights that a vector shows. @param {Run} run */
export const weightNames = (run) =>
  abridged(
    run.learned(
      Array.from({ length: run.width }, (_name, j) =>
        j < run.width - 1 ? weightName(j) : rewritten("b"),
      ),
    ),
  ).map((name) => name ?? "…");

/** @param {Run} run @param {number} row @param {string} ending */
export function pointLine(run, row, ending) {
  const [x, n] = [[...run.row(row)], { n: row + 1 }];
  const name = run.recording.scaling ? _("Point {n}, standardised: ", n) : _("Point {n}: ", n);
  const shown = run.dual ? x.slice(0, -1) : run.learned(x);
  return line(
    el("b", {}, name),
    run.points.side ? ending : `x ${equals(x)} ${vector(shown)}, ${ending}`,
  );
}

/** w·x, term by term. @param {Run} run @param {number[]} w @param {number[]} x */
export function products(run, w, x) {
  const terms = w.map((weight, j) =>
    j < w.length - 1 ? `${factor(weight)}×${factor(x[j])}` : biasTerm(weight),
  );
  return abridged(run.learned(terms))
    .map((term) => term ?? "…")
    .join(" + ")
    .replace(/^\(([^()]*)\)/, "$1");
}

/** The bias's term of a score. @param {number} b */
const biasTerm = (b) => (hasThreshold() ? `${factor(biasValue(b))}×(−1)` : factor(b));

/**
 * Why `row` was or was not a mistake for the weights at `step`, and the update if it was.
 * @param {Run} run @param {number} step @param {number} row @param {boolean} updates
 */
export function oneVisit(run, step, row, updates) {
  const [x, y] = [[...run.row(row)], 2 * run.labels[row] - 1];
  const score = run.lead(step, row, run.plan.margin).s;
  const { name, terms, figures } = run.dual ? dualScore(run, step, row) : primalScore(run, step, x);
  const { margin } = run.plan;
  const tie = margin ? _(", on the margin") : _(", on the line");
  const relation = score === margin ? tie : ` ${score > margin ? ">" : "<"} ${number(margin)}`;
  const { formula } = run.recording;
  const outcome = updates ? (margin && score > 0 ? _("too close") : _("a mistake")) : _("correct");
  const relate = equals([...figures, score]);
  const predicts = hasZeroOne() && !formula && !margin && !run.dual;
  const signedScore = `${rewritten("y·")}(${name}) ${equals([score])} ${number(score)}${relation}: `;
  const lines = [
    pointLine(run, row, `y = ${labelOf(y)}`),
    line(`${name} ${relate} ${terms} ${relate}\u00a0${number(score * y)}`),
    formula
      ? line(`${rewritten("s = y·(w·x)")} ${reading(score)}`)
      : line(predicts ? prediction(run, score, y, updates) : signedScore, el("b", {}, outcome)),
    formula && updates && coefficientLine(run, step + 1, row, score),
  ];
  if (!updates) return [...lines, line(_("Nothing changes."))];
  const rate = run.coefficient(step + 1);
  if (run.dual) return [...lines, ...dualUpdate(run, step, row, rate)];
  const change = x.map((value) => rate * y * value);
  return [
    ...lines,
    addition(
      run,
      step,
      `+ ${formula ? "c" : number(rate)} × (${predicts ? `${labelOf(y)} − ${labelOf(-y)}` : signed(y)}) × x`,
      change,
    ),
    answerLine(run, step + 1),
  ];
}

/** The test as courses with labels 0 and 1 write it.
 * @param {Run} run @param {number} score @param {number} y @param {boolean} wrong */
function prediction(run, score, y, wrong) {
  const text = `ŷ = ${labelOf(wrong ? -y : y)} ${wrong ? "≠" : "="} y: `;
  return score || run.plan.onLine ? text : _("On the line, which counts as {text}", { text });
}

/** A relative's c, with its numbers filled in.
 * @param {Run} run @param {number} step @param {number} row @param {number} s */
export function coefficientLine(run, step, row, s) {
  const [rate, c] = [run.rateIn(run.epochOf(step)), run.coefficient(step)];
  const square = clean(
    run.row(row).reduce((sum, x) => sum + x * x, 0) * (run.many && !run.ovr ? 2 : 1),
  );
  const values = { rate: number(rate), s: factor(s), x_squared: number(square) };
  const filled = _(run.recording.formula ?? "", values)
    .replace("·", "×")
    .replace(/\((\([^()]*\))\)/, "$1");
  const relate = equals([rate, s, c]);
  return line(`c ${relate} ${filled} ${relate}\u00a0`, el("b", {}, number(c)));
}

/** Batch Adaline's step that leaves `step`. @param {Run} run @param {number} step */
function everyPoint(run, step) {
  const sum = Array.from({ length: run.width }, (_sum, j) => run.batchSum(step + 1, j));
  const [rate, listed] = [run.coefficient(step + 1), run.count <= MOST_TERMS ? run.count : 2];
  const points = Array.from({ length: listed }, (_line, i) => {
    const { s } = run.lead(step, i, 0);
    return line(
      `${_("point {n}", { n: i + 1 })}: s ${reading(s)}, 1 − s ${reading(clean(1 - s, 1))}`,
    );
  });
  return [
    line(el("b", {}, _("Every point adds (1 − s)·y·x to Σ"))),
    ...points,
    listed < run.count && line(_("and {n} more", { n: run.count - listed })),
    line(`Σ ${equals(sum)} ${vector(run.learned(sum))}`),
    addition(
      run,
      step,
      `+ ${number(rate)} × Σ`,
      sum.map((value) => rate * value),
    ),
  ];
}

/** The batch step that leaves `step`. @param {Run} run @param {number} step */
export function oneBatch(run, step) {
  if (run.recording.formula) return everyPoint(run, step);
  const mistakes = [...run.mistakes(step)];
  /** @param {number} i */
  const signedRow = (i) =>
    run.learned([...run.row(i)].map((value) => value * (2 * run.labels[i] - 1) + 0));
  // Mistakes that cancel make no step, so the log has no sum for them.
  const sum = Array.from({ length: run.width }, (_sum, j) =>
    step < run.recording.steps ? run.batchSum(step + 1, j) : 0,
  );
  const count = plural("{count} mistake", "{count} mistakes", mistakes.length);
  const listed = mistakes.length <= MOST_TERMS ? mistakes : mistakes.slice(0, 2);
  const rate = run.coefficient(step + 1);
  return [
    line(
      el(
        "b",
        {},
        run.recording.scaling
          ? _("The set M holds {count}, standardised", { count })
          : _("The set M holds {count}", { count }),
      ),
    ),
    ...listed.map((i) =>
      line(
        `${_("point {n}", { n: i + 1 })}: ${rewritten("y·(w·x)")} ${reading(run.lead(step, i, 0).s)}, ${rewritten("y·x")} ${equals(signedRow(i))} ${vector(signedRow(i))}`,
      ),
    ),
    listed.length < mistakes.length &&
      line(_("and {n} more", { n: mistakes.length - listed.length })),
    line(`${rewritten("Σ y·x")} ${equals(sum)} ${vector(run.learned(sum))}`),
    step < run.recording.steps &&
      addition(
        run,
        step,
        `+ ${number(rate)} × Σ`,
        sum.map((value) => rate * value),
      ),
  ];
}

/** @param {Run} run @param {number} step */
const biasAt = (run, step) => run.weights(step).at(-1) ?? 0;

/** @param {number} value */
const reading = (value) => `${equals([value])} ${number(value)}`;

/** @param {Run} run @param {number} step @param {number[]} x */
function primalScore(run, step, x) {
  const w = [...run.weights(step)];
  return { name: "w·x", terms: products(run, w, x), figures: [...w, ...x] };
}

/** @param {Run} run @param {number} step @param {number} row */
function dualScore(run, step, row) {
  const [x, start] = [run.row(row), [...run.weights(0).subarray(0, -1)]];
  const [alpha, bias] = [run.alpha(step), biasAt(run, step)];
  const used = [...alpha.keys()].filter((j) => alpha[j] > 0);
  const pairs = used.map((j) => [
    clean(alpha[j]) * (2 * run.labels[j] - 1),
    clean(similarity(run.recording, run.row(j), x)),
  ]);
  const sum = total(pairs.map(([weight, likeness]) => weight * likeness));
  const few = used.length <= MOST_TERMS;
  const terms = few
    ? pairs.map((pair) => pair.map(factor).join("×"))
    : [_("{sum} ({n} terms)", { sum: number(sum), n: used.length })];
  const fromStart = total(start.map((weight, j) => weight * x[j]));
  if (start.some(Boolean)) terms.unshift(number(fromStart));
  const figures = [...(few ? pairs.flat() : [sum]), fromStart, bias];
  return {
    name: _("score"),
    terms: run.learned([...terms, biasTerm(bias)]).join(" + ") || "0",
    figures,
  };
}

/** @param {Run} run @param {number} step @param {number} row @param {number} rate */
function dualUpdate(run, step, row, rate) {
  const [alpha, before, after] = [run.alpha(step)[row], biasAt(run, step), biasAt(run, step + 1)];
  return [
    line(
      `${_("α of point {n}", { n: row + 1 })}: ${number(alpha)} + ${number(rate)} ${equals([alpha, rate, alpha + rate])} `,
      el("b", {}, number(alpha + rate)),
    ),
    run.recording.bias &&
      line(
        `${rewritten("b")}: ${number(biasValue(before))} ${hasThreshold() ? "−" : "+"} ${number(rate)}×${factor(2 * run.labels[row] - 1)} ${equals([before, rate, after])} `,
        el("b", {}, number(biasValue(after))),
      ),
  ];
}

/** Old weights, change and new weights in columns.
 * @param {Run} run @param {number} step @param {string} label @param {number[]} added */
function addition(run, step, label, added) {
  const [before, change, after] = [run.weights(step), added, run.weights(step + 1)].map((all) =>
    run.learned([...all]),
  );
  /** @type {string[][]} */
  const columns = abridged([...change.keys()]).map((j) => {
    if (j === null) return ["…", "…", "…"];
    const part = change[j];
    const column = [before[j], part, after[j]];
    if (column.every(isShort)) return column.map((value) => number(value));
    if (column.some((value) => Math.abs(value) > 1e9))
      return column.map((value) => number(value, 4));
    // Round old and new alike and show their difference, so that the column still adds up.
    const size = Math.max(Math.abs(before[j]), Math.abs(after[j]), 1e-30);
    const magnitude = Math.max(Math.min(size, Math.abs(part) * 100 || size), size * 1e-4);
    const decimals = Math.max(0, 4 - Math.floor(Math.log10(magnitude)));
    const [old, fresh] = [before[j], after[j]].map((value) => Number(value.toFixed(decimals)));
    return [old, fresh - old, fresh].map((value) => value.toFixed(decimals).replace("-", "−"));
  });
  const exact = [...before, ...change, ...after].every(isShort);
  const rows = [_("old w"), label, _("new w")].map((name, k) =>
    tableRow(
      columns.map((column) => column[k]),
      name,
    ),
  );
  const sum = table(_("The update"), [exact ? "" : _("rounded"), ...weightNames(run)], rows);
  sum.className = "addition";
  return sum;
}

/** What the step does to the pocket or the average. @param {Run} run @param {number} step */
export function answerLine(run, step) {
  if (run.recording.answer === "mean" && !run.many) {
    const [mean, visits] = [
      run.learned([...run.answer(step)]),
      plural("{count} visit", "{count} visits", run.visitsUntil(step)),
    ];
    return line(
      `${_("Mean of w over the first {visits}", { visits })} ${equals(mean)} ${vector(mean)}`,
    );
  }
  if (run.recording.answer === "vote" && !run.ovr)
    return line(
      plural(
        "The new weights last {count} visit, so they get that many votes.",
        "The new weights last {count} visits, so they get that many votes.",
        run.votes(step, 0),
      ),
    );
  if (run.recording.answer !== "best" || run.ovr) return null;
  const [errors, best] = [run.errors(step), run.answerErrors(step - 1)];
  return line(
    _("These weights make {errors}, and the pocket's {best}: ", {
      errors: errorCount(errors),
      best,
    }),
    el("b", {}, errors < best ? _("they go in the pocket") : _("the pocket stays")),
  );
}
