// The steps around the playhead, as a textbook would list them. A click on one goes there.

import { abridged, number } from "../model/format.js";
import { biasValue } from "../model/notation.js";
import { _, rewritten, whole } from "../model/text.js";
import { weightNames } from "./arithmetic.js";
import { button, el, fill, table, tableRow } from "./dom.js";

const ROWS = 5;

export class Trace {
  element = el("div", { class: "steps", "data-testid": "trace" });
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  /** @param {number} current */
  update(current) {
    const [run] = this.#player.runs;
    const last =
      this.#player.picking || this.#player.beats.suspense ? current : run.recording.steps;
    const first = Math.max(0, Math.min(current - Math.floor(ROWS / 2), last - ROWS + 1));
    const { picked, kernel, many, points } = run;
    const classHeads = picked ? [_("Gains"), _("Loses")] : [];
    const heads = many ? classHeads : kernel ? [rewritten("b")] : weightNames(run);
    /** @param {number} step */
    const changes = (step) => {
      if (many)
        return (picked ? run.risesAndFalls(step) : []).map(
          (k) => (step && points.classes[k]) || "–",
        );
      const w = [...run.weights(step)];
      return abridged(kernel ? w.map(biasValue) : run.learned(w)).map((value) =>
        value === null ? "…" : number(value, 4),
      );
    };
    const rows = [];
    for (let step = first; step < first + ROWS && step <= last; step++) {
      const cause = picked ? _("point {n}", { n: picked[step - 1] + 1 }) : _("all");
      const cells = [whole(run.epochOf(step)), cause].map((cell) => (step ? cell : "–"));
      const seek = button(whole(step), () => {});
      seek.setAttribute("aria-label", _("Go to step {step}", { step }));
      const onclick = () => this.#player.seekStep(step);
      const state = { onclick, "aria-current": step === current ? "step" : undefined };
      rows.push(tableRow([...cells, ...changes(step)], seek, state));
    }
    const hadFocus = this.element.contains(document.activeElement);
    fill(
      this.element,
      table(
        _("Trace"),
        [_("Step"), _("Epoch"), run.recording.formula ? _("Point") : _("Mistake"), ...heads],
        rows,
      ),
    );
    if (hadFocus) rows[current - first].querySelector("button")?.focus();
  }
}
