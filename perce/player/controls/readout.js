// The figures at the playhead.

import { number, vector } from "../model/format.js";
import { biasValue } from "../model/notation.js";
import { _, errorCount, numbered, whole } from "../model/text.js";
import { DASHES } from "../plots/marks.js";
import { weightNames } from "./arithmetic.js";
import { button, el, fill, setText, table, tableRow } from "./dom.js";
import { TERMS } from "./help.js";

/** @typedef {import("../model/run.js").Run} Run */
/** @typedef {[name: string, read: (step: number, frame: Frame) => string, kind: string, after?: (step: number, frame: Frame) => string]} Figure */

const MOST_WEIGHTS = 6;

export class Readout {
  element = el("div", { class: "readout" });
  /** @type {((frame: Frame) => void)[]} */
  #updates = [];
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    // Weights may take one line or two. The room stays taken, so that the curve below is still.
    let lastWidth = 0;
    new ResizeObserver(([{ contentRect: box }]) => {
      this.element.style.minHeight = box.width === lastWidth ? `${box.height}px` : "";
      lastWidth = box.width;
    }).observe(this.element);
  }

  assign() {
    const player = this.#player;
    const { runs, scene } = player;
    this.#updates = [];
    this.element.style.minHeight = "";
    const shown = ["grid", "gallery"].includes(scene.layout) ? [] : runs;
    const lists = shown.map((run) =>
      el(
        "dl",
        { class: Math.max(run.recording.steps, run.count) > 999 ? "long" : "" },
        ...figures(run, player).map((f) => this.#figure(run, f)),
      ),
    );
    fill(this.element, scene.layout === "grid" && this.#standings(player), ...lists);
  }

  /** @param {Frame} frame */
  update(frame) {
    for (const update of this.#updates) update(frame);
  }

  /** The same figures as names and values, for an export. @param {Frame} frame */
  lines(frame) {
    const { runs, scene } = this.#player;
    return runs.flatMap((run) => {
      const step = run.stepAt(frame.tick, frame.unit);
      const standing = `${numbered("step", step)}, ${errorCount(run.countIn("errors", frame).count)}`;
      const answer = _("{standing} (result: {n})", { standing, n: run.answerErrors(step) });
      if (scene.layout === "grid")
        return [[run.recording.name, run.recording.answer === "last" ? standing : answer]];
      const shown = scene.layout === "gallery" ? [] : figures(run, this.#player);
      return shown.map(([name, read, , after]) => [
        name,
        `${read(step, frame)} ${after?.(step, frame) ?? ""}`,
      ]);
    });
  }

  /** Text that follows the playhead. @param {Run} run @param {Figure[1]} read */
  #live(run, read) {
    const text = document.createTextNode("0"); // Takes its room before the curve is measured.
    this.#updates.push((frame) => setText(text, read(run.stepAt(frame.tick, frame.unit), frame)));
    return text;
  }

  /** @param {Run} run @param {Figure} figure */
  #figure(run, [name, read, kind, after]) {
    const value = el(
      "dd",
      {},
      this.#live(run, read),
      after && el("small", {}, " ", this.#live(run, after)),
    );
    const title = Object.values(TERMS).find(([term]) => name.startsWith(_(term)))?.[1];
    return el("div", { class: kind }, el("dt", { title: title && _(title) }, name), value);
  }

  /** @param {import("../player.js").Player} player */
  #standings(player) {
    const answers = player.runs.some((run) => run.recording.answer !== "last");
    const rows = player.runs.map((run, k) => {
      const { name } = run.recording;
      const open = button("", () => player.open(k));
      open.title = _("Open {name} in the playground", { name });
      open.append(swatch(k), el("span", { class: "run-name" }, name));
      const done = { converged: " ✓", settled: " ✓", diverged: " ✗" }[run.recording.stop] ?? "";
      const step = this.#live(run, (at) => whole(at) + (at === run.recording.steps ? done : ""));
      const errors = this.#live(run, (at, frame) => countAt(run, "errors", at, frame));
      const answer = answers && this.#live(run, (at, frame) => countAt(run, "answer", at, frame));
      return tableRow(answer ? [step, errors, answer] : [step, errors], open);
    });
    const head = answers ? [_("Errors of w"), _("Errors of result")] : [_("Errors")];
    return table(_("The runs at the playhead"), [_("Run"), _("Step"), ...head], rows);
  }
}

/** A count, with its own step where that is not the playhead's.
 * @param {Run} run @param {"errors" | "answer"} kind @param {number} at @param {Frame} frame */
function countAt(run, kind, at, frame) {
  // Of the step that the table names, as on the curve, and not of a line that still glides.
  const { count, step } = run.countIn(kind, frame.mix < 1 ? { ...frame, mix: 1 } : frame);
  return step === at ? whole(count) : _("{count} at step {step}", { count, step });
}

/** @param {Run} run @param {import("../player.js").Player} player @returns {Figure[]} */
function figures(run, player) {
  const [{ bound, layout }, { picking, showsLength }] = [player.scene, player];
  // Kernel runs that differ only in scale are sent once, so their bias is not each stop's own.
  if (layout === "live")
    return [...previewFigures(run, player), ...(run.kernel ? [] : weightFigures(run, false))];
  const { steps, epochs, answer, variant } = run.recording;
  /** While the run trains, or the class picks or predicts, there is no total yet.
   * @param {number} total */
  const outOf = (total) => (picking || !showsLength ? "" : _("of {total}", { total }));
  const most =
    bound === undefined || !player.clock.complete
      ? outOf(steps)
      : _("of {steps}, bound {bound}", { steps, bound });
  /** @param {string} name @param {"errors" | "answer" | "held"} kind @param {number} total @param {string} size @returns {Figure} */
  const counted = (name, kind, total, size) => [
    name,
    (_step, frame) => whole(run.countIn(kind, frame).count),
    size,
    (at, frame) => {
      const { step } = run.countIn(kind, frame);
      return step === at ? _("of {total}", { total }) : _("at step {step}", { step });
    },
  ];
  /** @type {Figure[]} */
  const all = [
    [_("Step"), whole, "", () => most],
    [_("Epoch"), (_step, frame) => whole(run.epochAt(frame)), "minor", () => outOf(epochs)],
    counted(_("Errors"), "errors", run.count, ""),
    [_("Rate"), (_step, frame) => number(run.rateIn(run.epochAt(frame)), 3), "minor"],
    ...weightFigures(run, layout === "theory"),
  ];
  if (layout === "theory") return all;
  /** @param {number} step */
  const answerAt = (step) =>
    `${vector(run.learned([...run.answer(step)]), 4)}, ${errorCount(run.answerErrors(step))}`;
  if (run.answersWithWeights && !run.many && run.width <= MOST_WEIGHTS)
    all.push([_("Result ({variant})", { variant }), answerAt, "wide"]);
  else if (answer !== "last")
    all.push(counted(_("Errors ({variant})", { variant }), "answer", run.count, "wide inline"));
  if (run.recording.formula && !run.training.heavy)
    all.push([_("Loss"), (step) => number(run.loss(step), 3), "wide inline"]);
  const held = run.labels.length - run.count;
  if (held)
    all.push(
      counted(
        answer === "last" ? _("Held-out errors") : _("Held out ({variant})", { variant }),
        "held",
        held,
        "wide inline",
      ),
    );
  /** @param {(claims: number) => boolean} wanted @returns {Figure[1]} */
  const claimed = (wanted) => (step) => whole(run.training.at(step).claims().filter(wanted).length);
  if (run.ovr && run.points.features.length < 3) {
    all.push([_("Positive for several lines"), claimed((claims) => claims > 1), "wide inline"]);
    all.push([_("Positive for no line"), claimed((claims) => claims === 0), "wide inline"]);
  }
  return all;
}

/** How the run ends at the rate under the pointer.
 * @param {Run} run @param {import("../player.js").Player} player @returns {Figure[]} */
function previewFigures(run, { live }) {
  const end = () => _("at the end");
  return [
    [_("Steps"), () => whole(live.preview?.steps ?? 0), "", end],
    [_("Epochs"), () => whole(live.preview?.epochs ?? 0), "minor", end],
    [
      _("Errors"),
      () => whole(live.preview?.errors ?? 0),
      "",
      () => _("of {total}", { total: run.count }),
    ],
    [_("Rate"), () => number(live.preview?.rho ?? 0), "minor"],
  ];
}

/** The weights, if there are few enough to read. @param {Run} run @param {boolean} brief @returns {Figure[]} */
function weightFigures(run, brief) {
  const { scaling } = run.recording;
  const units = scaling ? _("standardised units") : _("plot units");
  if (run.kernel)
    return run.many
      ? []
      : [
          [
            _("Bias b, kernel on {units}", { units }),
            (step) => number(biasValue(run.weights(step)[0])),
            "wide",
          ],
        ];
  if (
    run.many ? brief || run.size > 12 || run.points.features.length > 3 : run.width > MOST_WEIGHTS
  )
    return [];
  const names = weightNames(run).join(", ");
  const title = scaling
    ? _("Weights ({names}), standardised", { names })
    : _("Weights ({names})", { names });
  /** @param {number} step */
  const read = (step) =>
    Array.from({ length: run.vectors }, (_line, k) => {
      const w = run.learned([...run.weights(step).subarray(k * run.width, (k + 1) * run.width)]);
      return run.many ? `${run.points.classes[k].slice(0, 12)} ${vector(w, 3)}` : vector(w, 4);
    }).join("\n");
  return [[brief && !scaling ? "w" : title, read, run.many ? "wide list" : "wide"]];
}

/** A sample of run k's line. @param {number} k */
function swatch(k) {
  const sample = el("span", { class: "swatch", "aria-hidden": "true" });
  const dashes = DASHES[k].join(" ");
  sample.innerHTML = `<svg viewBox="0 0 30 6"><path d="M2 3h28" stroke="var(--run${k})" stroke-dasharray="${dashes}"/></svg>`;
  return sample;
}
