"""`train` and `sweep`, with their validation and recording, against NumPy and scikit-learn."""

from functools import partial

import numpy as np
from sklearn.linear_model import Perceptron

from benchmarks.measure import noisy, report, side_by_side
from perce import sweep, train
from perce.lab.presets import SEPALS, from_query
from perce.learn.compiled import Floats


def numpy_batch(X: Floats, y: Floats, epochs: int, decay: int) -> None:
    rows = np.column_stack([X, np.ones(len(X))])
    w = np.zeros(rows.shape[1])
    for t in range(1, epochs + 1):
        wrong = y * (rows @ w) <= 0
        if not wrong.any():
            break
        w += y[wrong] @ rows[wrong] / t**decay


def scikit_learn(X: Floats, y: Floats, epochs: int, rho: float = 1) -> None:
    Perceptron(tol=None, shuffle=False, max_iter=int(epochs), eta0=rho).fit(X, y)


def main() -> None:
    sepals = from_query(SEPALS).chosen
    for name, (X, y), epochs, batch_goal, online_goal in (
        ("iris sepals", (sepals.X, sepals.y), 10_000, "100×", "20×"),
        ("80,000 × 2", noisy(80_000, 2), 100, "15×", "5×"),
        ("15,000 × 40", noisy(15_000, 40), 100, "3×", "3×"),
        ("20,000 × 50", noisy(20_000, 50), 100, "2× if constant", "2×"),
        ("5,000 × 300", noisy(5_000, 300), 100, "2×", "2×"),
    ):
        for schedule, decay, goal in (("inverse", 1, batch_goal), ("constant", 0, "none")):
            ours = partial(train, X, y, "batch", schedule=schedule, max_epochs=epochs)
            a, b = side_by_side(ours, partial(numpy_batch, X, y, ours().epochs, decay))
            report(f"batch, {schedule}, {name}", a, b, goal)
        ours = partial(train, X, y, max_epochs=epochs)
        a, b = side_by_side(ours, partial(scikit_learn, X, y, ours().epochs))
        report(f"online, {name}", a, b, online_goal)

    sweep_against_a_loop("sepals", SEPALS)
    sweep_against_a_loop("petals", "data=iris")
    sweep_against_a_loop("versicolor and virginica", "neg=versicolor&pos=virginica")


def sweep_against_a_loop(name: str, link: str) -> None:
    data, rhos = from_query(link).chosen, np.logspace(-3, 1, 200)
    ours = partial(sweep, data.X, data.y, rhos, w_init=[1, 1, 0])
    epochs = ours().epochs

    def loop() -> None:
        for rho, count in zip(rhos, epochs, strict=True):
            scikit_learn(data.X, data.y, count, rho)

    a, b = side_by_side(ours, loop)
    report(f"sweep of 200 rates, iris {name}", a, b, "40×")
