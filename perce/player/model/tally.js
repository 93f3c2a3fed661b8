// Score some of the points under one set of weights, and find the ones that are wrong.

/** @typedef {import("./run.js").Run} Run */
/** @typedef {import("./weights.js").State} State */

/** Multiplications that fit into a frame, with time left to draw it. */
export const WORK_PER_FRAME = 2_500_000;

/** A point's lead over its best rival, which is exactly `margin` for a tie with it. Of two
 * classes, that is y·(w·x). @param {Run} run @param {State} state @param {number} i */
export function leadOf({ scorer, labels, vectors, many }, state, i, margin = 0) {
  const own = labels[i];
  if (!many) return { s: scorer.gap(state, i, own - 1, -own, margin), rival: 1 - own };
  let rival = own ? 0 : 1;
  for (let k = rival + 1; k < vectors; k++) {
    if (k !== own && scorer.gap(state, i, k, rival, 0) > 0) rival = k;
  }
  return { s: scorer.gap(state, i, own, rival, margin), rival };
}

export class Tally {
  /** The points that are wrong. @type {number[]} */
  wrong = [];
  /** @type {State | undefined} */
  state;
  #done = 0;
  #doubt = 0;
  #run;

  /** @param {Run} run @param {Int32Array} points */
  constructor(run, points) {
    this.#run = run;
    this.points = points;
    /** Point by point, each weight vector's score. */
    this.scores = new Float64Array(points.length * run.vectors);
    this.leads = new Float64Array(points.length);
    this.rivals = new Uint16Array(points.length);
  }

  /** @param {State} state */
  begin(state) {
    this.state = state;
    this.wrong = [];
    this.#done = 0;
    this.#doubt = this.#run.scorer.doubt(state);
    return this;
  }

  get finished() {
    return this.#done === this.points.length;
  }

  /** Go on for so many points. */
  advance(count = Infinity) {
    const [state, first] = [/** @type {State} */ (this.state), this.#done];
    this.#done = Math.min(first + count, this.points.length);
    this.#run.scorer.scores(state, this.points, first, this.#done, this.scores);
    this.#judge(first, this.#done, state);
    return this;
  }

  /** In one against the rest: for each point, how many classes give it a positive score. */
  claims() {
    const [{ vectors, scorer }, state] = [this.#run, /** @type {State} */ (this.state)];
    return this.points.map((i, k) => {
      let claims = 0;
      for (let v = 0; v < vectors; v++) {
        const s = this.scores[k * vectors + v];
        claims += Number((Math.abs(s) > this.#doubt ? s : scorer.gap(state, i, v, -1, 0)) > 0);
      }
      return claims;
    });
  }

  /** For weights that are `mix` of the way from one tally's to another's.
   * @param {Tally} from @param {Tally} to @param {number} mix */
  blend(from, to, mix) {
    const { scores } = this;
    for (let k = 0; k < scores.length; k++)
      scores[k] = from.scores[k] + (to.scores[k] - from.scores[k]) * mix;
    this.state = to.state;
    this.wrong = [];
    // Of two classes, the scores at both ends are settled already.
    this.#doubt = this.#run.many ? Math.max(from.#doubt, to.#doubt) : 0;
    this.#judge(0, this.points.length);
    return this;
  }

  /** Near ties are settled by the weights, if they are given, and else count as ties.
   * @param {number} first @param {number} last @param {State} [state] */
  #judge(first, last, state) {
    const [run, { points, scores, leads, rivals, wrong }, doubt] = [this.#run, this, this.#doubt];
    const [{ labels, vectors, many }, { onLine }] = [run, run.plan];
    for (let k = first; k < last; k++) {
      const own = labels[points[k]];
      let s = own ? scores[k] : -scores[k];
      let rival = 1 - own;
      let rivalsTie = false;
      if (many) {
        let top = -Infinity;
        for (let c = 0; c < vectors; c++) {
          const over = c === own ? -Infinity : scores[k * vectors + c] - top;
          if (over >= -doubt) rivalsTie = over <= doubt;
          if (over > (state ? 0 : doubt)) {
            top = scores[k * vectors + c];
            rival = c;
          }
        }
        s = scores[k * vectors + own] - top;
      }
      if (doubt && s <= doubt && (s >= -doubt || rivalsTie)) {
        if (state) ({ s, rival } = leadOf(run, state, points[k]));
        else if (s >= -doubt) s = 0;
        if (!many) scores[k] = own ? s : -s;
      }
      leads[k] = s;
      rivals[k] = rival;
      if (s < 0 || (s === 0 && Math.sign(own - rival) !== onLine)) wrong.push(points[k]);
    }
  }
}

/** The tallies of the same points, as the playhead moves. Each is reused for a later step. */
export class Tallies {
  /** The latest first. @type {Tally[]} */
  #recent = [];
  /** @type {Tally | undefined} */
  #blended;
  /** One that is being made over several frames. @type {Tally | undefined} */
  #slow;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Tally | undefined} */
  #shown;
  #stateAt;
  #run;

  /** @param {Run} run @param {Int32Array} points @param {(step: number) => State} stateAt */
  constructor(run, points, stateAt) {
    this.#run = run;
    this.#stateAt = stateAt;
    this.points = points;
    /** Too many to score in every frame. */
    this.heavy = !run.kernel && points.length * run.size > WORK_PER_FRAME;
  }

  /** @param {number} step */
  at(step) {
    const place = this.#recent.findIndex(({ state }) => state?.step === step);
    const [tally = new Tally(this.#run, this.points)] = this.#recent.splice(
      place < 0 ? 1 : place,
      1,
    );
    this.#recent.unshift(tally);
    if (place >= 0) return tally;
    this.#frame = undefined;
    return tally.begin(this.#stateAt(step)).advance();
  }

  /** The last one made, which for heavy points may be of an earlier step. @param {number} step */
  near(step) {
    return (this.heavy && this.#recent[0]) || this.at(step);
  }

  /** For the weights as they are drawn, mid-glide too. While heavy points play, it lags: its
   * state gives the step. @param {Frame} frame */
  in(frame) {
    if (frame !== this.#frame || !this.#shown) this.#shown = this.#make(frame);
    this.#frame = frame;
    return this.#shown;
  }

  /** @param {Frame} frame */
  #make({ tick, from, mix, unit, playing }) {
    const [before, after] = [from, tick].map((at) => this.#run.stepAt(at, unit));
    if (this.heavy && playing) return this.#lagging(after);
    if (mix === 1 || before === after) return this.at(after);
    this.#blended ??= new Tally(this.#run, this.points);
    return this.#blended.blend(this.at(before), this.at(after), mix);
  }

  /** @param {number} step */
  #lagging(step) {
    const latest = this.near(step);
    if (latest.state?.step === step) return latest;
    this.#slow ??= new Tally(this.#run, this.points).begin(this.#stateAt(step));
    if (!this.#slow.advance(Math.ceil(WORK_PER_FRAME / this.#run.size)).finished) return latest;
    this.#recent = [this.#slow, latest];
    this.#slow = undefined;
    return this.#recent[0];
  }
}
