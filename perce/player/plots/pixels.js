// A row of numbers as a square picture.

import { rgbOf, stroke } from "./marks.js";

export class Pixels {
  #canvas = document.createElement("canvas");

  /**
   * The stronger the colour, the further a value is from 0.
   * @param {Surface} surface @param {XY} corner @param {number} size @param {ArrayLike<number>} values
   * @param {number} largest @param {[negative: string, positive: string]} names
   */
  draw(surface, [x, y], size, values, largest, names) {
    const side = Math.floor(Math.sqrt(values.length));
    if (this.#canvas.width !== side) this.#canvas.width = this.#canvas.height = side;
    const [image, colours] = [
      new ImageData(side, side),
      names.map((n) => rgbOf(surface.colours[n])),
    ];
    for (let k = 0; k < side * side; k++) {
      const colour = colours[Number(values[k] > 0)];
      for (let part = 0; part < 3; part++) image.data[4 * k + part] = colour[part];
      image.data[4 * k + 3] = (255 * Math.abs(values[k])) / (largest || 1);
    }
    this.#canvas.getContext("2d")?.putImageData(image, 0, 0);
    surface.pen.imageSmoothingEnabled = false;
    surface.pen.drawImage(this.#canvas, x, y, size, size);
    surface.pen.imageSmoothingEnabled = true;
    frameSquare(surface, [x, y], size, { colour: "border", width: 1 });
  }
}

/** @param {Surface} surface @param {XY} corner @param {number} size @param {import("./marks.js").Style} style */
export function frameSquare(surface, [x, y], size, style) {
  /** @type {XY[]} */
  const outline = [0, 1, 2, 3, 0].map((k) => [x + (k % 3 ? size : 0), y + (k < 2 ? 0 : size)]);
  stroke(surface, outline, style);
}
