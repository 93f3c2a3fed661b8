// Play, pause, step, scrub and speed.

import { _, numbered } from "../model/text.js";
import { button, el, fill, icon, setText } from "./dom.js";

const SPEEDS = [1, 2, 5, 20, 100, 1000, 10000];

export class Transport {
  #position = el("span", { class: "position" });
  #scrub = el("input", { type: "range", min: 0, step: 1, "aria-label": _("Playhead") });
  #play;
  #playing = false;
  #epochButtons;
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
    const { clock } = player;
    this.#play = button(_("Play"), () => clock.toggle(), "play");
    this.#play.classList.add("primary");
    this.#scrub.addEventListener("input", () => clock.seek(this.#scrub.valueAsNumber));
    const speed = el(
      "select",
      { "aria-label": _("Speed") },
      el("option", { value: 0 }, _("Auto speed")),
      ...SPEEDS.map((value) => el("option", { value }, _("{value} a second", { value }))),
    );
    speed.addEventListener("change", () => {
      clock.speed = Number(speed.value);
    });
    this.#epochButtons = [
      button(_("Previous epoch"), () => player.jumpEpoch(-1), "epochBack"),
      button(_("Next epoch"), () => player.jumpEpoch(1), "epochForward"),
    ];
    const buttons = [
      button(_("Go to the start"), () => clock.seek(0), "first"),
      this.#epochButtons[0],
      button(_("Step back"), () => clock.seek(clock.tick - 1), "back"),
      this.#play,
      button(_("Step forward"), () => clock.seek(clock.tick + 1), "forward"),
      this.#epochButtons[1],
      button(_("Go to the end"), () => clock.seekEnd(), "last"),
    ];
    const group = { class: "transport", role: "group", "aria-label": _("Playback") };
    this.element = el("div", group, ...buttons, this.#scrub, this.#position, speed);
  }

  update() {
    const { clock, runs } = this.#player;
    if (this.#playing !== clock.playing) {
      const action = clock.playing ? _("Pause") : _("Play");
      this.#playing = clock.playing;
      this.#play.title = action;
      this.#play.setAttribute("aria-label", action);
      fill(this.#play, icon(clock.playing ? "pause" : "play"));
    }
    for (const jump of this.#epochButtons) jump.hidden = runs.length > 1 || clock.unit === "run";
    this.#scrub.max = String(clock.length);
    this.#scrub.value = String(clock.tick);
    const first = clock.unit === "run" ? 1 : 0;
    const bars = this.#player.scene.panels[0].browse === "bar";
    const last = clock.length + first;
    /** @param {number} n */
    const text = (n) => {
      const place = bars ? _("bar {n}", { n }) : numbered(clock.unit, n);
      return this.#player.showsLength ? _("{place} of {last}", { place, last }) : place;
    };
    setText(this.#position, text(clock.tick + first));
    // A Chinese character is as wide as two digits.
    this.#position.style.width = `${text(last).replace(/[^ -~]/g, "00").length - 1}ch`;
  }
}
