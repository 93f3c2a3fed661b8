// The voted perceptron's sums of votes at many places. See perce/learn/voting.py.

export class Votes {
  /** For each weight vector, its votes at every place. */
  #sums;
  /** The last step whose weights have voted. */
  #step = -1;
  #scoresOf;
  #run;

  /** @param {import("./run.js").Run} run @param {number} places
   * @param {(w: Float64Array) => Float64Array[]} scoresOf */
  constructor(run, places, scoresOf) {
    this.#run = run;
    this.#scoresOf = scoresOf;
    this.#sums = Array.from({ length: run.vectors }, () => new Float64Array(places));
  }

  /** The arrays are reused. Votes are whole numbers, so they can be taken back. @param {number} step */
  at(step) {
    if (step < this.#step / 2) {
      for (const sums of this.#sums) sums.fill(0);
      this.#step = -1;
    }
    while (this.#step < step) this.#cast(++this.#step, 1);
    while (this.#step > step) this.#cast(this.#step--, -1);
    return this.#sums;
  }

  /** @param {number} step @param {number} sign */
  #cast(step, sign) {
    const [run, sums] = [this.#run, this.#sums];
    const [scores, { onLine }] = [this.#scoresOf(run.weights(step)), run.plan];
    if (!run.many || run.ovr) {
      for (const [v, own] of scores.entries()) {
        const votes = sign * run.votes(step, v);
        for (let k = 0; k < own.length; k++) sums[v][k] += votes * (Math.sign(own[k]) || onLine);
      }
      return;
    }
    const votes = sign * run.votes(step, 0);
    for (let k = 0; k < sums[0].length; k++) {
      let best = 0;
      let tied = false;
      for (let v = 1; v < scores.length; v++) {
        if (scores[v][k] >= scores[best][k]) tied = scores[v][k] === scores[best][k];
        if (scores[v][k] > scores[best][k]) best = v;
      }
      if (!tied || onLine < 0) sums[best][k] += votes;
    }
  }
}
