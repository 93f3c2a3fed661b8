// The box of a 3-D view, from −1 to 1 along each axis: its walls and ticks, and planes through it.

import { number } from "../model/format.js";
import { cross, dot, plus, unitOf } from "./camera.js";
import { along, distance } from "./geometry.js";
import { shade, stroke, write } from "./marks.js";
import { ticks } from "./sketch.js";

/** @typedef {import("./camera.js").XYZ} XYZ */
/** A place p scores (first three)·p + last. @typedef {number[]} Plane */

/** @type {Plane[]} */
const WALLS = [0, 1, 2].flatMap((j) => [1, -1].map((side) => [0, 0, 0, 1].with(j, side)));

/** The part of a plane that lies in the box, and on the positive side of some others.
 * @param {Plane} plane @param {Plane[]} others @returns {XYZ[]} */
export function slice(plane, others) {
  const normal = unitOf(plane);
  if (!normal) return [];
  const centre = plus([0, 0, 0], plane, -plane[3] / dot(plane, plane));
  const u = unitOf(cross(normal, Math.abs(normal[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0])) ?? normal;
  const v = cross(normal, u);
  let polygon = [u, v, u, v].map((way, k) => plus(centre, way, k < 2 ? 3 : -3));
  for (const wall of [...WALLS, ...others]) {
    polygon = polygon.flatMap((p, k, all) => {
      const q = all[(k + 1) % all.length];
      const [here, next] = [dot(wall, p) + wall[3], dot(wall, q) + wall[3]];
      const crossing =
        here >= 0 !== next >= 0 ? [plus(p, plus(q, p, -1), here / (here - next))] : [];
      return here >= 0 ? [p, ...crossing] : crossing;
    });
  }
  return polygon;
}

/** The three far walls, with each axis's ticks and name along an outer edge.
 * @param {Surface} surface @param {(p: number[]) => XY} project @param {XYZ} towards
 * @param {XY[]} ranges @param {string[]} names @param {number} size Of the type. */
export function drawBox(surface, project, towards, ranges, names, size) {
  const [far, centre] = [towards.map((part) => (part > 0 ? -1 : 1)), project([0, 0, 0])];
  /** @param {number} j @param {number} at @param {number} a @param {number} b */
  const place = (j, at, a, b) =>
    project(
      [0, 0, 0]
        .with(j, at)
        .with((j + 1) % 3, a)
        .with((j + 2) % 3, b),
    );
  for (let j = 0; j < 3; j++) {
    const wall = [0, 1, 2, 3, 0].map((k) => place(j, far[j], k % 3 ? 1 : -1, k < 2 ? -1 : 1));
    shade(surface, wall, "surface", 0.7);
    stroke(surface, wall, { colour: "border", width: 1 });
  }
  for (const [j, [low, high]] of ranges.entries()) {
    const [a, b] = [far[(j + 1) % 3], far[(j + 2) % 3]];
    // Of the two outer edges along this axis, the lower one; of upright ones, the left.
    const [first, second] = [place(j, 0, -a, b), place(j, 0, a, -b)];
    const side = (j === 2 ? first[0] < second[0] : first[1] > second[1]) ? 1 : -1;
    const [from, middle, to] = [-1, 0, 1].map((at) => place(j, at, -side * a, side * b));
    const [length, em] = [distance(from, to), size * surface.unit];
    if (length < 2 * em) continue;
    /** @type {XY} */
    let out = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
    if (out[0] * (middle[0] - centre[0]) + out[1] * (middle[1] - centre[1]) < 0)
      out = [-out[0], -out[1]];
    for (const tick of ticks([low, high], Math.min(6, length / (3 * em)))) {
      const at = (2 * (tick - low)) / (high - low) - 1;
      const line = [place(j, at, -a, b), place(j, at, a, b), place(j, at, a, -b)];
      stroke(surface, line, { colour: "grid", width: 1 });
      const spot = along(place(j, at, -side * a, side * b), out, em);
      write(surface, spot, number(tick), { size: size - 1, colour: "muted" });
    }
    const angle = Math.atan2(out[1], out[0]) + (out[1] > 0.05 ? -Math.PI / 2 : Math.PI / 2);
    const style = { size, angle: j === 2 ? -Math.PI / 2 : angle, room: Math.max(length, 5 * em) };
    write(surface, along(middle, out, 2.6 * em), names[j], style);
  }
}
