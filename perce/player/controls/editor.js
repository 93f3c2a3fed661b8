// Pointer and touch on the playground's plot. Each gesture becomes a message to Python.

import { placesOf } from "../model/points.js";
import { pixelLine } from "../plots/boundary.js";
import { between, corners, cut, distance, normal, offset, tidyPlace } from "../plots/geometry.js";
import { spots } from "../plots/highlights.js";
import { bead, marker, stroke } from "../plots/marks.js";

/** @typedef {{move?: (at: XY) => void, tap?: () => void, end?: () => void}} Gesture */

const DRAG_PIXELS = 4;

export class Editor {
  /** @type {"add" | "erase" | "start" | "zoom"} */
  tool = "add";
  /** The class that a click adds. One past the last starts a new class. */
  label = 0;
  /** @type {(Gesture & {from: XY, pointer: number, moved: boolean}) | null} */
  #gesture = null;
  #gestures = 0;
  #erasing = { time: 0, at: /** @type {XY} */ ([0, 0]) };
  /** What is being dragged, shown ahead of Python's answer. @type {((surface: Surface) => void) | null} */
  #preview = null;
  /** @type {Surface | null} */
  #surface = null;
  #player;

  /** @param {import("../player.js").Player} player */
  constructor(player) {
    this.#player = player;
  }

  /** Only the user's own points can be edited, and not in front of a class. */
  get allowed() {
    const { scene, presenter, pending } = this.#player;
    // The copy has the same points, so a click need not wait for it, unless a question may come.
    const copying = scene.editing?.copiesAtOnce && pending.some((message) => message.do === "copy");
    return !!(scene.editing?.own || copying) && scene.points.few && !presenter.on;
  }

  get dragging() {
    return !!this.#gesture?.moved;
  }

  /** Whether the start weights are one straight line, which can be drawn by hand. */
  get canStart() {
    const { scene, runs } = this.#player;
    return (
      !!scene.editing &&
      !this.#player.hides("w", "edit") &&
      (runs[0]?.plain ?? (scene.points.features.length === 2 && scene.points.classes.length === 2))
    );
  }

  /** Let go of a tool or a class that a new scene does not have. */
  fit() {
    const { points, editing } = this.#player.scene;
    if (!points.labels.length || (this.tool === "start" && editing && !this.canStart))
      this.tool = "add";
    if (this.label >= points.classes.length + Number(!!editing?.newClass)) this.label = 0;
  }

  /** @param {Editor["tool"]} tool */
  choose(tool, label = this.label) {
    this.tool = tool;
    this.label = label;
    if (tool === "start") this.#player.clock.seek(0, { held: false });
    this.#player.setPicking(false);
  }

  /** @param {import("../plots/plot.js").Plot} plot */
  attach(plot) {
    const { element } = plot;
    element.addEventListener(
      "contextmenu",
      (event) => this.#player.scene.editing && event.preventDefault(),
    );
    element.addEventListener("pointerdown", (event) => {
      const inside = event.target instanceof Element && event.target.matches(".nsewdrag");
      if (!inside || !this.#player.scene.editing || !event.isPrimary || event.button === 1) return;
      if (this.#player.server?.isCovered()) return;
      const from = plot.locate(event);
      const gesture = this.#begin(from, event);
      this.#gesture = gesture && { ...gesture, from, pointer: event.pointerId, moved: false };
      if (!gesture) return;
      // Plotly would cover the page on mousedown, and swallow the release.
      event.preventDefault();
      plot.forgetHover();
      element.setPointerCapture(event.pointerId);
      this.#player.root.focus({ preventScroll: true });
    });
    // A finger that holds something must not scroll the page; any other finger may.
    element.addEventListener(
      "touchmove",
      (event) => this.#gesture?.move && event.preventDefault(),
      { passive: false },
    );
    element.addEventListener("pointermove", (event) => {
      const [gesture, at] = [this.#gesture, plot.locate(event)];
      if (!gesture || gesture.pointer !== event.pointerId) return;
      gesture.moved ||= distance(at, gesture.from) > DRAG_PIXELS * (gesture.move ? 1 : 3);
      if (gesture.moved) gesture.move?.(at);
      this.#player.clock.redraw();
    });
    element.addEventListener("pointerup", () => this.#finish(true));
    element.addEventListener("pointercancel", () => this.#finish(false));
  }

  /** @param {boolean} released */
  #finish(released) {
    const gesture = this.#gesture;
    this.#gesture = this.#preview = null;
    if (gesture?.moved) gesture.end?.();
    else if (released) gesture?.tap?.();
    this.#player.clock.redraw();
  }

  /** @param {XY} at @param {PointerEvent} event @returns {Gesture | null} */
  #begin(at, event) {
    const player = this.#player;
    const reach = (event.pointerType === "touch" ? 16 : 12) * player.look.unit;
    const { points } = player.scene;
    if (player.picking) {
      const row = this.#nearest(at, 2 * reach, points.training);
      return row < 0 ? null : { tap: () => player.send({ do: "pick", args: [row] }) };
    }
    if (this.tool === "zoom") return null;
    if (this.tool === "start" && !player.presenter.on) return this.#dragLine(at, reach, true);
    if (!this.allowed)
      return { ...this.#dragLine(at, reach, false), tap: () => player.toolbar.pointToCopy() };
    const point = this.#nearest(at, reach, points.labels.length);
    if (this.tool === "erase") {
      // The second half of a double click would erase the next point there.
      const again =
        event.timeStamp - this.#erasing.time < 500 && distance(at, this.#erasing.at) < DRAG_PIXELS;
      this.#erasing = { time: event.timeStamp, at };
      return point < 0 || again ? null : { tap: () => this.erase(point) };
    }
    const other = event.button === 2 || event.shiftKey;
    const label = other ? (this.label + 1) % points.classes.length : this.label;
    const drag = point < 0 ? this.#dragLine(at, reach, false) : this.#dragPoint(point);
    return { ...drag, tap: () => player.send({ do: "add", args: [...this.#snap(at), label] }) };
  }

  /** @param {number} point */
  erase(point) {
    const position = this.position(point);
    if (position >= 0) this.#player.send({ do: "erase", args: [position] });
  }

  /** The scene's points in Python's order, as they will be once the waiting edits are done. */
  upcoming() {
    const { scene, pending } = this.#player;
    const [[x, y], { labels }] = [placesOf(scene.points), scene.points];
    /** @type {{point: number, place: XY, label: number}[]} */
    const list = [];
    for (let point = 0; point < x.length; point++) {
      list[scene.editing?.positions?.[point] ?? point] = {
        point,
        place: [x[point], y[point]],
        label: labels[point],
      };
    }
    for (const { do: action, args: [at, u, v, label] = [] } of pending) {
      if (action === "erase") list.splice(at, 1);
      if (action === "move" && list[at]) list[at] = { ...list[at], place: [u, v], label };
    }
    return list;
  }

  /** Where a point of the scene will then stand; −1 if it will be gone. @param {number} point */
  position(point) {
    return this.upcoming().findIndex((entry) => entry.point === point);
  }

  /** @param {number} point @returns {Gesture} */
  #dragPoint(point) {
    const label = this.#player.scene.points.labels[point];
    const [position, gesture] = [this.position(point), ++this.#gestures];
    /** @type {number[]} */
    let args = [];
    return {
      move: (at) => {
        const place = this.#snap(at);
        this.#preview = (surface) => this.#ghost(surface, place, label);
        if (place[0] === args[1] && place[1] === args[2]) return;
        args = [position, ...place, label];
        this.#player.send({ do: "move", args, gesture });
      },
      // Tell Python that the drag is over, so that it looks for remedies.
      end: () => this.#player.send({ do: "settle" }),
    };
  }

  /** Turn the starting line by a handle, slide it, or draw a new one.
   * @param {XY} at @param {number} reach @param {boolean} anywhere @returns {Gesture | null} */
  #dragLine(at, reach, anywhere) {
    const [start, gesture] = [this.#startLine(), ++this.#gestures];
    /** @type {(to: XY) => XY[]} */
    let ends = (to) => [at, to];
    const held = start?.handles.findIndex((handle) => distance(handle, at) < reach * 1.3) ?? -1;
    if (start && held >= 0) ends = (to) => start.handles.with(held, to);
    else if (start && anywhere && Math.abs(offset(start.line, at)) < reach) {
      ends = (to) => start.handles.map(([x, y]) => [x + to[0] - at[0], y + to[1] - at[1]]);
    } else if (!anywhere) return null;
    return {
      move: (to) => {
        const { axes } = /** @type {Surface} */ (this.#surface);
        this.#preview = (surface) => {
          stroke(surface, ends(to), { colour: "accent", dash: [4, 5] });
          for (const end of ends(to)) bead(surface, end);
        };
        const args = [ends(to).flatMap(([x, y]) => [axes.x(x), axes.y(y)])];
        this.#player.send({ do: "start_line", args, gesture });
      },
      end: () => this.#player.send({ do: "settle" }),
    };
  }

  /** The starting line and its handles, while the player is paused on it. */
  #startLine() {
    const { runs, clock, picking, presenter } = this.#player;
    const [run] = runs;
    if (presenter.on || clock.unit === "run" || !this.canStart) return null;
    if (!this.#surface || !run?.plain || clock.tick > 0 || clock.playing || picking) return null;
    const line = pixelLine(this.#surface, run, run.weights(0));
    const { ends } = cut(corners(this.#surface.axes), line);
    if (ends.length < 2) return null;
    // Python puts the positive side on the left of the way from the first handle to the second.
    const [nx, ny] = normal(line);
    if ((ends[1][1] - ends[0][1]) * nx - (ends[1][0] - ends[0][0]) * ny < 0) ends.reverse();
    return { line, handles: [0.25, 0.75].map((share) => between(ends[0], ends[1], share)) };
  }

  /** The nearest of the first `count` points within reach, or −1.
   * @param {XY} at @param {number} reach @param {number} count */
  #nearest(at, reach, count) {
    let [best, least] = [-1, reach];
    const spot = this.#surface && spots(this.#surface, this.#player.scene.points);
    for (let i = 0; spot && i < count; i++) {
      const gap = distance(spot(i), at);
      if (gap < least && this.position(i) >= 0) [best, least] = [i, gap];
    }
    return best;
  }

  /** @param {XY} at */
  #snap(at) {
    return tidyPlace(/** @type {Surface} */ (this.#surface).axes, at);
  }

  /** @param {Surface} surface @param {number[]} place @param {number} label */
  #ghost(surface, [x, y], label) {
    marker(surface, [surface.axes.px(x), surface.axes.py(y)], label, 7, { alpha: 0.75 });
  }

  /** @param {Surface} surface */
  draw(surface) {
    this.#surface = surface;
    for (const { do: action, args } of this.#player.pending) {
      const values = /** @type {number[]} */ (args);
      if (action === "add") this.#ghost(surface, values, values[2]);
    }
    if (this.#preview) this.#preview(surface);
    else for (const handle of this.#startLine()?.handles ?? []) bead(surface, handle);
  }
}
