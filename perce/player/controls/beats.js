// A lesson in presenter mode: idea, question, run, answer, the other runs, and the next lesson.
// A clicker has two keys, and they go through all of it.

import { _ } from "../model/text.js";
import { el, fill, setText } from "./dom.js";

/** A longer run plays as one beat. */
const MOST_PRESSES = 12;

/** @typedef {"text" | "question" | "run" | "answer"} Beat */

export class Beats {
  /** @type {Beat} */
  beat = "text";
  /** Text that does not fit runs on in further columns, and each column is a page. */
  #words = el("div", { class: "words", "data-testid": "slide" });
  #heading = el("h3");
  element = el("div", { class: "slide" }, this.#heading, this.#words);
  title = el("h2", { class: "lesson-title" });
  #page = 0;
  #place = "";
  /** Where to go once the run that was asked for has come. @type {(() => void) | null} */
  #arriving = null;
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  /** The lesson that is being presented. */
  get lesson() {
    const { presenter, scene } = this.#player;
    return presenter.on ? scene.lesson : undefined;
  }

  get showsWords() {
    return !!this.lesson && this.beat !== "run";
  }

  /** Until the answer, nothing on screen may tell how the run ends. */
  get suspense() {
    const { lesson } = this.#player.scene;
    return !!lesson && !(this.lesson ? lesson.run > 0 || this.beat === "answer" : lesson.revealed);
  }

  get #pages() {
    return Math.max(1, Math.round(this.#words.scrollWidth / this.#words.clientWidth) || 1);
  }

  /** Presenting begins where the lesson stands. */
  start() {
    const { scene, clock } = this.#player;
    this.#page = 0;
    this.beat = scene.lesson?.run || clock.tick ? "run" : "text";
  }

  /** A scene has been opened. @param {boolean} answered Whether Python owes nothing more. */
  arrived(answered) {
    const { lesson } = this.#player.scene;
    const [moved, then] = [this.#place !== `${lesson?.name} ${lesson?.run}`, this.#arriving];
    this.#place = `${lesson?.name} ${lesson?.run}`;
    if (moved || answered) this.#arriving = null;
    if (moved && this.lesson) (then ?? (() => this.#show(lesson?.run ? "run" : "text")))();
  }

  assign() {
    const { lesson, beat } = this;
    const label = lesson && beat === "run" && !this.suspense ? lesson.labels[lesson.run] : "";
    setText(this.title, [lesson?.title, label].filter(Boolean).join(" · "));
    if (!lesson || beat === "run") return fill(this.#words);
    const next = lesson.labels[lesson.run + 1];
    const answer = next ? _("Answer (the next run is “{next}”)", { next }) : _("Answer");
    setText(this.#heading, { text: "", question: _("Predict"), answer }[beat]);
    this.#words.innerHTML = lesson[beat];
  }

  /** After the layout has changed. */
  fit() {
    if (!this.showsWords) return;
    this.#page = Math.min(this.#page, this.#pages - 1);
    this.#words.scrollLeft = this.#page * this.#words.clientWidth;
  }

  /** @param {Beat} beat */
  #show(beat, page = 0) {
    [this.beat, this.#page] = [beat, page];
    this.#player.arrange();
  }

  /** @param {Message} message @param {() => void} then */
  #ask(message, then) {
    this.#arriving = then;
    this.#player.send(message);
  }

  /** @param {1 | -1} direction */
  advance(direction) {
    const { lesson } = this;
    if (!lesson || this.#arriving) return;
    const page = this.#page + direction;
    if (this.showsWords && page >= 0 && page < this.#pages) this.#show(this.beat, page);
    else if (direction > 0) this.#forward(lesson);
    else this.#back(lesson);
  }

  /** One step of a short run, or all of a long one. */
  #goOn() {
    const { clock } = this.#player;
    if (clock.length <= MOST_PRESSES) clock.seek(clock.tick + 1);
    else if (clock.playing) clock.seek(clock.length);
    else clock.play();
  }

  /** @param {LessonSpec} lesson */
  #forward({ run, labels, next, revealed }) {
    const { clock } = this.#player;
    if (this.beat === "text") this.#show("question");
    else if (this.beat === "question") {
      this.#show("run");
      // With sliders, the class tries by hand first.
      if (clock.length > MOST_PRESSES && !this.#player.neuron.sliders.usable) this.#goOn();
    } else if (this.beat === "run" && clock.tick < clock.length) this.#goOn();
    else if (this.beat === "run" && run === 0) {
      this.#show("answer");
      if (!revealed) this.#player.send({ do: "set_view", args: ["reveal", true] });
    } else if (run + 1 < labels.length)
      this.#ask({ do: "set_view", args: ["run", run + 1] }, () => {
        this.#show("run");
        if (clock.length > MOST_PRESSES) this.#goOn();
      });
    else if (next) this.#ask({ do: "lesson", args: [next] }, () => this.#show("text"));
  }

  /** @param {LessonSpec} lesson */
  #back({ run, previous }) {
    const { clock } = this.#player;
    const atTheEnd = () => {
      clock.seek(clock.length);
      this.#show(this.lesson?.run ? "run" : "answer", Infinity);
    };
    if (this.beat === "answer") this.#show("run");
    else if (this.beat === "question") this.#show("text", Infinity);
    else if (this.beat === "text") {
      if (previous) this.#ask({ do: "lesson", args: [previous, true] }, atTheEnd);
    } else if (clock.tick > 0 && clock.length <= MOST_PRESSES) clock.seek(clock.tick - 1);
    else if (run > 0) this.#ask({ do: "set_view", args: ["run", run - 1] }, atTheEnd);
    else {
      clock.seek(0);
      this.#show("question", Infinity);
    }
  }
}
