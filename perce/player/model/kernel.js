// Evaluate Σ α·K(x, ·) + b for the α that Python found. See perce/learn/kernels.py.

import { roundScore } from "./exact.js";

/** @typedef {import("./run.js").Run} Run */
/** @typedef {import("./weights.js").State} State */

/** K for two rows, whose last entry is the bias's 1; the plain product if there is no kernel.
 * With `isShifted`, K − 1.
 * @param {Recording} recording @param {ArrayLike<number>} a @param {ArrayLike<number>} b */
export function similarity({ kernel }, a, b, isShifted = false) {
  const distance = kernel && !kernel.degree;
  let sum = 0;
  const noise = isShifted ? 2 * Number.EPSILON : 0;
  for (let j = 0; j < a.length - 1; j++) {
    if (!distance) sum += a[j] * b[j];
    else if (Math.abs(a[j] - b[j]) > noise * Math.abs(a[j])) sum += (a[j] - b[j]) ** 2;
  }
  if (!kernel) return sum;
  if (distance) return (isShifted ? Math.expm1 : Math.exp)(-kernel.gamma * sum);
  if (!isShifted) return power(sum + 1, kernel.degree);
  let value = sum;
  for (let k = 1; k < kernel.degree; k++) value = value * (sum + 1) + sum;
  return value;
}

/** @param {number} base @param {number} degree */
function power(base, degree) {
  let product = 1;
  for (let k = 0; k < degree; k++) product *= base;
  return product;
}

/** The sums at many places, one set for each weight vector. Moving to another step adds only the
 * terms whose α changed. */
export class KernelSum {
  #kernel;
  #addTerm;
  #values;
  /** @type {Float64Array} */
  #included;
  #step = -1;

  /**
   * @param {Run} run @param {KernelWeights} kernel @param {number} places
   * @param {(values: Float64Array, row: number, weight: number) => void} addTerm
   */
  constructor(run, kernel, places, addTerm) {
    this.#kernel = kernel;
    this.#addTerm = addTerm;
    this.#values = Array.from({ length: run.vectors }, () => new Float64Array(places));
    this.#included = new Float64Array(run.vectors * run.count);
  }

  /** @param {Run} run @param {KernelWeights} kernel @param {Float64Array} us @param {Float64Array} vs */
  static overGrid(run, kernel, us, vs) {
    const { gamma = 0, degree = 0, isShifted } = run.recording.kernel ?? {};
    if (isShifted) return KernelSum.#createShiftedGridSum(run, kernel, us, vs);
    const across = new Float64Array(us.length);
    return new KernelSum(run, kernel, us.length * vs.length, (values, row, weight) => {
      const [u, v = 0] = run.row(row).subarray(0, -1);
      // The RBF is a product of one factor per axis, so one line of it serves them all.
      for (let k = 0; !degree && k < us.length; k++)
        across[k] = Math.exp(-gamma * (u - us[k]) ** 2);
      for (let line = 0; line < vs.length; line++) {
        for (let k = 0; degree && k < us.length; k++)
          across[k] = power(u * us[k] + v * vs[line] + 1, degree);
        const share = degree ? weight : weight * Math.exp(-gamma * (v - vs[line]) ** 2);
        for (let k = 0; share && k < us.length; k++)
          values[line * us.length + k] += share * across[k];
      }
    });
  }

  /** K − 1 has no factor for each axis, so it is evaluated at every grid point.
   * @param {Run} run @param {KernelWeights} kernel @param {Float64Array} us @param {Float64Array} vs */
  static #createShiftedGridSum(run, kernel, us, vs) {
    const point = new Float64Array(run.width);
    return new KernelSum(run, kernel, us.length * vs.length, (values, row, weight) => {
      const x = run.row(row);
      for (let k = 0; k < values.length; k++) {
        point[0] = us[k % us.length];
        point[1] = vs[Math.floor(k / us.length)];
        values[k] += weight * similarity(run.recording, x, point, true);
      }
    });
  }

  /** The arrays are reused. @param {number} step */
  at(step) {
    if (step === this.#step) return this.#values;
    this.#step = step;
    const [alpha, included] = [this.#kernel.alpha(step), this.#included];
    // Taking a term away would leave rounding noise, which could outweigh the terms that remain.
    if (alpha.some((value, k) => Math.abs(value) < Math.abs(included[k]))) {
      included.fill(0);
      for (const values of this.#values) values.fill(0);
    }
    const count = alpha.length / this.#values.length;
    for (let k = 0; k < alpha.length; k++) {
      const change = alpha[k] - included[k];
      if (change) this.#addTerm(this.#values[Math.floor(k / count)], k % count, change);
    }
    included.set(alpha);
    return this.#values;
  }
}

/** A kernel run's scores. Its state's `w` holds only each vector's bias. `total` is the constant
 * term of a score, which a shifted kernel adds Σ α to, and `error` is that term's bound. */
export class KernelWeights {
  #run;
  #alpha;
  #alphaStep = 0;
  /** For each point its sum, and then for each the size of that sum's terms. */
  #sums;

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
    this.#alpha = new Float64Array(run.vectors * run.count);
    /** @type {Float64Array[]} */
    const gram = [];
    const all = Array.from(run.labels, (_label, i) => run.row(i));
    const { recording } = run;
    const isShifted = recording.kernel?.isShifted;
    // The product of two norms bounds the terms that their kernel value sums.
    const norms =
      run.plan.exact && all.map((x) => Math.sqrt(similarity(recording, x, x, isShifted)));
    this.#sums = new KernelSum(run, this, 2 * all.length, (values, row, weight) => {
      gram[row] ??= Float64Array.from(all, (x) => similarity(recording, all[row], x, isShifted));
      for (let i = 0, terms = gram[row]; i < all.length; i++) {
        values[i] += weight * terms[i];
        values[all.length + i] += Math.abs(weight * (norms ? norms[row] * norms[i] : terms[i]));
      }
    });
  }

  /** For each vector, every training point's α with its sign. The array is reused.
   * @param {number} step */
  alpha(step) {
    const [run, alpha, { stills }] = [this.#run, this.#alpha, this.#run.recording];
    if (stills) {
      const first = stills.index[step] * (alpha.length + run.vectors);
      return alpha.map((_, k) => stills.weights[first + k + Math.floor(k / run.count)]);
    }
    if (step < this.#alphaStep) {
      alpha.fill(0);
      this.#alphaStep = 0;
    }
    for (const picked = run.picked ?? []; this.#alphaStep < step;) {
      const k = ++this.#alphaStep;
      if (run.gains(k) >= 0) alpha[run.gains(k) * run.count + picked[k - 1]] += run.coefficient(k);
      if (run.loses(k) >= 0) alpha[run.loses(k) * run.count + picked[k - 1]] -= run.coefficient(k);
    }
    return alpha;
  }

  /** @param {number} step @returns {State} */
  at(step) {
    const [{ vectors, count, plan, recording }, alpha] = [this.#run, this.alpha(step)];
    const [sums, bounds] = [new Float64Array(vectors), new Float64Array(vectors)];
    for (let k = 0; k < alpha.length; k++) {
      sums[Math.floor(k / count)] += alpha[k];
      bounds[Math.floor(k / count)] += plan.rounding * Math.abs(alpha[k]);
    }
    // A bias that has cancelled is exactly 0, and leaves the decision to terms however small.
    for (let k = 0; k < vectors; k++) if (Math.abs(sums[k]) <= bounds[k]) sums[k] = bounds[k] = 0;
    const multiple = Number(recording.bias) + Number(recording.kernel?.isShifted);
    return {
      w: recording.bias ? sums : new Float64Array(vectors),
      total: sums.map((sum) => multiple * sum),
      error: bounds.map((bound) => multiple * bound),
      step,
    };
  }

  /** @param {State} state */
  doubt({ step, error }) {
    const [{ labels, plan }, sums] = [this.#run, this.#sums.at(step)];
    let size = 0;
    for (const values of sums)
      for (let i = labels.length; i < values.length; i++) size = Math.max(size, values[i]);
    return 2 * (plan.rounding * size + Math.max(...error));
  }

  /** One vector's score for any row.
   * @param {State} state @param {number} vector @param {ArrayLike<number>} z */
  scoreOf({ step, total }, vector, z) {
    const run = this.#run;
    const isShifted = run.recording.kernel?.isShifted;
    const alpha = this.alpha(step).subarray(vector * run.count, (vector + 1) * run.count);
    return alpha.reduce(
      (sum, a, i) => (a ? sum + a * similarity(run.recording, run.row(i), z, isShifted) : sum),
      total[vector],
    );
  }

  /** @param {State} state @param {number} i @param {number} a @param {number} b */
  gap({ step, total, error }, i, a, b, _margin = 0) {
    const [run, sums] = [this.#run, this.#sums.at(step)];
    const { labels, plan, recording } = run;
    const [first, second] = [a, b].map((k) =>
      k < 0
        ? [0, 0]
        : [sums[k][i] + total[k], plan.rounding * sums[k][labels.length + i] + error[k]],
    );
    const [gap, errorBound] = [first[0] - second[0], first[1] + second[1]];
    if (Math.abs(gap) > errorBound) return gap;
    if (!plan.exact || recording.stills || errorBound <= (i < run.count ? plan.tieResolution : 0))
      return 0;
    const degree = recording.kernel?.degree ?? 0;
    const [own, other] = [a, b].map((k) => run.exact.computeKernelScore(step, k, i, degree));
    return roundScore(own - other, 0);
  }

  /** @param {State} state @param {Int32Array} points @param {number} first @param {number} last
   * @param {Float64Array} out */
  scores({ step, total }, points, first, last, out) {
    for (const [v, sums] of this.#sums.at(step).entries())
      for (let k = first; k < last; k++) out[k * total.length + v] = sums[points[k]] + total[v];
  }
}
