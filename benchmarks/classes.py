"""Many classes and many features: training beside scikit-learn, and the new views on screen."""

from functools import partial
from typing import Any

from sklearn.datasets import load_digits

from benchmarks.answers import changing_rho
from benchmarks.browser import chromium
from benchmarks.measure import noisy, note, pictures, report, side_by_side
from benchmarks.playback import FRAME_RATE, measure
from benchmarks.training import scikit_learn
from perce import train
from tests.harness import Server

THREE = "features=sepal_length,sepal_width,petal_length"
VIEWS = [
    "/?data=digits",
    "/?data=digits&variant=averaged&holdout=0.2",
    "/?data=digits&multiclass=ovr&epochs=100",
    "/?classes=all",
    "/?classes=all&multiclass=ovr",
    "/?classes=all&variant=kernel&multiclass=ovr",
    "/?features=sepal_width",
    f"/?{THREE}&classes=all",
    "/?features=all&classes=all",
    "/?data=breast_cancer&features=all",
    "/?data=circles&n=2000&noise=1&lift=radius",
    "/?data=circles&n=50000&noise=1&lift=radius",
    "/?data=blobs&n=2000&bias=0",
    f"/rates?{THREE}&classes=all",
    "/rates?data=digits",
]


def training() -> None:
    large, (wide, _signs) = pictures(60_000), noisy(20_000, 50)
    cases: tuple[tuple[str, tuple[Any, Any], int, str], ...] = (
        ("digits", load_digits(return_X_y=True), 1000, "4×"),
        ("60,000 × 784, 5 epochs", large, 5, "5×"),
        ("60,000 × 784, 1 epoch", large, 1, "none"),
        (
            "20,000 × 50, 5 classes",
            (wide, (wide[:, :5] + wide[::-1, :5] / 3).argmax(axis=1)),
            20,
            "none",
        ),
    )
    for name, (X, y), epochs, goal in cases:
        for method in ("argmax", "ovr"):
            ours = partial(train, X, y, max_epochs=min(epochs, 115), multiclass=method)
            a, b = side_by_side(ours, partial(scikit_learn, X, y, ours().epochs), rounds=3)
            report(f"{method}, {name}", a, b, goal if method == "argmax" else "none")


def main() -> None:
    training()
    with chromium() as browser, Server() as server:
        with browser.new_page() as blank:
            idle = blank.evaluate(FRAME_RATE)
        for link in VIEWS:
            seconds, size = changing_rho(
                browser, server.url + link, "location.search", "[data-testid=plot]"
            )
            note(link, f"{seconds * 1000:.0f} ms from a control, {size / 1000:,.0f} kB")
            measure(browser, server.url, link, idle)
