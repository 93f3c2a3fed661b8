// The player's parts that need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../perce/player/hosts/outbox.js";
import { equals, number, typedNumber } from "../../perce/player/model/format.js";
import { _, errorCount } from "../../perce/player/model/text.js";
import { cut } from "../../perce/player/plots/geometry.js";
import { timeline } from "../../perce/player/share/gif.js";

function connected() {
  const [outbox, delivered] = [new Outbox(), []];
  outbox.deliver = ({ messages }) => delivered.push(messages.map(({ args }) => args[0]));
  outbox.settle({ session: "a", ack: 0 });
  return { outbox, delivered };
}

test("a message goes at once, with all that are unanswered", () => {
  const { outbox, delivered } = connected();
  for (const k of [1, 2]) outbox.send({ do: "add", args: [k] });
  assert.equal(outbox.settle({ session: "a", ack: 1 }).length, 1);
  outbox.send({ do: "add", args: [3] });
  assert.deepEqual(delivered, [[1], [1, 2], [2, 3]]);
});

test("of a drag, only the latest position waits for an answer", () => {
  const { outbox, delivered } = connected();
  for (const k of [1, 2, 3]) outbox.send({ do: "move", args: [k], gesture: 1 });
  outbox.settle({ session: "a", ack: 1 });
  assert.deepEqual(delivered, [[1], [3]]);
});

test("a message names the widgets used since the one before", () => {
  const { outbox } = connected();
  outbox.used.add("rho");
  for (const k of [1, 2]) outbox.send({ do: "add", args: [k] });
  assert.deepEqual(
    outbox.pending.map(({ after }) => after),
    [["rho"], []],
  );
});

test("a number is shown in full, or marked as rounded", () => {
  assert.deepEqual(
    [0.1 + 0.2, -1 / 3, 3e-13].map((value) => number(value)),
    ["0.3", "−0.33333", "3e−13"],
  );
  assert.deepEqual([equals([0.1 + 0.2]), equals([1, 1 / 3])], ["=", "≈"]);
});

test("a long number keeps its digits, or is marked as rounded", () => {
  assert.equal(number(3481234.567, 3), "3481235");
  assert.deepEqual(
    [1700000000005, 123456789012.5, 2e13 / 3].map((value) => number(value)),
    ["1700000000005", "123456789012.5", "6.6667e+12"],
  );
  assert.deepEqual(
    [equals([1700000000005]), equals([2e13 / 3]), equals([2.89e24])],
    ["=", "≈", "≈"],
  );
});

test("a typed number is read as meant, or not at all", () => {
  assert.deepEqual(
    ["−4", "2,5", " .5", "1e-3", "0,125"].map(typedNumber),
    [-4, 2.5, 0.5, 0.001, 0.125],
  );
  assert.ok(["", "-", "1,234", "1.2.3", "0x10", "1e999"].map(typedNumber).every(Number.isNaN));
});

test("a user's name is never read as a placeholder", () => {
  assert.equal(_("{name}: {n}", { name: "{n}", n: 1200 }), "{n}: 1,200");
  assert.deepEqual([1, 2].map(errorCount), ["1 error", "2 errors"]);
});

test("a vertical line cuts a square in two", () => {
  const { kept, ends } = cut(
    [
      [0, 0],
      [2, 0],
      [2, 2],
      [0, 2],
    ],
    [1, 0, -1],
  );
  assert.deepEqual(
    [ends, kept.length],
    [
      [
        [1, 0],
        [1, 2],
      ],
      4,
    ],
  );
});

test("a GIF has every step, or a bounded choice of them", () => {
  for (const steps of [0, 1, 30, 119, 120, 200000]) {
    const frames = timeline(steps, "step");
    const still = frames.filter(({ mix }) => mix === 1).map(({ tick }) => tick);
    assert.ok(frames.length <= 120);
    assert.deepEqual(
      [still[0], still.at(-1), new Set(still).size],
      [0, steps, Math.min(steps + 1, 120)],
    );
  }
});
