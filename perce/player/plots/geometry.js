// Lines and polygons in pixels. A line (a, b, c) scores the pixel (x, y) as a·x + b·y + c.

/** @typedef {[number, number, number]} Line */

/** @param {Box} box @returns {XY[]} */
export function corners({ left, top, width, height }) {
  return [
    [left, top],
    [left + width, top],
    [left + width, top + height],
    [left, top + height],
  ];
}

/**
 * Weights on the plot's axes, after `toUnits`, as a line in pixels.
 * @param {Axes} axes @param {ArrayLike<number>} w @param {(x: number, y: number) => XY} [toUnits]
 * @returns {Line}
 */
export function lineOf(axes, w, toUnits = (x, y) => [x, y]) {
  const [u0, v0] = toUnits(axes.x(0), axes.y(0));
  const [u1, v1] = toUnits(axes.x(1000), axes.y(1000));
  return [(w[0] * (u1 - u0)) / 1000, (w[1] * (v1 - v0)) / 1000, w[0] * u0 + w[1] * v0 + w[2]];
}

/** @param {Line} line @returns {Line} */
export const flipped = ([a, b, c]) => [-a, -b, -c];

/** The part of a convex polygon that scores above zero, and where the line cuts its edge.
 * @param {XY[]} polygon @param {Line} line */
export function cut(polygon, [a, b, c]) {
  /** @type {XY[]} */
  const kept = [];
  /** @type {XY[]} */
  const ends = [];
  polygon.forEach((p, k) => {
    const q = polygon[(k + 1) % polygon.length];
    const [here, next] = [a * p[0] + b * p[1] + c, a * q[0] + b * q[1] + c];
    if (here > 0) kept.push(p);
    if (here > 0 !== next > 0) {
      const crossing = between(p, q, here / (here - next));
      kept.push(crossing);
      ends.push(crossing);
    }
  });
  return { kept, ends };
}

/** @param {XY} p @param {XY} q @param {number} share @returns {XY} */
export const between = (p, q, share) => [
  p[0] + (q[0] - p[0]) * share,
  p[1] + (q[1] - p[1]) * share,
];

/** @param {XY} p @param {XY} direction @param {number} length @returns {XY} */
export const along = (p, direction, length) => [
  p[0] + direction[0] * length,
  p[1] + direction[1] * length,
];

/** @param {XY} p @param {XY} q */
export const distance = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);

/** The unit vector towards the positive side. @param {Line} line @returns {XY} */
export const normal = ([a, b]) => [a / Math.hypot(a, b), b / Math.hypot(a, b)];

/** How far a pixel lies on the positive side. @param {Line} line @param {XY} p */
export const offset = ([a, b, c], p) => (a * p[0] + b * p[1] + c) / Math.hypot(a, b);

/** A canvas loses a path that goes very far. This is the same direction, far enough.
 * @param {XY} p @returns {XY} */
export function drawable([x, y]) {
  const excess = Math.max(1, Math.abs(x) / 1e6, Math.abs(y) / 1e6 || 0);
  return [x / excess, y / excess];
}

/** A pixel in the plot, as round coordinates. @param {Axes} axes @param {XY} at @returns {XY} */
export function tidyPlace({ left, top, width, height, x, y }, [px, py]) {
  /** @param {(pixel: number) => number} read @param {number} pixel @param {number} first @param {number} length */
  const tidy = (read, pixel, first, length) => {
    const grid = 10 ** Math.floor(Math.log10(Math.abs(read(first + 25) - read(first))));
    const value = read(Math.max(first, Math.min(first + length, pixel)));
    return Number((Math.round(value / grid) * grid).toPrecision(15));
  };
  return [tidy(x, px, left, width), tidy(y, py, top, height)];
}
