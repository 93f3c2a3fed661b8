// The upright scale of the curves.

import { extent } from "../model/points.js";
import { countBelow } from "../model/run.js";
import { whole } from "../model/text.js";

/** A loss that grows this many times is drawn on a log scale. */
const GROWTH = 20;

/** @param {number} value */
const short = (value) =>
  value >= 1e5 || (value > 0 && value < 0.01)
    ? Number(value.toPrecision(2)).toExponential().replace("+", "")
    : String(Number(value.toPrecision(2)));

/** `place` takes a value to where it lies in `range`, and `name` writes such a place.
 * `cut` says that some lie above it.
 * @param {import("../model/series.js").Series[]} lines @param {boolean} isLoss */
export function scaleFor(lines, isLoss) {
  const [least, most] = extent(
    lines.flatMap(({ y }) => (y.length ? extent(y.filter((v) => v > 0).concat(y[0])) : [])),
  );
  if (isLoss && lines.some(({ y }) => y[0] > 0 && extent(y)[1] > GROWTH * y[0])) {
    // Beside runs that come down, one that flies out leaves the plot at the top.
    const calm = lines.filter(({ y }) => y.length && extent(y)[1] <= GROWTH * y[0]);
    const highest = calm.length
      ? Math.min(most, 100 * Math.max(...calm.map(({ y }) => y[0])) || most)
      : most;
    /** @type {XY} */
    const range = [Math.floor(Math.log10(least || 1e-9)), Math.ceil(Math.log10(highest))];
    const place = (/** @type {number} */ value) => Math.max(range[0], Math.log10(value));
    return {
      range,
      place,
      name: (/** @type {number} */ power) => short(10 ** power),
      cut: most > 10 ** range[1],
      logarithmic: true,
    };
  }
  // The first steps of a long run are often so bad that the rest would look flat.
  const later = Math.max(
    0,
    ...lines.map(({ x, y }) => extent(y.slice(countBelow(x, 0.03 * (x.at(-1) ?? 0))))[1]),
  );
  const cut = later > 0 && 3 * later < most && lines.every(({ y }) => y.length > 50);
  const wanted = cut ? 1.3 * later : Math.max(most, 0) || 1;
  const grain = isLoss ? 10 ** Math.floor(Math.log10(wanted) - 1) : 1;
  const height = Math.ceil(wanted / grain) * grain;
  return {
    ...{ range: /** @type {XY} */ ([0, height]), place: (/** @type {number} */ value) => value },
    ...{ name: isLoss ? short : whole, cut, logarithmic: false },
  };
}
