// One player serves every page and the exported file. This file joins its parts.

import { Beats } from "./controls/beats.js";
import { Caption } from "./controls/caption.js";
import { Curve } from "./controls/curve.js";
import { el, fill, table, tableRow } from "./controls/dom.js";
import { Editor } from "./controls/editor.js";
import { Explain } from "./controls/explain.js";
import { Help } from "./controls/help.js";
import { Keys } from "./controls/keys.js";
import { Live } from "./controls/live.js";
import { Neuron } from "./controls/neuron.js";
import { PointTable } from "./controls/point-table.js";
import { Preferences } from "./controls/preferences.js";
import { Presenter } from "./controls/presenter.js";
import { Readout } from "./controls/readout.js";
import { Toolbar } from "./controls/toolbar.js";
import { Transport } from "./controls/transport.js";
import { Clock, reducedMotion } from "./model/clock.js";
import { inherit } from "./model/points.js";
import { Run } from "./model/run.js";
import { _, useWording } from "./model/text.js";
import { epochEnd, fitClock, tickOf } from "./model/timeline.js";
import { Camera } from "./plots/camera.js";
import { lookOf } from "./plots/look.js";
import { Stage } from "./plots/stage.js";
import { Share } from "./share/dialog.js";

/** The way back to Python; an exported file has none.
 * @typedef {{send(message: Message): void, pending: Message[], onSeek(): void, address(): string | null | undefined, isCovered(): boolean, isLive(): boolean}} Server */

const EDITS = ["add", "move", "erase", "clear", "copy", "undo", "redo"];

export class Player {
  root = el("div", {
    class: "perce",
    "data-testid": "player",
    tabindex: 0,
    role: "group",
    "aria-label": _("Perceptron player. Press question mark for the keys."),
  });
  clock = new Clock(
    (frame) => this.#draw(frame),
    () => this.publish(),
  );
  /** @type {Run[]} */
  runs = [];
  /** @type {"curve" | "explain" | "table" | "neuron"} */
  side = "curve";
  picking = false;
  /** Whether a click has chosen a run in a chart, so that the pointer no longer does. */
  pinned = false;
  camera = new Camera();
  editor = new Editor(this);
  keys = new Keys(this);
  presenter = new Presenter(this);
  share = new Share(this);
  help = new Help(this);
  preferences = new Preferences(this);
  beats = new Beats(this);
  neuron = new Neuron(this);
  readout = new Readout(this);
  caption = new Caption(this);

  #slow = false;
  toolbar = new Toolbar(this);
  live = new Live(this);
  curve = new Curve(this);
  #explain = new Explain(this);
  #points = new PointTable(this);
  #transport = new Transport(this);
  #notice = el("p", { class: "notice", role: "alert" });
  #summary = el("div", {
    class: "summary",
    tabindex: 0,
    role: "group",
    "aria-label": _("Results"),
  });
  #resizing = new ResizeObserver(() => this.#plot());
  #stage = new Stage(this, this.#resizing);

  /** @param {Element} parent @param {any} plotly @param {Scene} scene @param {Server} [server] */
  constructor(parent, plotly, scene, server) {
    this.plotly = plotly;
    this.server = server;
    this.scene = scene;
    const side = [this.neuron, this.curve, this.#explain, this.#points, this.beats].map(
      (part) => part.element,
    );
    const aside = el(
      "div",
      { class: "side", tabindex: 0, role: "group", "aria-label": _("Figures") },
      ...side,
    );
    const body = el("div", { class: "body" }, this.#stage.element, aside);
    const below = [
      this.#transport.element,
      this.caption.element,
      this.#summary,
      this.help.element,
      this.preferences.element,
      this.share.element,
    ];
    this.root.append(this.#notice, this.caption.lead, this.toolbar.element, body, ...below);
    parent.append(this.root);
    this.look = lookOf(this.root, scene.palette);
    // After a click on a button, Space should play, not press that button again.
    this.root.addEventListener("click", ({ detail, target }) => {
      const control =
        target instanceof Element && target.closest("input, select, label, dialog, .point-table");
      if (detail && !control) this.root.focus({ preventScroll: true });
    });
    for (const part of [this.curve.area, aside]) this.#resizing.observe(part);
    this.load(scene, false);
    this.#open(scene);
    this.beats.arrived(true);
  }

  get #usableTool() {
    const { tool, allowed } = this.editor;
    return allowed || tool === "start" ? tool : "";
  }

  /** Whether the class can choose the mistakes, by clicking them. */
  get canPick() {
    const { editing, runs, panels } = this.scene;
    const oneStepEach = runs[0] && runs[0].mode !== "batch" && runs[0].multiclass !== "ovr";
    const allowed = !!editing && !this.hides("pick", "order");
    return allowed && !!oneStepEach && panels[0].kind === "data";
  }

  /** Whether the link leaves out any of these controls. @param {string[]} names */
  hides(...names) {
    return names.some((name) => this.scene.hidden?.includes(name));
  }

  /** Whether the run's length is known, and no lesson is withholding it. */
  get showsLength() {
    return this.clock.complete && !this.beats.suspense;
  }

  get panels() {
    return this.#stage.panels;
  }

  get pending() {
    return this.server?.pending ?? [];
  }

  /** The first run's step; with several runs, the clock's own count. */
  get step() {
    const { tick, unit } = this.clock;
    return unit === "visit" ? (this.runs[0]?.stepAt(tick, unit) ?? 0) : tick;
  }

  /** `step`, or the target of a seek that training has not reached: Infinity for the end. */
  get requestedStep() {
    const { tick, requestedTick } = this.clock;
    return requestedTick === tick ? this.step : requestedTick;
  }

  /** Whether to show a partial scene, rather than wait for the complete one. @param {Scene} partial */
  acceptsPartial(partial) {
    // Picks and exports refer to the complete run on screen.
    if (this.picking || this.share.element.open) return false;
    const current = this.live.scene;
    if (partial.id !== current.id) return true;
    // Any message restarts training, so a later scene of the same run can be shorter.
    return !!current.unfinished && partial.clock.length >= current.clock.length;
  }

  /** @param {Message} message */
  send(message) {
    this.server?.send(message);
    this.publish();
    this.clock.redraw();
  }

  /** Open one of the scene's runs in the playground. @param {number} index */
  open(index) {
    this.send({ do: "open_run", args: [this.scene.opens?.[index]] });
  }

  /** A new scene. Where the playhead goes depends on what brought it.
   * @param {Scene} scene @param {Message[]} answered */
  show(scene, answered) {
    const [{ clock }, drag] = [this, this.live.arrived(scene)];
    this.root.dataset.outdated = "false";
    if (drag === "kept") return;
    const actions = answered.map((message) => message.do);
    const edited = actions.some((action) => EDITS.includes(action));
    const [same, step] = [scene.id === this.scene.id, this.requestedStep];
    const atEnd = clock.ended || step === Infinity;
    const midway = !atEnd && scene.clock.unit === this.scene.clock.unit;
    // A sweep or a histogram computes its `start` from the runs so far.
    const atPartialStart = this.scene.unfinished && !clock.playing && step === this.scene.start;
    if (actions.includes("export") && scene.notice) this.share.refuse(scene.notice);
    this.pinned &&= same;
    this.load(scene, edited);
    this.share.updateLink();

    if (this.picking) clock.seekEnd({ held: false });
    else if (actions.includes("start_line") && this.editor.dragging) clock.seek(0, { held: false });
    else if (actions.includes("start_weights")) clock.seek(0, { glide: false });
    else if (same && this.neuron.sliders.usable) this.publish();
    else if (actions.includes("settle") && clock.tick === 0 && !edited) this.#open(scene);
    else if (same && atPartialStart && scene.start != null) this.#open(scene);
    else if (same && !drag) this.publish();
    else if (edited || drag) clock.seekEnd({ held: false, glide: false });
    else if (clock.held && midway && scene.start == null) this.seekStep(step, false);
    else this.#open(scene);
    this.beats.arrived(!this.pending.length);
    clock.drawNow();
    if (!same && this.share.element.open) this.share.open(); // Rebuild it for the new run.
  }

  /** The next scene is slow to come. Until then this one fades, and the link is already the new one.
   * @param {Pick<Scene, "link" | "shared">} links */
  awaitScene({ link, shared }) {
    const editing = this.pending.some((message) => message.gesture || EDITS.includes(message.do));
    if (link === this.scene.link || editing) return; // An edit shows itself.
    this.scene = { ...this.scene, link, shared };
    this.root.dataset.outdated = "true";
    this.publish();
  }

  /** Remedies come after their scene, because trying them takes time. @param {Offer[]} offers */
  offer(offers) {
    this.live.scene.offers = offers;
    this.caption.assign();
    this.clock.redraw();
  }

  /** @param {Scene} scene */
  #open({ start, asked }) {
    // With reduced motion nothing plays by itself, and the answer is the best still picture.
    if (start != null) this.seekStep(start, asked !== undefined);
    else if (reducedMotion()) this.clock.seekEnd({ held: false });
    else {
      this.clock.seek(0, { glide: false });
      this.clock.play();
    }
  }

  /** @param {Scene} scene @param {boolean} keepView */
  load(scene, keepView) {
    useWording(scene.wording);
    if (scene.side && (scene.lesson?.name !== this.scene.lesson?.name || !this.runs.length))
      [this.side, this.#slow] = [scene.side, false];
    inherit(this.scene.points, scene.points);
    this.scene = scene;
    this.runs = scene.runs.map((recording) => new Run(recording, scene.points));
    this.picking &&= this.canPick || !!scene.previews;
    this.editor.fit();
    if (this.side === "table" && !(scene.editing && scene.points.few)) this.side = "curve";
    this.#notice.textContent = scene.notice ?? "";
    const [head, ...results] = scene.table ?? [];
    const rows = results.map(([name, ...cells]) => tableRow(cells, name));
    fill(this.#summary, head && table(_("How each run ended"), head, rows));

    this.#stage.assign(scene.panels, keepView);
    if (scene.layout === "theory") this.toolbar.tools.after(this.readout.element);
    else this.neuron.element.before(this.readout.element);
    this.arrange();
  }

  /** Bring the clock, the controls and the plots in line with the scene and the modes. */
  arrange() {
    const { scene, root } = this;
    const [run] = scene.runs;
    fitClock(this, this.#slow);

    const explainable = scene.layout === "single" && !!run && !this.hides("explain");
    const possible = {
      curve: false,
      table: true,
      explain: explainable,
      neuron: this.neuron.possible,
    };
    const side = possible[this.side] ? this.side : run ? "curve" : "none";
    Object.assign(root.dataset, {
      layout: scene.layout === "live" ? "single" : scene.layout,
      unfinished: !!scene.unfinished,
      dragging: scene.layout === "live",
      panels: scene.panels.length,
      picture: scene.panels.at(-1)?.kind,
      runs: scene.runs.length,
      side: this.beats.showsWords ? "lesson" : side,
      suspense: this.beats.suspense,
      beat: this.beats.lesson ? this.beats.beat : "",
      tool: scene.editing ? (this.picking ? "pick" : this.#usableTool) : "",
    });
    if (!scene.previews) this.toolbar.update();
    this.beats.assign();
    this.readout.assign();
    this.#explain.assign();
    this.caption.assign();
    if (this.side === "table") this.#points.update();
    this.#transport.update();
    this.#plot();
  }

  #plot() {
    this.look = lookOf(this.root, this.scene.palette);
    for (const panel of this.#stage.panels) panel.plotFigure();
    this.beats.fit();
    this.neuron.fit();
    this.curve.plot();
    this.clock.redraw();
  }

  /** @param {Frame} frame */
  #draw(frame) {
    for (const panel of this.panels) {
      const surface = panel.plot.surface(this.look);
      if (surface) panel.draw(frame, surface);
    }
    this.curve.draw(frame);
    this.neuron.update(frame);
    this.readout.update(frame);
    this.caption.update(frame);
    this.#transport.update();
    if (this.root.dataset.side === "explain") this.#explain.update(frame);
  }

  /** Keep the root's data attributes current, for scripts and tests. */
  publish() {
    const [{ clock, scene, runs, step }, { preview }] = [this, this.live];
    Object.assign(this.root.dataset, {
      step: preview?.steps ?? step,
      errors: runs[0] ? this.#errors(runs[0]) : 0,
      points: scene.points.labels.length,
      playing: clock.playing,
      live: !!this.server?.isLive(),
      unanswered: this.pending.length,
    });
    if (scene.unfinished) delete this.root.dataset.steps;
    else this.root.dataset.steps = String(preview?.steps ?? scene.clock.length);
    this.server?.onSeek();
  }

  /** On heavy data that plays, the last count that was made. @param {Run} run */
  #errors(run) {
    const step = run.stepAt(this.clock.tick, this.clock.unit);
    if (!this.clock.playing) return run.errors(step);
    return run.counted("errors", step) ?? run.training.near(step).wrong.length;
  }

  /** Turn the 3-D views. @param {number} right @param {number} up */
  turn(right, up) {
    this.camera.turn(right, up);
    this.clock.redraw();
  }

  /** @param {number} step */
  seekStep(step, glide = true) {
    this.clock.seek(tickOf(this, step), { glide });
  }

  /** @param {1 | -1} direction */
  jumpEpoch(direction) {
    this.clock.seek(epochEnd(this, direction));
  }

  /** @param {"explain" | "table" | "neuron"} side */
  toggleSide(side) {
    if (this.hides(side)) return;
    this.side = this.side === side ? "curve" : side;
    this.#slow &&= this.side === "explain";
    this.#rearrange();
  }

  /** @param {boolean} slow */
  setSlow(slow) {
    this.#slow = slow;
    this.#rearrange();
  }

  /** @param {boolean} picking */
  setPicking(picking) {
    this.picking = picking;
    this.#rearrange();
  }

  togglePicking() {
    this.setPicking(!this.picking);
    if (!this.picking) return;
    this.clock.seek(0, { held: false });
    if (this.scene.editing?.picks) this.send({ do: "change", args: [{ order: "cyclic" }] });
  }

  finishPicking() {
    this.setPicking(false);
    this.clock.play();
  }

  /** A change of mode can change what the clock counts, so no glide may straddle it. */
  #rearrange() {
    const { playing, held } = this.clock;
    this.arrange();
    this.clock.seek(this.clock.requestedTick, { held });
    if (playing) this.clock.play();
  }

  destroy() {
    this.clock.stop();
    this.keys.stop();
    this.#resizing.disconnect();
    this.#stage.assign([], false);
    this.root.remove();
  }
}
