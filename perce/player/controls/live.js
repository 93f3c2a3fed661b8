// While the rate's slider is dragged, show how the run ends at each stop. Python has trained them
// all beforehand: see perce/views/live.py.

const ASK_AGAIN_MS = 2500;

export class Live {
  /** The scene of all the stops. @type {Scene | undefined} */
  #stops;
  /** The scene that they stand in for, with its tick. @type {{scene: Scene, tick: number} | undefined} */
  #real;
  /** The rate under the pointer, during a drag. @type {number | undefined} */
  #rate;
  #asked = { family: "", at: 0 };
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  /** The stop on show. */
  get preview() {
    const { scene, clock } = this.#player;
    return scene.previews?.[clock.tick];
  }

  /** The rate under the pointer, if its run is not ready. */
  get awaited() {
    const shown = this.preview?.rho ?? this.#player.runs[0]?.plan.rho;
    return this.#rate !== shown && this.#player.runs.length ? this.#rate : undefined;
  }

  /** The scene that Python last sent. */
  get scene() {
    return this.#real?.scene ?? this.#player.scene;
  }

  /** The pointer is near the slider, so get ready. */
  prepare() {
    const [{ scene, curve }, now] = [this.#player, performance.now()];
    const { family } = scene;
    if (!family || !scene.runs.length || family === this.#stops?.family) return;
    if (family === this.#asked.family && now - this.#asked.at < ASK_AGAIN_MS) return;
    this.#asked = { family, at: now };
    this.#player.send({ do: "preview", args: [curve.choice.kind, curve.choice.byEpoch] });
  }

  /** @param {Scene} stops */
  receive(stops) {
    this.#stops = stops;
    if (this.#rate !== undefined) this.drag(this.#rate);
  }

  /** @param {number} rate */
  drag(rate) {
    const [player, stops] = [this.#player, this.#stops];
    this.#rate = rate;
    player.clock.redraw();
    const tick = stops?.previews?.findIndex(({ rho }) => rho === rate) ?? -1;
    if (!stops || tick < 0 || stops.family !== player.scene.family) return;
    if (!this.#real) {
      this.#real = { scene: player.scene, tick: player.step };
      player.load({ ...player.scene, verdict: undefined, offers: undefined, ...stops }, false);
    }
    player.clock.seek(tick, { held: false });
  }

  /** The last stop stays on show until Python sends its run, unless the rate is as it was. */
  release() {
    const [real, rate] = [this.#real, this.#rate];
    this.#rate = undefined;
    this.#player.clock.redraw();
    if (!real || rate !== real.scene.runs[0].plan.rho) return;
    this.#real = undefined;
    this.#player.load(real.scene, false);
    this.#player.seekStep(real.tick, false);
  }

  /** A scene has come. "kept" means that it waits for the end of the drag, and "ended" that it
   * follows one. @param {Scene} scene */
  arrived(scene) {
    if (!this.#real) return "";
    if (this.#rate !== undefined && scene.family === this.#stops?.family) {
      this.#real.scene = scene;
      return "kept";
    }
    this.#real = undefined;
    return "ended";
  }
}
