// The numbers behind the curves: a count or a loss by step, or at the end of each epoch.

/** @typedef {import("./run.js").Run} Run */
/** @typedef {{x: number[], y: number[]}} Series */

/** @param {Run} run @param {"errors" | "answer" | "held" | "loss"} kind @param {boolean} byEpoch
 * @param {number} lastStep @returns {Series} */
export function seriesOf(run, kind, byEpoch, lastStep) {
  const { curve, losses, steps, epochs } = run.recording;
  /** @type {Series} */
  const series = { x: [], y: [] };
  const [known, counts] =
    kind === "loss" ? [losses?.x, losses?.y ?? []] : [curve.steps, curve[kind] ?? curve.errors];
  for (let k = 0; k < counts.length; k++) {
    const step = known ? known[k] : k;
    if (step > lastStep) break;
    // These weights are in place at the end of every epoch from their own until the next step's.
    const first = byEpoch ? run.epochOf(step) : step;
    const last = byEpoch ? (step < steps ? run.epochOf(step + 1) - 1 : epochs) : step;
    for (let x = first; x <= last; x = x < last && epochs > 50 ? last : x + 1) {
      series.x.push(x);
      series.y.push(counts[k]);
    }
  }
  return series;
}

/** @param {Run} run @param {number} lastStep @returns {Series} */
export function updateSeries(run, lastStep) {
  const { epochs, steps } = run.recording;
  const length = lastStep < steps ? run.epochOf(lastStep) : epochs;
  const y = Array.from({ length }, () => 0);
  for (let step = 1; step <= Math.min(lastStep, steps); step++) y[run.epochOf(step) - 1]++;
  return { x: y.map((_count, k) => k + 1), y };
}

/** Where several values share a few pixels: their lowest, mean and highest.
 * @param {Series} series @param {(x: number) => number} binOf */
export function bands({ x, y }, binOf) {
  /** @type {{x: number, low: number, mean: number, high: number}[]} */
  const found = [];
  for (let first = 0, last = 0; first < x.length; first = last) {
    let [low, sum, high] = [Infinity, 0, -Infinity];
    for (const bin = binOf(x[first]); last < x.length && binOf(x[last]) === bin; last++) {
      low = Math.min(low, y[last]);
      high = Math.max(high, y[last]);
      sum += y[last];
    }
    found.push({ x: (x[first] + x[last - 1]) / 2, low, mean: sum / (last - first), high });
  }
  return found;
}
