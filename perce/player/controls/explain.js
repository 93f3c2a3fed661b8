// Explain this step: the pseudocode with its live line, the arithmetic, and the trace.

import { number, vector } from "../model/format.js";
import { _, errorCount, rewritten } from "../model/text.js";
import { currentRow } from "../plots/highlights.js";
import { oneBatch, oneVisit } from "./arithmetic.js";
import { classBatch, classVisit } from "./class-arithmetic.js";
import { el, fill, table, tableRow } from "./dom.js";
import { Trace } from "./trace.js";

/** @typedef {import("../model/run.js").Run} Run */

export class Explain {
  #code = el("ol", { class: "code", "aria-label": _("Pseudocode") });
  #working = el("div", { class: "working", "data-testid": "working" });
  #gram = el("div", { class: "gram" });
  #slow = el("input", { type: "checkbox" });
  #slowLabel = el(
    "label",
    { class: "slow" },
    this.#slow,
    _("Slow: also stop at correctly classified points"),
  );
  #shown = "";
  #trace;
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    this.#trace = new Trace(player);
    this.#slow.addEventListener("change", () => player.setSlow(this.#slow.checked));
    const parts = [this.#slowLabel, this.#code, this.#working, this.#gram, this.#trace.element];
    this.element = el("div", { class: "explain" }, ...parts);
  }

  assign() {
    const { runs, picking, clock } = this.#player;
    const [run] = runs;
    this.#shown = "";
    this.#code.hidden = this.#gram.hidden = false;
    fill(
      this.#code,
      ...(run?.recording.code ?? []).map(([role, text]) => el("li", { "data-role": role }, text)),
    );
    fill(this.#gram, run?.recording.gram && gramTable(run.recording.gram, run.count));
    this.#slowLabel.hidden = !run?.recording.visited || picking;
    this.#slow.checked = clock.unit === "visit";
  }

  /** @param {Frame} frame */
  update(frame) {
    const [run] = this.#player.runs;
    const step = run.stepAt(frame.tick, frame.unit);
    const updated = frame.tick > 0 && step > run.stepAt(frame.tick - 1, frame.unit);
    const lit = litRoles(run, frame, step, updated);
    for (const item of this.#code.children) {
      item.classList.toggle("lit", lit.includes(item.getAttribute("data-role") ?? ""));
    }
    if (this.#shown === frame.tick + frame.unit) return;
    this.#shown = frame.tick + frame.unit;
    fill(this.#working, ...workingAt(run, frame));
    // On a projector, the arithmetic matters more than the pseudocode.
    const side = /** @type {Element} */ (this.element.parentElement);
    for (const part of this.#player.presenter.on ? [this.#code, this.#gram] : [])
      part.hidden ||= side.scrollHeight > side.clientHeight + 1;
    this.#trace.update(step);
  }
}

/** @param {Run} run @param {Frame} frame @param {number} step @param {boolean} updated */
function litRoles(run, { tick, from, mix, ended }, step, updated) {
  if (tick === 0) return ["start"];
  const roles = ["test"];
  // A step is a test and then an update, so the test has the first part of the glide.
  if (updated && !(from < tick && mix < 0.4)) {
    roles[0] = "update";
    if (run.recording.answer === "best" && run.pocketed(step).includes(step)) roles.push("best");
  }
  roles.push("mean");
  if (
    ended &&
    step === run.recording.steps &&
    ["converged", "settled"].includes(run.recording.stop)
  )
    roles.push("stop");
  return roles;
}

/** The arithmetic that led to this frame. @param {Run} run @param {Frame} frame */
export function workingAt(run, frame) {
  const step = run.stepAt(frame.tick, frame.unit);
  const updated = frame.tick > 0 && step > run.stepAt(frame.tick - 1, frame.unit);
  const row = currentRow(run, frame);
  const [before, batch] = [
    updated ? run.stepAt(frame.tick - 1, frame.unit) : step,
    run.many ? classBatch : oneBatch,
  ];
  if (row !== undefined)
    return run.many ? classVisit(run, before, step, row) : oneVisit(run, before, row, updated);
  if (step > 0) return batch(run, step - 1);
  const [w, zeros] = [run.weights(0), !run.weights(0).some(Boolean)];
  let start = `w = ${vector(run.learned([...w]))}`;
  if (run.many) start = zeros ? _("all weights 0") : _("with the given weights");
  if (run.kernel) start = rewritten("α = 0, b = 0");
  const opening = el(
    "p",
    {},
    _("The start, {start}, makes {errors}.", { start, errors: errorCount(run.errors(0)) }),
  );
  // Mistakes that cancel at once make no step, and this is the only place to show why.
  return run.recording.stop === "cycle" && !run.recording.steps
    ? [opening, ...batch(run, 0)]
    : [opening];
}

/** @param {Numbers} gram @param {number} count */
function gramTable(gram, count) {
  const numbers = Array.from({ length: count }, (_, i) => String(i + 1));
  const rows = numbers.map((name, i) =>
    tableRow(
      Array.from(gram.subarray(i * count, (i + 1) * count), (value) => number(value, 2)),
      name,
    ),
  );
  return table(_("Gram matrix"), [_("Gram"), ...numbers], rows);
}
