// As much of a canvas's pen as the player draws with, writing SVG. So an export needs no second drawing.

import { plain } from "../plots/plot.js";

/** @param {number} value */
const short = (value) => Math.round(value * 100) / 100;

export class SvgPen {
  fillStyle = "";
  strokeStyle = "";
  lineWidth = 1;
  globalAlpha = 1;
  font = "";
  textAlign = "left";
  imageSmoothingEnabled = true;
  #dash = "";
  #path = "";
  /** @type {string[]} */
  #parts = [];
  /** For each `save`, how many groups were opened after it. */
  #open = [0];
  #ruler = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );

  /** @param {string} attributes */
  #group(attributes) {
    this.#parts.push(`<g ${attributes}>`);
    this.#open[this.#open.length - 1]++;
  }

  save() {
    this.#open.push(0);
  }

  restore() {
    this.#parts.push("</g>".repeat(this.#open.pop() ?? 0));
  }

  /** @param {number[]} matrix */
  transform(...matrix) {
    this.#group(`transform="matrix(${matrix})"`);
  }

  clip() {
    const id = `area${this.#parts.length}`;
    this.#parts.push(`<clipPath id="${id}"><path d="${this.#path}"/></clipPath>`);
    this.#group(`clip-path="url(#${id})"`);
  }

  beginPath() {
    this.#path = "";
  }

  closePath() {
    this.#path += "Z";
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.#path += `M${short(x)} ${short(y)}`;
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    this.#path += `${this.#path ? "L" : "M"}${short(x)} ${short(y)}`;
  }

  /** The player draws only whole circles. @param {number} x @param {number} y @param {number} r */
  arc(x, y, r) {
    this.moveTo(x - r, y);
    for (const way of [2, -2]) this.#path += `a${short(r)} ${short(r)} 0 1 0 ${short(way * r)} 0`;
  }

  /** @param {number[]} dash */
  setLineDash(dash) {
    this.#dash = dash.join(" ") || "none";
  }

  get #stroked() {
    return `fill="none" stroke="${this.strokeStyle}" stroke-width="${this.lineWidth}" stroke-dasharray="${this.#dash}"`;
  }

  fill() {
    this.#parts.push(
      `<path d="${this.#path}" fill="${this.fillStyle}" opacity="${this.globalAlpha}"/>`,
    );
  }

  stroke() {
    this.#parts.push(`<path d="${this.#path}" ${this.#stroked} opacity="${this.globalAlpha}"/>`);
  }

  /** @param {string} text */
  measureText(text) {
    this.#ruler.font = this.font;
    return this.#ruler.measureText(text);
  }

  /** @param {string} text @param {number} x @param {number} y */
  fillText(text, x, y, _width = 0, ink = `fill="${this.fillStyle}"`) {
    const anchor = { center: "middle", right: "end" }[this.textAlign] ?? "start";
    const place = `x="${short(x)}" y="${short(y)}" text-anchor="${anchor}" dominant-baseline="central"`;
    this.#parts.push(
      `<text ${place} style="font:${this.font.replaceAll('"', "'")}" ${ink}>${plain(text)}</text>`,
    );
  }

  /** @param {string} text @param {number} x @param {number} y */
  strokeText(text, x, y) {
    this.fillText(text, x, y, 0, this.#stroked);
  }

  /** A canvas goes in as an image, and Plotly's drawing as it is.
   * @param {HTMLCanvasElement | {svg: string}} source @param {number[]} box */
  drawImage(source, ...[x, y, width, height]) {
    const sharp = this.imageSmoothingEnabled ? "" : ' style="image-rendering:pixelated"';
    const place = `x="${x}" y="${y}" width="${width}" height="${height}" preserveAspectRatio="none"${sharp}`;
    this.#parts.push(
      "svg" in source ? source.svg : `<image ${place} href="${source.toDataURL()}"/>`,
    );
  }

  /** @param {number} width @param {number} height */
  document(width, height) {
    const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
    return `<svg xmlns="http://www.w3.org/2000/svg" ${size} stroke-linecap="round" stroke-linejoin="round">${this.#parts.join("")}</svg>`;
  }
}
