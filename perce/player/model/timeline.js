// How the clock's ticks relate to a run's steps, visits and epochs.

/** @typedef {import("../player.js").Player} Player */

/** The tick at which a step is taken. @param {Player} player @param {number} step */
export function tickOf({ clock, runs: [run] }, step) {
  if (clock.unit !== "visit") return step;
  return (run.visits[Math.min(step, run.recording.steps) - 1] ?? -1) + 1;
}

/** The end of this epoch, or of the one before. @param {Player} player @param {1 | -1} direction */
export function epochEnd({ clock: { tick, unit }, runs }, direction) {
  if (runs.length !== 1 || unit === "run") return tick + direction;
  const [run] = runs;
  if (unit === "visit") {
    const epochs = tick / run.recording.visitsPerEpoch;
    return (
      (direction > 0 ? Math.floor(epochs) + 1 : Math.ceil(epochs) - 1) *
      run.recording.visitsPerEpoch
    );
  }
  const epoch = run.epochOf(direction > 0 ? Math.min(tick + 1, run.recording.steps) : tick);
  return run.stepAt(direction > 0 ? epoch : epoch - 1, "epoch");
}

/** Set what the clock counts and how far, staying on the same step.
 * @param {Player} player @param {boolean} slow */
export function fitClock(player, slow) {
  const { scene, clock, picking, requestedStep } = player;
  const [run] = scene.runs;
  const visited = slow && !picking && run?.visited;
  const unit = visited ? "visit" : scene.clock.unit;
  let { requestedTick } = clock;
  if (unit !== clock.unit) {
    clock.unit = unit;
    if (requestedTick !== Infinity) requestedTick = tickOf(player, requestedStep);
  }
  let length = scene.clock.length;
  if (visited) length = Math.min(visited.repeats ? Infinity : visited.rows.length, run.visitCount);
  else if (picking && !scene.previews) length = scene.editing?.picks ?? 0;
  clock.resize(length, !scene.unfinished, requestedTick);
}
