"""The relatives beside scikit-learn, many runs, and following a dragged rate."""

from functools import partial
from time import perf_counter

import numpy as np
from sklearn.linear_model import Perceptron, SGDClassifier

from benchmarks.answers import changing_rho, timed
from benchmarks.browser import chromium, opened
from benchmarks.measure import noisy, note, report, side_by_side
from benchmarks.playback import FRAME_RATE, measure
from perce import repeat, train
from perce.lab.presets import ADALINE, SEPALS, from_query
from perce.learn.compiled import Floats
from tests.harness import Server

PEERS = {"adaline": ("squared_error", "constant"), "logistic": ("log_loss", "constant")}
PEERS["passive_aggressive"] = "hinge", "pa1"
COUNT_PICTURES = """() => {
  const [player, seen] = [document.querySelector("[data-testid=caption]"), []];
  new MutationObserver(() => seen.push(performance.now())).observe(player, { childList: true });
  window.seen = seen;
}"""


def homework() -> tuple[Floats, Floats]:
    """Like NTU's first set: 400 separable rows of 4 features, with a gap between the classes."""
    X = np.random.default_rng(0).uniform(size=(1000, 4)).round(5)
    score = X @ [2, -1, 2, 3] - 3
    return X[np.abs(score) > 0.25][:400], np.sign(score[np.abs(score) > 0.25][:400])


def training() -> None:
    sepals = from_query(SEPALS).chosen
    for name, (X, y), epochs in (
        ("iris", (sepals.X, sepals.y), 100),
        ("80,000 × 2", noisy(80_000, 2), 10),
        ("15,000 × 40", noisy(15_000, 40), 10),
    ):
        for variant, (loss, rate) in PEERS.items():
            ours = partial(train, X, y, variant, 1e-3, max_epochs=epochs, stop_early=False)
            peer = SGDClassifier(loss, penalty=None, learning_rate=rate, eta0=1e-3, max_iter=epochs)
            a, b = side_by_side(ours, partial(peer.set_params(tol=None, shuffle=False).fit, X, y))
            report(f"{variant}, {name}", a, b, "2×")

    X, y = homework()
    for order in ("shuffled", "random_mistake"):
        many = partial(repeat, X, y, 2000, order=order)
        peers = [
            Perceptron(tol=None, max_iter=n, random_state=k)
            for k, n in enumerate(many().epochs.tolist())
        ]
        a, b = side_by_side(many, lambda peers=peers: [peer.fit(X, y) for peer in peers], rounds=3)  # type: ignore[misc]
        report(f"2,000 runs on 400 × 4, {order}", a, b, "20×")


def main() -> None:
    training()
    with chromium() as browser, Server() as server:
        for link in ("/", f"/?{SEPALS}", f"/?{ADALINE}", "/?variant=logistic"):
            with opened(browser, server.url + link) as page:
                box = page.get_by_test_id("stSlider").bounding_box()
                assert box
                left, right, y = (
                    box["x"] + 8,
                    box["x"] + box["width"] - 8,
                    box["y"] + 0.65 * box["height"],
                )
                began = perf_counter()
                page.mouse.move(right, y)
                page.mouse.down()
                page.mouse.move(left, y)
                page.wait_for_selector("[data-dragging=true]")
                ready = perf_counter() - began
                page.evaluate(COUNT_PICTURES)
                for x in (right, left) * 3:
                    page.mouse.move(x, y, steps=38)
                seen = page.evaluate("window.seen")
                rate = 1000 * (len(seen) - 1) / (seen[-1] - seen[0])
            note(
                f"dragging rho, {link}", f"{rate:.0f} pictures/s, ready after {1000 * ready:.0f} ms"
            )

        rows = "\n".join(",".join(map(str, row)) for row in np.column_stack(homework()))
        with opened(browser, f"{server.url}/rates?view=seeds&runs=2000&order=shuffled") as page:
            page.get_by_role("button", name="Open a file").click()
            page.locator("input[type=file]").set_input_files(
                {"name": "a.csv", "mimeType": "text/csv", "buffer": rows.encode()}
            )
            page.get_by_text("All features").click()
            page.wait_for_timeout(1000)
            use = page.get_by_role("button", name="Use these 400 rows").click
            seconds = timed(page, "pointerup", "location.search.includes('features=all')", use)
            note("2,000 runs on 400 × 4, on the page", f"{1000 * seconds:.0f} ms")
        caltech = "/rates?view=seeds&runs=2000&data=target&order=random_mistake&fresh=1&w=zeros"
        for link in (
            caltech,
            f"/?{ADALINE}",
            "/?variant=adaline",
            "/?variant=voted&neg=virginica&pos=versicolor",
        ):
            seconds = changing_rho(
                browser, server.url + link, "location.search", "[data-testid=plot]"
            )[0]
            note(link, f"{1000 * seconds:.0f} ms from a control")
        with browser.new_page() as blank:
            idle = blank.evaluate(FRAME_RATE)
        for link in (
            "/theory?view=loss&variant=logistic",
            "/?data=target&noise=0.1&variant=voted",
            "/?classes=all&variant=logistic",
            "/rates?variant=logistic",
        ):
            measure(browser, server.url, link, idle)
