// The direction from which the 3-D views are seen. They have no perspective, so a plane that is
// seen along its edge is exactly a line.

import { reducedMotion } from "../model/clock.js";

/** @typedef {[number, number, number]} XYZ */

const SWING_MS = 600;

/** @param {number[]} a @param {number[]} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** a + share·b. @param {number[]} a @param {number[]} b @param {number} share @returns {XYZ} */
export const plus = (a, b, share) => [
  a[0] + share * b[0],
  a[1] + share * b[1],
  a[2] + share * b[2],
];

/** @param {number[]} a @param {number[]} b @returns {XYZ} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** Of length 1; nothing for a vector that is too short to have a direction. @param {number[]} a */
export function unitOf(a, least = 0) {
  const length = Math.hypot(a[0], a[1], a[2]);
  return length > least ? plus([0, 0, 0], a, 1 / length) : undefined;
}

/** From 0 to 1, gently, over a time that began at `start`. @param {number} start @param {number} time */
export function eased(start, time) {
  const share = reducedMotion() ? 1 : Math.min(1, Math.max(0, (performance.now() - start) / time));
  return share * share * (3 - 2 * share);
}

export class Camera {
  /** Whether it follows the plane, looking along its edge. */
  alongEdge = false;
  #yaw = -1.05;
  #pitch = 0.35;
  #swungAt = -Infinity;
  /** The direction last drawn. @type {XYZ | undefined} */
  #shown;

  /** In radians. A turn by hand goes on from what is on screen. @param {number} right @param {number} up */
  turn(right, up) {
    if (this.alongEdge && this.#shown) {
      this.#yaw = Math.atan2(this.#shown[1], this.#shown[0]);
      this.#pitch = Math.asin(this.#shown[2]);
    }
    this.alongEdge = false;
    this.#swungAt = -Infinity;
    this.#yaw -= right;
    this.#pitch = Math.max(-1.55, Math.min(1.55, this.#pitch - up));
  }

  toggleEdge() {
    this.alongEdge = !this.alongEdge;
    this.#swungAt = performance.now();
  }

  get swinging() {
    return eased(this.#swungAt, SWING_MS) < 1;
  }

  /** Unit vectors to the right, up, and towards the viewer.
   * @param {number[][]} normals Of up to two planes, to look along. */
  view(normals) {
    const level = Math.cos(this.#pitch);
    /** @type {XYZ} */
    const own = [level * Math.cos(this.#yaw), level * Math.sin(this.#yaw), Math.sin(this.#pitch)];
    const [first, second] = normals.map((n) => unitOf(n)).filter((n) => !!n);
    let edge = first && second && unitOf(cross(first, second), 1e-9);
    edge ??=
      first &&
      (unitOf(plus(own, first, -dot(own, first)), 1e-6) ?? unitOf(cross(first, [0, 0, 1])));
    edge = edge ? plus([0, 0, 0], edge, dot(edge, own) < 0 ? -1 : 1) : own;
    const swung = eased(this.#swungAt, SWING_MS);
    const towards =
      unitOf(plus(own, plus(edge, own, -1), this.alongEdge ? swung : 1 - swung)) ?? own;
    const right = unitOf(cross([0, 0, 1], towards), 1e-9) ?? [1, 0, 0];
    this.#shown = towards;
    return { right, up: cross(towards, right), towards };
  }
}
