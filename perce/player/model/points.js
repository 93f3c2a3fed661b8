// A scene's points: where they are drawn, and the rows that a run's weights multiply.

const DOT_BINS = 70;

/** @type {WeakMap<Points, Map<string, any>>} */
const known = new WeakMap();

/** @template T @param {Points} points @param {string} key @param {() => T} make @returns {T} */
function once(points, key, make) {
  const made = known.get(points) ?? new Map();
  known.set(points, made);
  if (!made.has(key)) made.set(key, make());
  return made.get(key);
}

/** A new scene often has the same points, and what was made of them still holds.
 * @param {Points} old @param {Points} points */
export function inherit(old, points) {
  if (old.id === points.id) known.set(points, known.get(old) ?? new Map());
}

/** @param {Points} points @param {number} j */
export const column = ({ X, labels, features }, j) =>
  Float64Array.from(labels, (_label, i) => X[i * features.length + j]);

/** Each point's x and y on the plane. On a number line, near points are stacked, up to height 1.
 * @param {Points} points @returns {[Float64Array, Float64Array]} */
export const placesOf = (points) =>
  once(points, "places", () => {
    const x = column(points, 0);
    return [x, points.features.length > 1 ? column(points, 1) : stacked(x, points.labels)];
  });

/** @param {ArrayLike<number>} values @returns {XY} */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (let k = 0; k < values.length; k++) {
    if (values[k] < low) low = values[k];
    if (values[k] > high) high = values[k];
  }
  return [low, high];
}

/** @param {Float64Array} x @param {Numbers} labels */
function stacked(x, labels) {
  const [[low, high], heights] = [extent(x), new Float64Array(x.length)];
  const bins = new Float64Array(DOT_BINS + 1);
  for (const i of [...x.keys()].sort((a, b) => labels[a] - labels[b]))
    heights[i] = bins[Math.round(((x[i] - low) / (high - low || 1)) * DOT_BINS)]++;
  const tallest = Math.max(14, ...bins);
  return heights.map((height) => height / tallest);
}

/** As `standardise_rows` in perce/learn/scaling.py.
 * @param {Scaling} scaling @param {number} j @param {number} x */
function standardiseValue({ scales, origins, offsets, spreads, isDecimal }, j, x) {
  const scaled = x * scales[j];
  const nearest = isDecimal ? roundHalfToEven(scaled) : origins[j];
  const isNoise = Math.abs(scaled - nearest) <= 4 * Number.EPSILON * Math.abs(nearest);
  return ((isNoise ? nearest : scaled) - origins[j] - offsets[j]) / spreads[j];
}

/** @param {number} value */
function roundHalfToEven(value) {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 ? rounded - 1 : rounded;
}

/** Every point lifted, standardised and with its 1 appended. Without a bias, that is a 0.
 * @param {Points} points @param {Recording} recording */
export const rowsOf = (points, { lift, scaling, bias }) =>
  once(points, JSON.stringify([lift?.names, !!scaling, bias]), () => {
    const [{ X, labels }, given, added] = [points, points.features.length, lift?.names.length ?? 0];
    const width = given + added + 1;
    const rows = new Float64Array(labels.length * width);
    for (let i = 0, at = 0; i < labels.length; i++, at += width) {
      for (let j = 0; j < given; j++) rows[at + j] = X[i * given + j];
      for (let j = 0; lift && j < added; j++) rows[at + given + j] = lift.values[i * added + j];
      for (let j = 0; scaling && j < width - 1; j++)
        rows[at + j] = standardiseValue(scaling, j, rows[at + j]);
      rows[at + width - 1] = Number(bias);
    }
    return rows;
  });

/** The same for any other point. @param {Recording} recording @param {number[]} x */
export function rowFor({ lift, scaling, bias }, x) {
  const [a, b] = x;
  const all = [...x, ...(lift?.terms ?? []).map(([p, q, r]) => p * a * a + q * a * b + r * b * b)];
  const scaled = scaling ? all.map((v, j) => standardiseValue(scaling, j, v)) : all;
  return [...scaled, Number(bias)];
}

/** Up to `most` of the first `count` numbers, spread over them, and always the same ones.
 * @param {number} count @param {number} most */
export function sample(count, most) {
  const size = Math.min(count, Math.floor(most));
  // An even stride would take one class alone from a table whose classes alternate.
  return Int32Array.from({ length: size }, (_, k) =>
    size === count ? k : Math.floor(((k + ((k * 0.618034) % 1)) * count) / size),
  );
}
