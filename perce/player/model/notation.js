// Write weights and labels as the visitor's course does. See perce/text/style.py.

import { wording } from "./text.js";

export const hasThreshold = () => wording.notation.bias === "threshold";
export const hasZeroOne = () => wording.notation.labels === "01";

/** b, or θ = −b; and the way back. @param {number} b */
export const biasValue = (b) => (hasThreshold() ? 0 - b : b);

/** A vector that ends with the bias's entry, as it is written. @template T @param {T[]} entries */
export function ordered(entries) {
  const [others, last] = [entries.slice(0, -1), entries[entries.length - 1]];
  const shown = /** @type {T} */ (typeof last === "number" ? biasValue(last) : last);
  return wording.notation.bias === "first" ? [shown, ...others] : [...others, shown];
}

/** The name for an axis or a bar that shows b itself. */
export const axisOfBias = () => ({ first: "w₀", threshold: "−θ" })[wording.notation.bias] ?? "b";

/** @param {number} y ±1 */
export const labelOf = (y) => (hasZeroOne() ? ["0", "1"] : ["−1", "+1"])[Number(y > 0)];
