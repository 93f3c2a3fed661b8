// Each rule's loss for one point, from its score s = y·(w·x). As in perce/learn/losses.py, to
// which tests/player holds them equal.

/** @type {Record<string, (s: number, margin: number) => number>} */
export const LOSSES = {
  perceptron: (s, margin) => Math.max(margin - s, 0),
  hinge: (s) => Math.max(1 - s, 0),
  squared: (s) => (1 - s) ** 2 / 2,
  log: (s) => Math.max(-s, 0) + Math.log1p(Math.exp(-Math.abs(s))),
};

/** Each point's s. In one against the rest it has one for each class.
 * @param {import("./run.js").Run} run @param {import("./tally.js").Tally} tally */
export function signedScores({ ovr, vectors, labels }, { leads, scores, points }) {
  if (!ovr) return leads;
  return scores.map((s, k) => (labels[points[Math.floor(k / vectors)]] === k % vectors ? s : -s));
}
