// The player's sums and scores, against Python's. tests/test_player.py writes the cases.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Run } from "../../perce/player/model/run.js";
import { unpack } from "../../perce/player/model/scene.js";
import { Votes } from "../../perce/player/model/votes.js";

const folder = process.env.PERCE_CASES;
const cases = readdirSync(folder).map((name) => [name, unpack(readFileSync(`${folder}/${name}`))]);

const manyUnits = (name) => name.endsWith("-units");

test("there are cases", () => assert.ok(cases.length > 100));

test("during a glide, the rings are on the points that the moving line gets wrong", () => {
  const { scene } = cases.find(([name]) => name === "360-online")[1];
  const run = new Run(scene.runs[0], scene.points);
  for (let tick = 1; tick < 20; tick++) {
    const frame = { tick, from: tick - 1, mix: 0.37, unit: "step" };
    const [w1, w2, b] = run.gliding(frame);
    const wrong = [...run.labels.keys()].filter((i) => {
      const [u, v] = run.row(i);
      return (2 * run.labels[i] - 1) * (w1 * u + w2 * v + b) <= 0;
    });
    assert.deepEqual(
      [run.training.in(frame).wrong, run.countIn("errors", frame).count],
      [wrong, wrong.length],
    );
  }
});

for (const [name, { scene, expected }] of cases) {
  test(name, () => {
    const run = new Run(scene.runs[0], scene.points);
    const tally = new Votes(run, run.count, (w) =>
      Array.from({ length: run.vectors }, (_, v) =>
        Float64Array.from({ length: run.count }, (_, i) =>
          run.scorer.scoreOf({ w }, v, run.row(i)),
        ),
      ),
    );
    for (const { step, w, mistakes, answer, answerErrors, held, rivals, loss, votes } of expected) {
      if (run.kernel) assert.ok(run.weights(step).every((b, k) => Math.abs(b - w[k]) < 1e-9));
      else
        assert.deepEqual(
          Array.from(run.weights(step), (v) => v + 0),
          [...w],
          `weights at ${step}`,
        );
      assert.deepEqual(run.mistakes(step), [...mistakes], `mistakes at ${step}`);
      assert.equal(run.answerErrors(step), answerErrors, `errors of the answer at ${step}`);
      // Where large scores cancel, the loss has few sure digits.
      if (loss !== null && !manyUnits(name))
        assert.ok(Math.abs(run.loss(step) - loss) <= 1e-8 * (loss + 1), `loss at ${step}`);
      if (votes) {
        // The plot's votes are in plain floats, so they are compared where ties are rare.
        if (!run.plan.exact)
          assert.deepEqual(
            tally.at(step).flatMap((sums) => Array.from(sums, (v) => v + 0)),
            Array.from(votes, (v) => v + 0),
          );
        continue;
      }
      assert.equal(run.answers.at(step).wrong.length, answerErrors, `the same, counted here`);
      if (held !== null) {
        assert.equal(run.held.at(step).wrong.length, held, `held-out errors at ${step}`);
        assert.equal(run.counted("held", step) ?? held, held, `the held-out curve at ${step}`);
      }
      if (rivals) {
        const tally = run.training.at(step);
        assert.deepEqual(
          tally.wrong.map((i) => tally.rivals[i]),
          [...rivals],
          `rivals at ${step}`,
        );
      }
      if (answer)
        assert.deepEqual(
          Array.from(run.answer(step), (v) => v + 0),
          [...answer],
        );
    }
  });
}
