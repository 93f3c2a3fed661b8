// Look things up in a recorded run. Nothing here learns: every update comes from Python's log.

import { ExactRun } from "./exact.js";
import { KernelWeights } from "./kernel.js";
import { LOSSES, signedScores } from "./loss.js";
import { ordered } from "./notation.js";
import { rowsOf } from "./points.js";
import { leadOf, Tallies } from "./tally.js";
import { Weights } from "./weights.js";

export class Run {
  #alpha;
  #alphaStep = 0;
  /** @type {ExactRun | undefined} */
  #exact;

  /** @param {Recording} recording @param {Points} points */
  constructor(recording, points) {
    const { log, multiclass, lift } = recording;
    this.recording = recording;
    this.plan = recording.plan;
    this.points = points;
    this.labels = points.labels;
    this.count = points.training;
    this.many = !!multiclass;
    this.ovr = multiclass === "ovr";
    /** Two classes need one weight vector, and more need one each. They are held end to end. */
    this.vectors = this.many ? points.classes.length : 1;
    this.width = points.features.length + (lift?.names.length ?? 0) + 1;
    this.size = this.vectors * this.width;
    this.dual = recording.mode === "dual" && !recording.stills;
    /** How many visits came before each step. */
    this.visits = new Float64Array(log.gaps);
    for (let k = 1; k < this.visits.length; k++) this.visits[k] += this.visits[k - 1];
    const oneRowEach = !recording.stills && recording.mode !== "batch";
    this.picked = oneRowEach ? (log.picked ?? rowsInTurn(this.visits, this.count)) : undefined;
    this.rows = rowsOf(points, recording);
    this.#alpha = new Float64Array(this.count);
    /** @type {KernelWeights | undefined} */
    this.kernel = recording.kernel && new KernelWeights(this);
    /** @type {KernelWeights | Weights} */
    this.scorer = this.kernel ?? new Weights(this);
    const all = new Int32Array(this.labels.length).map((_zero, i) => i);
    const [training, held] = [all.subarray(0, this.count), all.subarray(this.count)];
    this.training = new Tallies(this, training, (step) => this.scorer.at(step));
    /** The same points, and the held-out ones, under the answer. */
    this.answers = new Tallies(this, training, (step) => this.#answerState(step));
    this.held = new Tallies(this, held, (step) => this.#answerState(step));
  }

  /** Whether the boundary is one straight line on a plane. */
  get plain() {
    return this.size === 3 && !this.kernel;
  }

  /** Whether the answer is other weights, which have a boundary of the same kind. */
  get answersWithWeights() {
    return ["best", "mean"].includes(this.recording.answer);
  }

  /** A point as the weights get it, with its 1 appended. @param {number} i */
  row(i) {
    return this.rows.subarray(i * this.width, (i + 1) * this.width);
  }

  /** Feature j of point i, lifted but not standardised. @param {number} i @param {number} j */
  getUnscaledValue(i, j) {
    const [{ X, features }, { lift }] = [this.points, this.recording];
    if (!lift || j < features.length) return X[i * features.length + j];
    return lift.values[i * lift.names.length + j - features.length];
  }

  /** The same run in decimals, if `plan.exact`. */
  get exact() {
    this.#exact ??= new ExactRun(this);
    return this.#exact;
  }

  /** A row or a weight vector as it is written: in the visitor's notation, or without a bias.
   * @template T @param {T[]} entries */
  learned(entries) {
    return this.recording.bias ? ordered(entries) : entries.slice(0, -1);
  }

  /** A place on the plane, in the units of the first two weights. A number line has no second.
   * @param {number} x @param {number} y @returns {XY} */
  toUnits(x, y) {
    const { centre = [0, 0], spread = [1, 1] } = this.recording.scaling ?? {};
    return [(x - centre[0]) / spread[0], this.width > 2 ? (y - centre[1]) / spread[1] : 0];
  }

  /** @param {number} tick @param {Unit} unit */
  stepAt(tick, unit) {
    if (unit === "step" || unit === "run") return Math.min(tick, this.recording.steps);
    return countBelow(this.visits, unit === "epoch" ? tick * this.recording.visitsPerEpoch : tick);
  }

  /** The visits made before the weights of this step change. @param {number} step */
  visitsUntil(step) {
    return step < this.visits.length ? this.visits[step] : this.recording.visitCount;
  }

  /** How far through its epochs the run is after this step. @param {number} step */
  timeOf(step) {
    return step ? (this.visits[step - 1] + 1) / this.recording.visitsPerEpoch : 0;
  }

  /** @param {number} step */
  epochOf(step) {
    return Math.ceil(this.timeOf(step));
  }

  /** The epoch at the playhead. Counting steps, it is that of the step. @param {Frame} frame */
  epochAt({ tick, unit }) {
    if (unit === "epoch") return Math.min(tick, this.recording.epochs);
    if (unit === "visit") return Math.ceil(tick / this.recording.visitsPerEpoch);
    return this.epochOf(this.stepAt(tick, unit));
  }

  /** @param {number} epoch */
  rateIn(epoch) {
    const [{ rho, decay }, t] = [this.plan, Math.max(epoch, 1)];
    return decay ? rho / (decay === 1 ? t : Math.sqrt(t)) : rho;
  }

  /** A step adds its coefficient c times its direction. @param {number} step */
  coefficient(step) {
    const { factors } = this.recording.log;
    if (factors) return factors[step - 1];
    return this.plan.decay ? this.rateIn(this.epochOf(step)) : this.plan.rho;
  }

  /** The weight vector that a step adds its point to, or −1. @param {number} step */
  gains(step) {
    const [{ picked = [] }, { loses }] = [this, this.recording.log];
    const own = this.labels[picked[step - 1]];
    if (!loses) return own - 1;
    return this.ovr && loses[step - 1] >= 0 ? -1 : own;
  }

  /** The one that it takes its point from, or −1. @param {number} step */
  loses(step) {
    const [{ picked = [] }, { loses }] = [this, this.recording.log];
    return loses ? loses[step - 1] : 0 - this.labels[picked[step - 1]];
  }

  /** The class whose score for the step's point rises, and the one whose score falls. A negative c
   * swaps them. @param {number} step */
  risesAndFalls(step) {
    const classes = [this.gains(step), this.loses(step)];
    return this.coefficient(step) < 0 ? classes.reverse() : classes;
  }

  /** The visits that a step's weights lasted. @param {number} step @param {number} vector */
  votes(step, vector) {
    const { ends } = this.recording;
    const end = ends[vector % ends.length];
    return (
      Math.min(this.visitsUntil(step), end) - (step && Math.min(this.visitsUntil(step - 1), end))
    );
  }

  /** One entry of a batch step's Σ y·x. @param {number} step @param {number} j */
  batchSum(step, j) {
    const { totals = [], units } = this.recording.log;
    return totals[this.size * (step - 1) + j] * units[j % this.width];
  }

  /** The row that this visit looks at. @param {number} visit */
  rowOf(visit) {
    const rows = this.recording.visited?.rows ?? [];
    return rows[visit % rows.length];
  }

  /** (w1, …, b) for each vector; a kernel has only b. @param {number} step */
  weights(step) {
    return this.scorer.at(step).w;
  }

  /** What the variant would answer after this step. @param {number} step */
  answer(step) {
    return this.#answerState(step).w;
  }

  /** For each pocket, the step whose weights it holds. @param {number} step */
  pocketed(step) {
    return (this.recording.pockets ?? []).map((lows) => lows[countBelow(lows, step + 1) - 1]);
  }

  /** @param {number} step */
  #answerState(step) {
    const [{ scorer }, { answer }] = [this, this.recording];
    if (!this.answersWithWeights || !(scorer instanceof Weights)) return scorer.at(step);
    if (answer === "mean") return scorer.meanAt(step);
    const held = this.pocketed(step);
    return { ...(held.length > 1 ? scorer.oneEach(held) : scorer.at(held[0])), step };
  }

  /** The weights, or the answer, on their way from one step to another. @param {Frame} frame */
  gliding({ tick, from, mix, unit }, ofAnswer = false) {
    const [before, after] = [from, tick].map((at) =>
      ofAnswer ? this.answer(this.stepAt(at, unit)) : this.weights(this.stepAt(at, unit)),
    );
    return mix < 1 ? after.map((w, j) => before[j] + (w - before[j]) * mix) : after;
  }

  /** Each point's α: the sum of its steps' rates. The array is reused. @param {number} step */
  alpha(step) {
    if (step < this.#alphaStep) {
      this.#alpha.fill(0);
      this.#alphaStep = 0;
    }
    for (const picked = this.picked ?? []; this.#alphaStep < step; this.#alphaStep++) {
      this.#alpha[picked[this.#alphaStep]] += this.coefficient(this.#alphaStep + 1);
    }
    return this.#alpha;
  }

  /** @param {number} step @param {number} i @param {number} margin */
  lead(step, i, margin) {
    return leadOf(this, this.scorer.at(step), i, margin);
  }

  /** The points that these weights get wrong. @param {number} step */
  mistakes(step) {
    return this.training.at(step).wrong;
  }

  /** A count that Python made, if it made one for this step.
   * @param {"errors" | "answer" | "held"} kind @param {number} step */
  counted(kind, step) {
    const { curve } = this.recording;
    const counts = curve[kind] ?? (kind === "answer" ? curve.errors : []);
    const place = curve.steps ? countBelow(curve.steps, step) : step;
    return !curve.steps || curve.steps[place] === step ? counts[place] : undefined;
  }

  /** @param {number} step */
  errors(step) {
    return this.counted("errors", step) ?? this.mistakes(step).length;
  }

  /** The errors of the answer, as it stands at this step. @param {number} step */
  answerErrors(step) {
    const tallies = this.recording.answer === "last" ? this.training : this.answers;
    return this.counted("answer", step) ?? tallies.at(step).wrong.length;
  }

  /** A count for the screen, with the step that it is of. On heavy data, that lags during play.
   * @param {"errors" | "answer" | "held"} kind @param {Frame} frame */
  countIn(kind, frame) {
    const step = this.stepAt(frame.tick, frame.unit);
    const ofWeights = kind === "errors" || (kind === "answer" && this.recording.answer === "last");
    const count = ofWeights && frame.mix < 1 ? undefined : this.counted(kind, step);
    if (count !== undefined) return { count, step };
    const tallies = ofWeights ? this.training : kind === "held" ? this.held : this.answers;
    const tally =
      ofWeights || frame.mix === 1 || tallies.heavy ? tallies.in(frame) : tallies.at(step);
    return { count: tally.wrong.length, step: tally.state?.step ?? step };
  }

  /** The rule's own, summed over the training points. @param {number} step */
  loss(step) {
    const [scores, lossOf] = [
      signedScores(this, this.training.at(step)),
      LOSSES[this.recording.loss],
    ];
    let sum = 0;
    const { sampleWeights } = this.recording.log;
    const scoresPerRow = scores.length / this.count;
    for (let k = 0; k < scores.length; k++) {
      const weight = sampleWeights?.[Math.floor(k / scoresPerRow)] ?? 1;
      sum += weight * lossOf(scores[k], this.plan.margin);
    }
    return sum;
  }
}

/** The row at each of these visits, where the rows are visited in their own order.
 * @param {Float64Array} visits @param {number} count */
function rowsInTurn(visits, count) {
  const rows = new Int32Array(visits.length);
  for (let k = 0; k < rows.length; k++) rows[k] = visits[k] - Math.floor(visits[k] / count) * count;
  return rows;
}

/** @param {ArrayLike<number>} sorted @param {number} limit */
export function countBelow(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
