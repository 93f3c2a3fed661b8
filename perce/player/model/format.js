// Numbers as a student would write them.

const DIGITS = 7;
const MOST_ENTRIES = 6;
/** From here up, a number that is not short gets an exponent. */
const LARGE = 10 ** DIGITS;

/**
 * Drop the rounding noise that a sum of terms as big as `scale` picks up.
 * @param {number} value @param {number} [scale]
 */
export function clean(value, scale = 0) {
  const size = Math.max(Math.abs(value), scale);
  if (size === 0 || Math.abs(value) >= LARGE) return value + 0;
  const decimals = 10 - Math.ceil(Math.log10(size));
  return Number(decimals >= 0 && decimals <= 100 ? value.toFixed(decimals) : value.toPrecision(10));
}

/** Whether `number` shows this value in full. @param {number} value */
export function isShort(value) {
  if (Math.abs(value) < LARGE) return Number(value.toPrecision(DIGITS)) === clean(value);
  return Math.abs(value) < 1e15 && Number(value.toPrecision(15)) === value;
}

/** In full if that is short, else to `digits` digits, or to a whole number if that has more.
 * @param {number} value */
export function number(value, digits = 5) {
  const [short, large] = [isShort(value), Math.abs(value) >= LARGE];
  const kept = large ? digits : Math.max(digits, Math.abs(value).toFixed().length);
  const shown = short && large ? value : Number(value.toPrecision(short ? DIGITS : kept));
  return (large && !short ? shown.toExponential() : String(shown)).replaceAll("-", "−");
}

/** In brackets if negative, to stand in a product. @param {number} value */
export const factor = (value) => (value < 0 ? `(${number(value)})` : number(value));

/** The entries of a vector that there is room for: all, or the first few and the last. Null marks
 * the gap. @template T @param {T[]} all @returns {(T | null)[]} */
export const abridged = (all, most = MOST_ENTRIES) =>
  all.length <= most ? all : [...all.slice(0, 3), null, all[all.length - 1]];

/** @param {ArrayLike<number>} values */
export const vector = (values, digits = 5) =>
  `(${abridged(Array.from(values))
    .map((v) => (v === null ? "…" : number(v, digits)))
    .join(", ")})`;

/** "w₁₂". @param {number} j Counted from 0. */
export const weightName = (j) =>
  `w${String(j + 1).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)])}`;

/** "=" only where every figure on screen is exact. @param {number[]} values */
export const equals = (values) => (values.every(isShort) ? "=" : "≈");

/** @param {number} label */
export const signed = (label) => (label > 0 ? "+1" : "−1");

/** NaN for what is not a number, or could be two, like 1,234. @param {string} text */
export function typedNumber(text) {
  const plain = text.normalize("NFKC").trim().replaceAll("−", "-");
  const readable = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(plain);
  const value = Number(plain.replace(",", "."));
  return readable && Number.isFinite(value) && !/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain)
    ? value
    : Number.NaN;
}
