// Add up the updates that Python logged, and score points with the sums. This repeats the
// arithmetic of perce/learn/rounding.py, and tests/player holds the two equal to the last bit.

import { computeDotProduct, roundScore, toFixedPoint } from "./exact.js";

/** The weight vectors, end to end. `getExact` gives them in decimals, in an exact run.
 * @typedef {{w: Float64Array, error: Float64Array, total: Float64Array, step: number, getExact?: () => bigint[]}} State */

const EPSILON = 2 ** -52;
const UNLIKELY = 1e-9;
const REMEMBERED = 10;

export class Weights {
  /** @type {State[]} */
  #checkpoints = [];
  #every;
  /** The last sum made, from which a playing run goes on. @type {State} */
  #latest;
  /** @type {Map<number, State>} */
  #recent = new Map();
  /** Each feature's largest size, held-out points too. */
  #largest;
  #run;

  /** @param {import("./run.js").Run} run */
  constructor(run) {
    this.#run = run;
    const { size, width, rows, count, recording } = run;
    const [w, error, scale, reach] = [0, 1, 2, 3].map((row) =>
      Float64Array.from(recording.log.start.subarray(size * row, size * (row + 1))),
    );
    this.scale = scale;
    this.reach = reach;
    this.#largest = reach.slice(0, width);
    for (let k = count * width; k < rows.length; k++)
      this.#largest[k % width] = Math.max(this.#largest[k % width], Math.abs(rows[k]));
    const total = w.map((value, j) => value * this.#visitsInMean(0, j));
    this.#latest = { w, error, total, step: 0 };
    this.#checkpoints.push(this.#latest);
    this.#every = Math.max(64, size >> 3);
  }

  /** The weights after a step, without rounding noise. @param {number} step @returns {State} */
  at(step) {
    const state = this.#recent.get(step) ?? this.#still(step) ?? this.#sum(step);
    this.#recent.delete(step);
    this.#recent.set(step, state);
    if (this.#recent.size > REMEMBERED) this.#recent.delete(this.#recent.keys().next().value ?? 0);
    return state;
  }

  /** @param {number} step @returns {State | undefined} */
  #still(step) {
    const [{ stills }, { size }] = [this.#run.recording, this.#run];
    if (!stills) return;
    const first = size * stills.index[step];
    const w = Float64Array.from(stills.weights.subarray(first, first + size));
    const typed = w.every((value) => Number(value.toPrecision(15)) === value);
    return { w, error: w.map((value) => (typed ? 0 : 1e-13 * Math.abs(value))), total: w, step };
  }

  /** @param {number} step @returns {State} */
  #sum(step) {
    const [checkpoints, nearest] = [this.#checkpoints, Math.floor(step / this.#every)];
    while (checkpoints.length <= nearest) {
      const last = checkpoints[checkpoints.length - 1];
      checkpoints.push(this.#advanced(last, last.step + this.#every));
    }
    const onTheWay = this.#latest.step <= step && this.#latest.step > checkpoints[nearest].step;
    this.#latest = this.#advanced(onTheWay ? this.#latest : checkpoints[nearest], step);
    const { w, error, total } = this.#latest;
    const getExact = () => this.#run.exact.getWeights(step);
    return this.#tidy({ w: w.slice(), error: error.slice(), total, step, getExact });
  }

  /** How many visits weight j's mean covers at this step. @param {number} step @param {number} j */
  #visitsInMean(step, j) {
    const [run, { ends }] = [this.#run, this.#run.recording];
    return Math.min(run.visitsUntil(step), ends[ends.length > 1 ? Math.floor(j / run.width) : 0]);
  }

  /** The mean of the weights after every visit. @param {number} step @returns {State} */
  meanAt(step) {
    const state = this.at(step);
    if (!this.#run.visitsUntil(step)) return state;
    const { rounding, rho } = this.#run.plan;
    const mean = state.total.map((sum, j) => sum / this.#visitsInMean(step, j));
    const error = mean.map((w, j) => 16 * rounding * (Math.abs(w) + rho * this.reach[j]));
    const w = mean.map((value, j) => (Math.abs(value) > error[j] ? value : 0));
    /** @type {bigint[] | undefined} */
    let exactMean;
    const getExact = () => {
      exactMean ??= this.#run.exact.computeMean(step, (j) => this.#visitsInMean(step, j));
      return exactMean;
    };
    return { w, error, total: state.total, step, getExact };
  }

  /** Each class's weights from its own step. @param {number[]} steps @returns {State} */
  oneEach(steps) {
    const { size, width } = this.#run;
    const [w, error] = [new Float64Array(size), new Float64Array(size)];
    for (const [k, step] of steps.entries()) {
      const state = this.at(step);
      w.set(state.w.subarray(k * width, (k + 1) * width), k * width);
      error.set(state.error.subarray(k * width, (k + 1) * width), k * width);
    }
    const getExact = () =>
      steps.flatMap((step, k) =>
        this.#run.exact.getWeights(step).slice(k * width, (k + 1) * width),
      );
    return { w, error, total: w, step: Math.max(...steps), getExact };
  }

  /** @param {State} from @param {number} step @returns {State} */
  #advanced(from, step) {
    const run = this.#run;
    const [{ rows, width, size }, { rounding, tidyMask }] = [run, run.plan];
    const [{ ends, answer }, { picked }] = [run.recording, run];
    const [w, error, total] = [from.w.slice(), from.error.slice(), from.total.slice()];
    const [state, span] = [{ w, error, total, step }, size / ends.length];
    /** @param {number} j @param {number} change */
    const add = (j, change) => {
      w[j] += change;
      error[j] += rounding * (Math.abs(w[j]) + 5 * Math.abs(change));
    };
    for (let k = from.step + 1; k <= step; k++) {
      const c = run.coefficient(k);
      if (picked) {
        const at = picked[k - 1] * width;
        const gains = run.gains(k);
        const loses = run.loses(k);
        for (let j = 0; gains >= 0 && j < width; j++) add(gains * width + j, c * rows[at + j]);
        for (let j = 0; loses >= 0 && j < width; j++) add(loses * width + j, -c * rows[at + j]);
      } else for (let j = 0; j < size; j++) add(j, c * run.batchSum(k, j));
      if ((k & tidyMask) === 0) this.#tidy(state);
      for (let first = 0; answer === "mean" && first < size; first += span) {
        const lasts = this.#visitsInMean(k, first) - this.#visitsInMean(k - 1, first);
        for (let j = first; j < first + span; j++) total[j] += lasts * w[j];
      }
    }
    return state;
  }

  /** @param {State} state */
  #tidy(state) {
    const [{ w, error }, { exact, decay, rounding, rho }] = [state, this.#run.plan];
    for (let j = 0; j < w.length; j++) {
      const scale = this.scale[j];
      const size = Math.abs(w[j]);
      if (exact && !decay && (error[j] + EPSILON * size) * scale < 0.2) {
        w[j] = Math.round(w[j] * scale) / scale + 0;
        error[j] = 0;
      } else if (size <= error[j] && error[j] * scale < UNLIKELY) w[j] = error[j] = 0;
      else if (!exact)
        error[j] = Math.min(error[j], 1000 * rounding * (size + rho * this.reach[j]));
    }
    return state;
  }

  /** A bound on the error of one vector's score.
   * @param {State} state @param {number} vector @param {ArrayLike<number>} z */
  #doubtOf({ w, error }, vector, z) {
    const [share, first] = [(z.length + 4) * this.#run.plan.rounding, vector * z.length];
    let doubt = 0;
    for (let j = 0; vector >= 0 && j < z.length; j++)
      doubt += (error[first + j] + share * Math.abs(w[first + j])) * Math.abs(z[j]);
    return doubt;
  }

  /** The same for any point, and for the difference of any two scores. @param {State} state */
  doubt(state) {
    const { vectors } = this.#run;
    const each = Array.from({ length: vectors }, (_, k) => this.#doubtOf(state, k, this.#largest));
    return Math.min(vectors, 2) * Math.max(...each);
  }

  /** One vector's score for any row; 0 for the vector −1.
   * @param {State} state @param {number} vector @param {ArrayLike<number>} z */
  scoreOf({ w }, vector, z) {
    let s = 0;
    for (let j = 0; vector >= 0 && j < z.length; j++) s += w[vector * z.length + j] * z[j];
    return s;
  }

  /** Vector a's score for point i, less vector b's: exactly `margin` for a tie with it.
   * @param {State} state @param {number} i @param {number} a @param {number} b @param {number} margin */
  gap(state, i, a, b, margin) {
    const [run, z] = [this.#run, this.#run.row(i)];
    const s = this.scoreOf(state, a, z) - this.scoreOf(state, b, z);
    const doubt =
      run.plan.rounding * margin + this.#doubtOf(state, a, z) + this.#doubtOf(state, b, z);
    const near = Math.abs(s - margin) <= doubt;
    // A score with few sure digits is also worked out exactly, so that no noise is shown.
    const noisy = Math.abs(s - margin) <= (z.length > 9 ? 1 : 1e11) * doubt;
    if (!run.plan.exact || !doubt || !noisy) return near ? margin : s;
    // Weights without error are decimals, unless standardising has made them irrational.
    const isRounded = !run.recording.scaling && state.error.every((bound) => bound === 0);
    const exactWeights = near && !isRounded ? state.getExact?.() : undefined;
    if (!isRounded && !exactWeights) return near ? margin : s;
    /** @param {number} vector @param {number} j */
    const getWeight = (vector, j) => {
      if (vector < 0) return 0n;
      return exactWeights?.[vector * z.length + j] ?? toFixedPoint(state.w[vector * z.length + j]);
    };
    const difference = Array.from(z, (_x, j) => getWeight(a, j) - getWeight(b, j));
    return roundScore(computeDotProduct(difference, run.exact.getRow(i)), margin);
  }

  /** In plain floats, for `points[first]` up to `points[last]`.
   * @param {State} state @param {Int32Array} points @param {number} first @param {number} last
   * @param {Float64Array} out */
  scores({ w }, points, first, last, out) {
    const { rows, width, vectors } = this.#run;
    for (let k = first; k < last; k++) {
      const at = points[k] * width;
      let v = 0;
      // Two sums at a time read each feature once, and do not wait for each other.
      for (; v + 1 < vectors; v += 2) {
        let s = 0;
        let t = 0;
        for (let j = 0, a = v * width, b = a + width; j < width; j++) {
          s += w[a + j] * rows[at + j];
          t += w[b + j] * rows[at + j];
        }
        out[k * vectors + v] = s;
        out[k * vectors + v + 1] = t;
      }
      if (v === vectors) continue;
      let s = 0;
      for (let j = 0, a = v * width; j < width; j++) s += w[a + j] * rows[at + j];
      out[k * vectors + v] = s;
    }
  }
}
