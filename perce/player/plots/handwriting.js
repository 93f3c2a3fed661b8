// Turn strokes into a row of pixels that is sized, centred and inked like the data's own.

import { extent, sample } from "../model/points.js";

const FINE = 12;

/** How the data's pictures are usually drawn, from a sample of them. @param {Points} points */
export function habitsOf({ X, side, training }) {
  const pictures = Array.from(sample(training, 60), (i) =>
    X.subarray(i * side * side, (i + 1) * side * side),
  );
  const [low, high] = extent(pictures.flatMap(extent));
  // The corners are paper, whether that is the lowest value or the highest.
  const [paper, ink] = pictures[0][0] > (low + high) / 2 ? [high, low] : [low, high];
  const sizes = pictures.map((picture) => {
    const inked = [...picture.keys()].filter((k) => (picture[k] - paper) / (ink - paper) > 0.25);
    const spans = [inked.map((k) => k % side), inked.map((k) => Math.floor(k / side))].map(extent);
    return spans.map(([first, last]) => Math.max(1, last - first + 1));
  });
  const [widths, heights] = [0, 1].map((j) => sizes.map((size) => size[j]).sort((a, b) => a - b));
  const [width, height] = [widths[Math.floor(0.9 * widths.length)], heights[heights.length >> 1]];
  return { side, paper, ink, width, height };
}

/** @param {XY[][]} strokes In a square of side 1. @param {ReturnType<typeof habitsOf>} habits */
export function pixelsOf(strokes, { side, paper, ink, width, height }) {
  const size = side * FINE;
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  const [[left, right], [top, bottom]] = [0, 1].map((j) =>
    extent(strokes.flat().map((at) => at[j])),
  );
  const thick = Math.max(1.5, height / 7.5) * FINE;
  const up = (height * FINE - thick) / Math.max(bottom - top, (right - left) / 2, 0.05);
  const across = Math.min(up, (width * FINE - thick) / Math.max(right - left, 0.05));
  Object.assign(pen, { lineWidth: thick, lineCap: "round", lineJoin: "round" });
  for (const stroke of strokes) {
    pen.beginPath();
    for (const [x, y] of [stroke[0], ...stroke])
      pen.lineTo(
        size / 2 + (x - (left + right) / 2) * across,
        size / 2 + (y - (top + bottom) / 2) * up,
      );
    pen.stroke();
  }
  const [{ data }, shares] = [pen.getImageData(0, 0, size, size), new Float64Array(side * side)];
  for (let k = 0; k < size * size; k++) {
    const [column, line] = [Math.floor((k % size) / FINE), Math.floor(k / size / FINE)];
    shares[line * side + column] += data[4 * k + 3] / 255 / FINE ** 2;
  }
  // Whole numbers stay whole, so that the scores can be checked by hand.
  const grain = Math.abs(ink - paper) > 8 ? 1 : 100;
  return Array.from(shares, (share) => Math.round((paper + share * (ink - paper)) * grain) / grain);
}
