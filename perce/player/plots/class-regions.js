// Three or more classes on the plane: each class's region, and one against the rest's own lines.

import { _ } from "../model/text.js";
import { along, between, corners, cut, flipped, normal } from "./geometry.js";
import { ink, label, SHADE, shade, stroke } from "./marks.js";
import { colourOf } from "./symbols.js";

/** @typedef {import("./geometry.js").Line} Line */
/** @typedef {import("./marks.js").Style} Style */

/** @param {Line} p @param {Line} q @returns {Line} */
const less = (p, q) => [p[0] - q[0], p[1] - q[1], p[2] - q[2]];

/** @param {XY[]} polygon @param {Line[]} lines */
const within = (polygon, lines) => lines.reduce((kept, line) => cut(kept, line).kept, polygon);

/** Shade each class where it scores highest. A tie is left blank, unless the first class wins it.
 * @param {Surface} surface @param {Line[]} scores @param {boolean} firstWins */
export function shadeWinners(surface, scores, firstWins) {
  for (const [k, own] of scores.entries()) {
    const leads = scores.flatMap((other, j) => {
      const lead = less(own, other);
      return j === k || (firstWins && j > k && !lead.some(Boolean)) ? [] : [lead];
    });
    shade(surface, within(corners(surface.axes), leads), colourOf(k), SHADE);
  }
}

/** Where the two highest scores are equal. @param {Surface} surface @param {Line[]} scores @param {Style} style */
export function drawEdges(surface, scores, style) {
  // Classes with the same weights share their edges, and would hide them from each other.
  const distinct = scores.filter(
    (p, k) => scores.findIndex((q) => !less(p, q).some(Boolean)) === k,
  );
  for (const [a, own] of distinct.entries()) {
    for (let b = 0; b < a; b++) {
      const others = distinct.filter((_line, k) => k !== a && k !== b).map((q) => less(own, q));
      stroke(
        surface,
        cut(within(corners(surface.axes), others), less(own, distinct[b])).ends,
        style,
      );
    }
  }
}

/** Each class's own line, with ticks on the side that it claims; and hatching where no class, or
 * more than one, claims a place. @param {Surface} surface @param {Line[]} scores @param {boolean} named */
export function drawClaims(surface, scores, named) {
  const box = corners(surface.axes);
  const unclaimed = within(box, scores.filter((line) => line.some(Boolean)).map(flipped));
  const twice = scores.flatMap((p, k) => scores.slice(0, k).map((q) => within(box, [p, q])));
  hatch(surface, [unclaimed], 1, "muted");
  hatch(surface, twice, -1, "error");
  for (const [k, line] of scores.entries()) {
    const [{ ends }, colour] = [cut(box, line), colourOf(k)];
    stroke(surface, ends, { colour, width: 3 });
    for (let tick = 1; ends.length === 2 && tick < 12; tick++) {
      const foot = between(ends[0], ends[1], tick / 12);
      stroke(surface, [foot, along(foot, normal(line), 9 * surface.unit)], { colour });
    }
  }
  if (named) claimsKey(surface);
}

/** @param {Surface} surface */
export function claimsKey(surface) {
  const { left, top } = surface.axes;
  label(surface, [left, top], _("/// positive for no line"), "muted", 13);
  label(
    surface,
    [left, top + 31 * surface.unit],
    _("\\\\\\ positive for several lines"),
    "error",
    13,
  );
}

/** Lines at fixed places, so that they coincide where polygons overlap.
 * @param {Surface} surface @param {XY[][]} polygons @param {1 | -1} slope @param {string} colour */
function hatch(surface, polygons, slope, colour) {
  const [{ pen }, gap] = [surface, 16 * surface.unit];
  pen.beginPath();
  for (const polygon of polygons) {
    const levels = polygon.map(([x, y]) => (x + slope * y) / gap);
    for (let level = Math.ceil(Math.min(...levels)); level < Math.max(...levels); level++) {
      const [from, to] = cut(polygon, [1, slope, -level * gap]).ends;
      if (!to) continue;
      pen.moveTo(...from);
      pen.lineTo(...to);
    }
  }
  ink(surface, hatching(colour));
}

/** @param {string} colour @returns {Style} */
export const hatching = (colour) => ({ colour, width: 1, alpha: 0.4 });
