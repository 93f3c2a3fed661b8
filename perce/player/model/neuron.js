// Feed one point through the weights of one step: the numbers of the neuron's diagram.

import { clean, weightName } from "./format.js";
import { hasThreshold, ordered } from "./notation.js";
import { rowFor } from "./points.js";
import { rewritten } from "./text.js";

/** @typedef {object} Pass
 * @property {{name: string, value: number, weights: number[], weightName: string}[]} inputs
 * @property {number[]} sums One for each weight vector.
 * @property {number[]} thresholds What each sum is compared with.
 * @property {number} output The class; −1 for a tie that no class wins. */

/** @param {import("./run.js").Run} run @param {number} step
 * @param {number | number[]} point One of the scene's, or any place. @returns {Pass} */
export function feed(run, step, point) {
  const [{ scorer, width, recording, many }, state] = [run, run.scorer.at(step)];
  const x = typeof point === "number" ? [...run.row(point)] : rowFor(recording, point);
  const vectors = Array.from({ length: run.vectors }, (_w, k) => [
    ...state.w.subarray(k * width, (k + 1) * width),
  ]);
  const scores = vectors.map((w, k) => {
    if (typeof point === "number") return scorer.gap(state, point, k, -1, 0);
    const terms = w.map((weight, j) => weight * x[j]);
    const sum = terms.reduce((sofar, term) => sofar + term);
    return clean(sum, Math.max(...terms.map(Math.abs)));
  });
  const given = run.points.features.map((_name, j) => weightName(j).replace("w", "x"));
  const features = [...given, ...(recording.lift?.names ?? [])].map((name, j) => ({
    ...{ name, value: x[j] },
    ...{ weights: vectors.map((w) => w[j]), weightName: weightName(j) },
  }));
  // One neuron compares its sum with θ. Several are compared with each other, so θ is an input.
  const compares = hasThreshold() && !many;
  const biases = vectors.map((w) => ordered([w[width - 1]])[0]);
  const bias = { name: "", value: ordered([1])[0], weights: biases, weightName: rewritten("b") };
  const thresholds = biases.map((value) => (compares ? value : 0));
  const sums = scores.map((score, k) => (thresholds[k] ? clean(score + thresholds[k]) : score));
  const all = many ? scores : [0, scores[0]];
  const best = [...all.keys()].filter((k) => all[k] === Math.max(...all));
  const { onLine } = run.plan;
  return {
    inputs: recording.bias && !compares ? ordered([...features, bias]) : features,
    ...{ sums, thresholds },
    output: best.length === 1 || onLine < 0 ? best[0] : onLine > 0 ? 1 : -1,
  };
}
