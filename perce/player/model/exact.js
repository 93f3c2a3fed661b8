// Decimal arithmetic, for the rare point whose side floats leave open. See perce/learn/exact.py.
// A number is a bigint in units of 10^−DECIMAL_PLACES.

/** @typedef {import("./run.js").Run} Run */

const DECIMAL_PLACES = 300;
const ONE = 10n ** BigInt(DECIMAL_PLACES);
/** Above the error of rounded quotients and roots, and below any product of typed decimals. */
const ZERO = 10n ** BigInt(DECIMAL_PLACES - 120);
const CHECKPOINT_INTERVAL = 256;
/** Each doubles the correct digits, from the 15 of a float. */
const NEWTON_STEP_COUNT = 5;

/** The decimal that was typed. @param {number} value */
export function toFixedPoint(value) {
  if (Number.isSafeInteger(value)) return BigInt(value) * ONE;
  const [digits, exponent] = value.toExponential(14).split("e");
  return BigInt(digits.replace(".", "")) * 10n ** BigInt(DECIMAL_PLACES + Number(exponent) - 14);
}

/** @param {bigint[]} a @param {bigint[]} b */
export function computeDotProduct(a, b) {
  return a.reduce((sum, value, j) => sum + value * b[j], 0n) / ONE;
}

/** A float on the same side of `margin` as `score`, or equal to it for a tie.
 * @param {bigint} score @param {number} margin */
export function roundScore(score, margin) {
  const gap = score - toFixedPoint(margin);
  if (gap < ZERO && gap > -ZERO) return margin;
  const value = Number(`${score}e-${DECIMAL_PLACES}`);
  return value === margin ? margin * (1 + (gap > 0 ? 1 : -1) * Number.EPSILON) : value;
}

/** The square root of an integer. @param {bigint} integer */
function computeSquareRoot(integer) {
  let root = toFixedPoint(Math.sqrt(Number(integer)));
  for (let k = 0; k < NEWTON_STEP_COUNT; k++) root = (root + (integer * ONE * ONE) / root) / 2n;
  return root;
}

/** A run's rows and weights in decimals. */
export class ExactRun {
  #run;
  /** For each standardised feature, x becomes (x·multiplier − total)·unit. */
  #scaling;
  /** @type {bigint[][]} */
  #rows = [];
  /** @type {bigint[][]} */
  #weightCheckpoints;
  /** @type {bigint[][]} */
  #momentCheckpoints;
  #latest = { step: -1, weights: /** @type {bigint[]} */ ([]) };

  /** @param {Run} run */
  constructor(run) {
    const { scaling, log } = run.recording;
    this.#run = run;
    this.#scaling = scaling?.moments?.map(([multiplier, total, square]) => ({
      multiplier: BigInt(multiplier),
      total: BigInt(total) * ONE,
      unit: (ONE * ONE) / computeSquareRoot(BigInt(square)),
    }));
    const start = run.kernel
      ? new Array(run.vectors * run.count).fill(0n)
      : Array.from(log.start.subarray(0, run.size), toFixedPoint);
    this.#weightCheckpoints = [start];
    this.#momentCheckpoints = [start.map(() => 0n)];
  }

  /** Point i as the weights get it. @param {number} i */
  getRow(i) {
    const run = this.#run;
    this.#rows[i] ??= Array.from(run.row(i), (value, j) => {
      const scaling = this.#scaling?.[j];
      if (!scaling) return toFixedPoint(value);
      const centred = toFixedPoint(run.getUnscaledValue(i, j)) * scaling.multiplier - scaling.total;
      return (centred * scaling.unit) / ONE;
    });
    return this.#rows[i];
  }

  /** The weights after a step; with a kernel, each vector's signed α. @param {number} step */
  getWeights(step) {
    if (this.#latest.step !== step)
      this.#latest = { step, weights: this.#sumSteps(this.#weightCheckpoints, step, () => 1n) };
    return this.#latest.weights;
  }

  /** The mean weights. An update at visit v is missing from v of the visits that they cover.
   * @param {number} step @param {(j: number) => number} getVisitCount */
  computeMean(step, getVisitCount) {
    const getVisit = (/** @type {number} */ k) => BigInt(this.#run.visits[k - 1]);
    const moments = this.#sumSteps(this.#momentCheckpoints, step, getVisit);
    return this.getWeights(step).map((w, j) => w - moments[j] / BigInt(getVisitCount(j)));
  }

  /** One vector's score for point i, under a polynomial kernel.
   * @param {number} step @param {number} vector @param {number} i @param {number} degree */
  computeKernelScore(step, vector, i, degree) {
    const [{ count, recording }, weights] = [this.#run, this.getWeights(step)];
    const features = this.getRow(i).slice(0, -1);
    let score = 0n;
    for (let row = 0; vector >= 0 && row < count; row++) {
      let term = weights[vector * count + row];
      if (!term) continue;
      if (recording.bias) score += term;
      const base = computeDotProduct(features, this.getRow(row)) + ONE;
      for (let power = 0; power < degree; power++) term = (term * base) / ONE;
      score += term;
    }
    return score;
  }

  /** @param {bigint[][]} checkpoints @param {number} step
   * @param {(step: number) => bigint} getMultiplier */
  #sumSteps(checkpoints, step, getMultiplier) {
    const nearest = Math.min(Math.floor(step / CHECKPOINT_INTERVAL), checkpoints.length - 1);
    const sums = [...checkpoints[nearest]];
    for (let k = nearest * CHECKPOINT_INTERVAL + 1; k <= step; k++) {
      this.#addStep(sums, k, this.#computeRate(k) * getMultiplier(k));
      if (k % CHECKPOINT_INTERVAL === 0) checkpoints[k / CHECKPOINT_INTERVAL] = [...sums];
    }
    return sums;
  }

  /** @param {number} step */
  #computeRate(step) {
    const { rho, decay } = this.#run.plan;
    if (!decay) return toFixedPoint(rho);
    const epoch = BigInt(this.#run.epochOf(step));
    if (decay === 1) return toFixedPoint(rho) / epoch;
    return (toFixedPoint(rho) * ONE) / computeSquareRoot(epoch);
  }

  /** @param {bigint[]} sums @param {number} step @param {bigint} rate */
  #addStep(sums, step, rate) {
    const run = this.#run;
    const { totals, units, sampleWeights } = run.recording.log;
    if (totals) {
      for (let j = 0; j < sums.length; j++) {
        const unit = this.#scaling?.[j % run.width]?.unit ?? toFixedPoint(units[j % run.width]);
        sums[j] += (rate * toFixedPoint(totals[sums.length * (step - 1) + j]) * unit) / ONE / ONE;
      }
      return;
    }
    const row = run.picked?.[step - 1] ?? 0;
    const coefficient = sampleWeights ? (rate * toFixedPoint(sampleWeights[row])) / ONE : rate;
    const vectorLength = sums.length / run.vectors;
    /** @param {number} index @param {bigint} change */
    const addChange = (index, change) => {
      if (run.gains(step) >= 0) sums[run.gains(step) * vectorLength + index] += change;
      if (run.loses(step) >= 0) sums[run.loses(step) * vectorLength + index] -= change;
    };
    if (run.kernel) addChange(row, coefficient);
    else for (const [j, x] of this.getRow(row).entries()) addChange(j, (coefficient * x) / ONE);
  }
}
