// The line under the player: what just happened, why the run stopped, and what to try next.

import { number, vector } from "../model/format.js";
import { _, errorCount, numbered } from "../model/text.js";
import { currentRow, gainsAndLosses } from "../plots/highlights.js";
import { button, el, fill, setText } from "./dom.js";
import { marks } from "./key.js";

/** @typedef {import("../model/run.js").Run} Run */

export class Caption {
  #text = el("p", { "data-testid": "caption" });
  #offers = el("div", { class: "offers" });
  #spoken = el("p", { class: "unseen", role: "status" });
  #key = el("ul", { class: "key", "aria-label": _("Marks on the plot") });
  #said = el("div", { class: "said" }, this.#text, this.#offers);
  element = el("div", { class: "caption" }, this.#key, this.#said, this.#spoken);
  /** The line above the plots. */
  lead = el("p", { class: "lead" });
  #firstLesson = button(_("New to this? Start with lesson 1"), () =>
    this.#player.send({ do: "first_lesson" }),
  );
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  assign() {
    const { scene, picking, server } = this.#player;
    const offers = ((server && scene.offers) || []).map(({ label, changes }) =>
      button(label, () => this.#player.send({ do: "change", args: [changes] })),
    );
    const finish = button(_("Let the trainer finish"), () => this.#player.finishPicking());
    const player = this.#player;
    const lead = scene.editing && player.hides("intro") ? "" : scene.lead;
    if (!scene.previews)
      fill(
        this.lead,
        lead || null,
        !!lead && scene.editing && !player.hides("pages") && this.#firstLesson,
      );
    fill(this.#key, ...(scene.finding ? [] : marks(player)));
    fill(this.#offers, ...(picking ? [finish] : offers));
  }

  /** @param {Frame} frame */
  #isOver({ ended, tick, unit }) {
    const [run] = this.#player.runs;
    return !!run && ended && run.stepAt(tick, unit) === run.recording.steps;
  }

  /** @param {Frame} frame */
  textAt(frame) {
    return [this.#main(frame), this.#player.scene.advice].filter(Boolean).join(" ");
  }

  /** @param {Frame} frame */
  #main(frame) {
    const { scene, runs, picking } = this.#player;
    const { awaited } = this.#player.live;
    if (awaited) return _("Let go to see ρ = {rate}.", { rate: number(awaited) });
    if (scene.previews) return scene.clock.labels?.[frame.tick] ?? "";
    const fixed = scene.hint ?? scene.finding;
    if (fixed || !scene.verdict) return fixed ?? "";
    if (frame.tick === 0 && this.#player.neuron.sliders.usable && !picking) return byHand(runs[0]);
    return this.#isOver(frame) ? scene.verdict : (picking ? invitation : story)(runs[0], frame);
  }

  /** @param {Frame} frame */
  update(frame) {
    const { scene, runs, picking, clock, editor } = this.#player;
    const [[run], over] = [runs, this.#isOver(frame)];
    const drawing =
      scene.editing && editor.tool === "start" && frame.tick === 0 && !clock.playing && !over;
    const text = drawing
      ? _("Drag on the plot to draw the starting line, slide it, or turn it by a handle.")
      : this.textAt(frame);
    setText(this.#text, text);
    this.element.hidden = !text;
    this.element.dataset.tone = over && scene.verdict && !scene.finding ? toneOf(run) : "";
    this.#offers.hidden = picking ? over : !!scene.verdict && !scene.finding && !over;
    // Announcing every step of a playing run would drown a screen reader.
    if (!clock.playing) setText(this.#spoken, run ? `${this.#position(frame)} ${text}` : text);
  }

  /** @param {Frame} frame */
  #position({ tick, unit }) {
    const { scene, runs, clock } = this.#player;
    if (scene.clock.labels) return `${scene.clock.labels[tick]}.`;
    const states = runs.map((run) => {
      const [step, { name }] = [run.stepAt(tick, unit), run.recording];
      const errors = errorCount(run.errors(step));
      if (runs.length > 1) return _("{name} with {errors}", { name, errors });
      return run.kernel || run.many
        ? errors
        : _("weights {w} with {errors}", {
            w: vector(run.learned([...run.weights(step)])),
            errors,
          });
    });
    const values = { place: numbered(unit, tick), last: clock.length, states: states.join("; ") };
    if (!this.#player.showsLength) return _("Paused at {place}: {states}.", values);
    return _("Paused at {place} of {last}: {states}.", values);
  }
}

/** A relative is usually run for a set number of epochs, so its limit is no failure. @param {Run} run */
const toneOf = ({ recording: { stop, formula } }) => (formula && stop === "limit" ? "over" : stop);

/** @param {Run} run */
function byHand(run) {
  if (!run.errors(0)) return _("These weights classify every point correctly.");
  const errors = errorCount(run.errors(0));
  return _("These weights make {errors}, marked by rings. Try the sliders.", { errors });
}

/** @param {Run} run @param {Frame} frame */
function invitation(run, { tick }) {
  const errors = errorCount(run.errors(tick));
  return run.plan.margin
    ? _("You are the perceptron: click a ringed point, or one inside the band. {errors} to go.", {
        errors,
      })
    : _("You are the perceptron: click a ringed point. {errors} to go.", { errors });
}

/** @param {Run} run @param {Frame} frame */
function story(run, frame) {
  const step = run.stepAt(frame.tick, frame.unit);
  const [{ classes, side }, w] = [run.points, run.weights(step)];
  if (!run.kernel && !w.some(Boolean))
    return run.plain
      ? _("All the weights are zero, so there is no line yet: every point scores 0.")
      : _("All the weights are zero, so there is no boundary yet: every point scores 0.");
  if (!run.kernel && !run.many && !w.subarray(0, -1).some(Boolean)) {
    const name = classes[Number(w[run.width - 1] > 0)];
    return run.plain
      ? _("w₁ = w₂ = 0, so there is no line: the bias alone makes the whole plane {name}.", {
          name,
        })
      : _("Only the bias is not zero, so there is no boundary: every point is {name}.", { name });
  }
  if (frame.tick === 0 && side) return _("The start.");
  if (frame.tick === 0)
    return _("The start. Rings mark the points that these weights misclassify.");
  const row = currentRow(run, frame);
  if (row === undefined && run.recording.formula)
    return _("The updates of all the points are added up into one step.");
  if (row === undefined) return _("All the mistakes of the epoch are added up into one step.");
  const point = { n: row + 1, name: classes[run.labels[row]] };
  if (step === run.stepAt(frame.tick - 1, frame.unit))
    return _("Point {n} ({name}) is classified correctly, so nothing changes.", point);
  if (run.recording.formula) {
    const c = number(run.coefficient(step), 3);
    return run.many
      ? _(
          "Point {n} ({name}) moved the weights. This rule also learns from correctly classified points.",
          point,
        )
      : _("Point {n} ({name}) had the score y·(w·x) ≈ {s}, so w moved by c·y·x, with c ≈ {c}.", {
          ...point,
          c,
          s: number(run.lead(step - 1, row, 0).s, 3),
        });
  }
  if (run.many) return classStory(run, frame, point);
  return run.plan.margin
    ? _(
        "Point {n} ({name}) was misclassified or too close to the line, so the weights were updated.",
        point,
      )
    : run.dual
      ? _("Point {n} ({name}) was misclassified, so the weights were updated.", point)
      : _("Point {n} ({name}) was misclassified, so the weights were updated: {update}.", {
          ...point,
          update: `w ← w ${run.labels[row] ? "+" : "−"} ${number(run.coefficient(step), 3)}·x`,
        });
}

/** @param {Run} run @param {Frame} frame @param {{n: number, name: string}} point */
function classStory(run, frame, point) {
  const changes = gainsAndLosses(run, frame);
  const rivals = changes
    .filter(({ sign }) => sign === "−")
    .map(({ label }) => run.points.classes[label]);
  const values = { ...point, rival: rivals.join(", ") };
  if (!run.ovr)
    return run.plan.margin
      ? _(
          "Point {n} is “{name}”, but did not beat “{rival}” by the margin. So “{name}” gains and “{rival}” loses.",
          values,
        )
      : _(
          "Point {n} is “{name}”, but “{rival}” scored at least as high. So “{name}” gains and “{rival}” loses.",
          values,
        );
  if (run.plan.margin)
    return _("Point {n} (“{name}”) was on the wrong side of a line, or too close to it.", values);
  const own = _(
    "The line of “{name}” did not give its own point {n} a positive score, so “{name}” gains.",
    values,
  );
  const other = _(
    "The line of “{rival}” did not give a negative score to point {n}, which is “{name}”. So “{rival}” loses.",
    values,
  );
  return [rivals.length < changes.length && own, rivals.length > 0 && other]
    .filter(Boolean)
    .join(" ");
}
