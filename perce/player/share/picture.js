// The plots as they are on screen, zoom and all, with their key, figures and caption around them.

import { _ } from "../model/text.js";
import { corners } from "../plots/geometry.js";
import { DASHES, marker, shade, stroke, trace, write } from "../plots/marks.js";
import { SvgPen } from "./svg-pen.js";

/** @typedef {import("../player.js").Player} Player */
/** @typedef {Player["panels"][number]} Panel */

export const WIDTH = 1280;
export const HEIGHT = 720;
const STAGE = { left: 16, top: 16, width: 980, height: 610 };
/** The page's own font would not travel with the file. These three have the same widths. */
const FONT = "Arial, Helvetica, Liberation Sans, sans-serif";
/** 20 pixels, at the page's unit of 1.2. @type {{size: number, align: CanvasTextAlign}} */
const TEXT = { size: 20 / 1.2, align: "left" };
const MOST_CLASSES = 12;
const COLUMN = 1016;
const ROOM = WIDTH - COLUMN - 12;

export class Picture {
  #player;
  #figures;
  #stage;

  /** @param {Player} player @param {((HTMLImageElement & {svg: string}) | null)[]} figures
   * @param {Box} stage Any other than the usual one leaves the figures' column free. */
  constructor(player, figures, stage) {
    this.#stage = stage;
    this.#player = player;
    this.#figures = figures;
  }

  /** @param {Player} player */
  static async of(player, stage = STAGE) {
    return new Picture(
      player,
      await Promise.all(player.panels.map(({ plot }) => plot.image(FONT))),
      stage,
    );
  }

  /** @param {Frame | null} frame @param {"still" | "moving"} [only] */
  svg(frame, only) {
    const pen = new SvgPen();
    if (only !== "moving") this.#still(/** @type {any} */ (pen));
    if (frame) this.#moving(/** @type {any} */ (pen), frame);
    return pen.document(WIDTH, HEIGHT);
  }

  /** A function that draws any frame on one canvas. @param {number} scale */
  painter(scale) {
    const size = { width: WIDTH * scale, height: HEIGHT * scale };
    const [still, pen] = [0, 1].map(() => {
      const canvas = Object.assign(document.createElement("canvas"), size);
      const context = canvas.getContext("2d", { willReadFrequently: true });
      context?.scale(scale, scale);
      return Object.assign(/** @type {CanvasRenderingContext2D} */ (context), {
        lineCap: "round",
        lineJoin: "round",
      });
    });
    this.#still(still);
    /** @param {Frame} frame */
    return (frame) => {
      pen.drawImage(still.canvas, 0, 0, WIDTH, HEIGHT);
      this.#moving(pen, frame);
      return pen;
    };
  }

  /** @param {CanvasRenderingContext2D} pen @param {Axes | null} [axes] @returns {Surface} */
  #surface(pen, axes) {
    const page = /** @type {Axes} */ ({ left: 0, top: 0, width: WIDTH, height: HEIGHT });
    const look = axes ? this.#player.look : { ...this.#player.look, unit: 1.2, smallest: 0 };
    return { ...look, font: FONT, pen, axes: axes ?? page, exported: true };
  }

  /** Draw in each plot's own pixels. @param {CanvasRenderingContext2D} pen
   * @param {(panel: Panel, box: DOMRect, k: number) => void} draw */
  #inEachPanel(pen, draw) {
    const { panels } = this.#player;
    const stage = /** @type {Element} */ (panels[0].element.parentElement).getBoundingClientRect();
    const room = this.#stage;
    const scale = Math.min(room.width / stage.width, room.height / stage.height);
    const left = room.left + (room.width - scale * stage.width) / 2;
    const top = room.top + (room.height - scale * stage.height) / 2;
    for (const [k, panel] of panels.entries()) {
      const box = panel.plot.element.getBoundingClientRect();
      pen.save();
      pen.transform(
        scale,
        0,
        0,
        scale,
        left + scale * (box.x - stage.x),
        top + scale * (box.y - stage.y),
      );
      draw(panel, box, k);
      pen.restore();
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  #still(pen) {
    const [page, { points }] = [this.#surface(pen), this.#player.scene];
    shade(page, corners(page.axes), "background", 1);
    this.#inEachPanel(pen, (panel, box, k) => {
      const figure = this.#figures[k];
      if (figure) pen.drawImage(figure, 0, 0, box.width, box.height);
      panel.drawCrowd(this.#surface(pen, panel.plot.axes));
    });
    for (const [k, name] of this.#key.entries()) {
      const [[x, y], room] = [this.#keyPlace(k), this.#keyWidth - 28];
      const hollow = k >= Math.min(points.classes.length, MOST_CLASSES);
      marker(page, [x + 9, y], hollow ? 0 : k, 7, { hollow });
      write(page, [x + 28, y], name, { ...TEXT, room, weight: 600 });
    }
  }

  /** The names in the key. Pictures of the weights have their own. */
  get #key() {
    const { points, panels } = this.#player.scene;
    const held = points.training < points.labels.length ? [_("hollow: held out")] : [];
    return panels[0].kind === "pictures" ? [] : [...points.classes.slice(0, MOST_CLASSES), ...held];
  }

  get #keyColumns() {
    return this.#key.length > 4 ? 2 : 1;
  }

  get #keyWidth() {
    const { width } = this.#stage;
    return this.#stage === STAGE
      ? ROOM / this.#keyColumns
      : Math.min(200, width / this.#key.length);
  }

  /** @param {number} k @returns {XY} */
  #keyPlace(k) {
    if (this.#stage !== STAGE) return [50 + k * this.#keyWidth, 34];
    const columns = this.#keyColumns;
    return [COLUMN + ((k % columns) * ROOM) / columns, 36 + 27 * Math.floor(k / columns)];
  }

  /** @param {CanvasRenderingContext2D} pen @param {Frame} frame */
  #moving(pen, frame) {
    const [page, player] = [this.#surface(pen), this.#player];
    this.#inEachPanel(pen, (panel, box) => {
      const surface = this.#surface(pen, panel.plot.axes);
      pen.save();
      trace(pen, corners(surface.axes));
      pen.clip();
      panel.draw(frame, surface);
      pen.restore();
      const style = { ...TEXT, size: 15, room: box.width, weight: 600, colour: panel.colour };
      write(surface, [0, -13 * surface.unit], panel.title, style);
    });
    const several = player.scene.layout === "grid";
    const figures = (this.#stage === STAGE ? player.readout.lines(frame) : []).map(
      ([name, value]) => [name, ...value.split("\n")],
    );
    let y = this.#keyPlace(this.#key.length + this.#keyColumns - 1)[1] + 30;
    const pitch = Math.min(
      26,
      (STAGE.top + STAGE.height - y) / (figures.flat().length + 0.7 * figures.length),
    );
    for (const [k, [name, ...values]] of figures.entries()) {
      const indent = several ? 36 : 0;
      const sample = /** @type {XY[]} */ ([0, 28].map((x) => [COLUMN + x, y]));
      if (several) stroke(page, sample, { colour: `run${k}`, width: 3, dash: DASHES[k] });
      write(page, [COLUMN + indent, y], name, {
        ...TEXT,
        size: pitch / 1.95,
        room: ROOM - indent,
        colour: "muted",
      });
      for (const value of values) {
        y += pitch;
        write(page, [COLUMN, y], value, {
          ...TEXT,
          size: pitch / (values.length > 1 ? 1.7 : 1.3),
          room: ROOM,
          weight: 600,
        });
      }
      y += 1.7 * pitch;
    }
    const words = player.caption.textAt(frame).split(/(?<=[ ，。：；])/);
    for (let y = 650; words.length && y < HEIGHT; y += 25) {
      pen.font = `20px ${page.font}`;
      let count = words.length;
      while (count > 1 && pen.measureText(words.slice(0, count).join("")).width > WIDTH - 48)
        count--;
      write(page, [24, y], words.splice(0, count).join("").trimEnd(), {
        ...TEXT,
        room: WIDTH - 48,
      });
    }
  }
}
