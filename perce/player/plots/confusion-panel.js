// The confusion matrix: each training point by its true class, and by the class that it is given.

import { _, whole } from "../model/text.js";
import { block, write } from "./marks.js";
import { SketchPanel } from "./sketch-panel.js";

export class ConfusionPanel extends SketchPanel {
  /** @param {Frame} frame @param {Surface} surface */
  draw(frame, surface) {
    const [[run], { axes, unit }] = [this.runs, surface];
    const [{ classes }, { wrong, rivals, state }] = [run.points, run.training.in(frame)];
    const counts = classes.map(() => classes.map(() => 0));
    for (let i = 0; i < run.count; i++) counts[run.labels[i]][run.labels[i]]++;
    const largest = Math.max(...counts.flat());
    for (const i of wrong) {
      counts[run.labels[i]][run.labels[i]]--;
      counts[run.labels[i]][rivals[i]]++;
    }
    const step = state?.step ?? 0;
    const lagging = step !== run.stepAt(frame.tick, frame.unit);
    this.retitle(lagging ? _("Confusion matrix at step {step}", { step }) : _("Confusion matrix"));
    if (!frame.playing)
      this.describe(
        `${this.title}. ${counts.map((line, k) => `${classes[k]}: ${line.join(" ")}`).join("; ")}`,
      );

    const em = 12 * unit;
    const long = classes.some((name) => name.length > 2);
    const [left, top] = [(long ? 6.5 : 2.8) * em, 2.5 * em];
    const width = Math.min((axes.width - left) / classes.length, 90 * unit);
    const height = Math.min((axes.height - top) / classes.length, 60 * unit);
    const size = Math.min(16, height / unit - 2, width / unit / 1.9);
    const muted = { size: 12, colour: "muted" };
    write(surface, [left + (width * classes.length) / 2, 0.5 * em], _("predicted class"), muted);
    write(surface, [0.6 * em, top + (height * classes.length) / 2], _("true class"), {
      ...muted,
      angle: -Math.PI / 2,
    });
    for (const [k, line] of counts.entries()) {
      const [y, name] = [top + (k + 0.5) * height, { size, weight: 600 }];
      if (size > 7) {
        write(surface, [left + (k + 0.5) * width, top - 0.7 * em], classes[k], {
          ...name,
          room: width,
        });
        write(surface, [left - 4, y], classes[k], {
          ...name,
          align: "right",
          room: left - 1.5 * em,
        });
      }
      for (const [j, count] of line.entries()) {
        const cell = {
          left: left + j * width,
          top: y - height / 2,
          width: width - 1,
          height: height - 1,
        };
        const strength = 0.1 + 0.4 * Math.sqrt(count / largest);
        block(
          surface,
          cell,
          count ? (j === k ? "answer" : "error") : "surface",
          count ? strength : 1,
        );
        if (count && size > 7)
          write(surface, [cell.left + width / 2, y], whole(count), { size, room: width - 1 });
      }
    }
  }
}
