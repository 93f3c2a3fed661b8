// Presenter mode: the plot, the transport and the explanation fill the screen, in large type.

export class Presenter {
  on = false;
  /** @type {import("../player.js").Player["side"] | undefined} */
  #before;
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    player.root.addEventListener(
      "fullscreenchange",
      () => document.fullscreenElement || this.set(false),
    );
  }

  toggle() {
    this.set(!this.on);
  }

  /** @param {boolean} on */
  set(on) {
    if (on === this.on) return;
    this.on = on;
    const player = this.#player;
    const { root, scene, side } = player;
    if (on) player.beats.start();
    // Outside a lesson, which has its own view, the arithmetic comes first.
    if (on && !scene.lesson && side !== "neuron") [this.#before, player.side] = [side, "explain"];
    if (!on && side === "explain") player.side = this.#before ?? side;
    if (!on) this.#before = undefined;
    root.classList.toggle("presenting", on);
    // In a frame that forbids full screen, the player still fills the frame.
    if (on) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    root.focus({ preventScroll: true });
    player.arrange();
  }
}
