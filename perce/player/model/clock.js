// The playhead. It asks for frames only while something moves.

const SLOWEST_AUTO = 1.5;
const AUTO_SECONDS = 20;
/** Above this many ticks a second, single steps cannot be followed. */
const FAST = 12;
const GLIDE_MS = 380;
const REST_MS = 150;

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Clock {
  tick = 0;
  length = 0;
  /** False while the run is still training, so that `length` is only a lower bound. */
  complete = true;
  /** @type {Unit} */
  unit = "step";
  playing = false;
  /** Whether a person, rather than the end of the run, put the playhead here. */
  held = false;
  /** Ticks per second; 0 fits the run into about twenty seconds. */
  speed = 0;

  /** The target of a seek past `length` while not `complete`. @type {number | undefined} */
  #pendingTick;
  #from = 0;
  #glide = { start: 0, time: 0 };
  #owed = 0;
  #last = 0;
  #request = 0;
  #restsUntil = 0;
  #onFrame;
  #onChange;

  /** @param {(frame: Frame) => void} onFrame @param {() => void} onChange */
  constructor(onFrame, onChange) {
    this.#onFrame = onFrame;
    this.#onChange = onChange;
  }

  get rate() {
    if (this.speed) return this.speed;
    return Math.max(SLOWEST_AUTO, this.unit === "visit" ? 0 : this.length / AUTO_SECONDS);
  }

  /** Whether `tick` is the last tick of a complete run. */
  get ended() {
    return this.complete && this.tick === this.length;
  }

  /** `tick`, or the target of a pending seek, which is Infinity for the end of the run. */
  get requestedTick() {
    return this.#pendingTick ?? this.tick;
  }

  /** Set the run's length, and apply a pending seek as far as that allows.
   * @param {number} length @param {boolean} complete
   * @param {number} target `requestedTick`, converted if `unit` has changed. */
  resize(length, complete, target = this.requestedTick) {
    this.length = length;
    this.complete = complete;
    this.tick = Math.min(target, length);
    this.#pendingTick = !complete && !this.playing && target > length ? target : undefined;
    if (this.ended) this.playing = false;
  }

  play() {
    if (this.ended) this.#move(0, 0);
    this.#pendingTick = undefined;
    this.#owed = 0;
    this.#last = performance.now();
    this.#set(!this.ended, false);
  }

  toggle() {
    if (this.playing) this.#set(false, true);
    else this.play();
  }

  /** Pause at `tick`. If training has not reached it, the seek stays pending until it does.
   * @param {number} tick */
  seek(tick, { held = true, glide = true } = {}) {
    const distance = Math.abs(Math.min(tick, this.length) - this.tick);
    this.#pendingTick = !this.complete && tick > this.length ? tick : undefined;
    this.#move(tick, glide && distance === 1 ? GLIDE_MS : 0);
    this.#set(false, held);
  }

  /** @param {{held?: boolean, glide?: boolean}} [options] */
  seekEnd(options) {
    this.seek(Infinity, options);
  }

  redraw() {
    this.#request ||= requestAnimationFrame((now) => this.#frame(now));
  }

  /** The run is about to be replaced. Not to play it for a moment brings the next one sooner. */
  rest() {
    this.#restsUntil = performance.now() + REST_MS;
  }

  drawNow() {
    this.#restsUntil = 0;
    cancelAnimationFrame(this.#request);
    this.#frame(performance.now());
  }

  stop() {
    cancelAnimationFrame(this.#request);
    this.playing = false;
  }

  /** @param {boolean} playing @param {boolean} held */
  #set(playing, held) {
    this.playing = playing;
    this.held = held;
    this.#onChange();
    this.redraw();
  }

  /** @param {number} tick @param {number} time */
  #move(tick, time) {
    const target = Math.max(0, Math.min(this.length, Math.round(tick)));
    const glides = time > 0 && !reducedMotion() && this.unit !== "run";
    this.#from = glides ? this.tick : target;
    this.#glide = { start: performance.now(), time: glides ? time : 0 };
    this.tick = target;
  }

  /** @param {number} now */
  #frame(now) {
    this.#request = 0;
    if (this.playing && now < this.#restsUntil) {
      this.#last = now;
      return this.redraw();
    }
    const advanced = this.playing && this.#advance(now);
    const { start, time } = this.#glide;
    const share = time ? Math.min(1, Math.max(0, (now - start) / time)) : 1;
    const mix = share * share * (3 - 2 * share);
    const from = share < 1 ? this.#from : this.tick;
    this.#onFrame({
      tick: this.tick,
      from,
      mix,
      unit: this.unit,
      ended: this.ended,
      playing: this.playing,
      fast: this.playing && this.rate > FAST,
    });
    // After the drawing: on a page that has just changed, a canvas is slow to set its font.
    if (advanced) this.#onChange();
    // Playback that has caught up with training needs no frames until the next scene.
    if ((this.playing && this.tick < this.length) || share < 1) this.redraw();
  }

  /** Whether the playhead has moved. @param {number} now */
  #advance(now) {
    // A hidden tab gets no frames; on return it carries on rather than leaping ahead.
    this.#owed += (Math.min(Math.max(now - this.#last, 0), 250) / 1000) * this.rate;
    this.#last = now;
    const ticks = Math.floor(this.#owed);
    if (!ticks) return false;
    this.#owed -= ticks;
    this.#move(this.tick + ticks, this.rate <= FAST ? Math.min(GLIDE_MS, 800 / this.rate) : 0);
    this.playing = !this.ended;
    return true;
  }
}
