"""From typing the command to the first moving picture."""

import tempfile
from statistics import median
from time import perf_counter

from playwright.sync_api import Browser

from benchmarks.browser import chromium, peer
from benchmarks.measure import report
from tests.harness import Server

PLAYING = "[data-playing=true] [data-testid=plot]"


def seconds_until(browser: Browser, server: Server, *selectors: str) -> list[float]:
    with browser.new_page() as page:
        began, times = perf_counter(), []
        with server:
            page.goto(server.url, wait_until="commit")
            for selector in selectors:
                page.wait_for_function(
                    "s => document.querySelector(s)", arg=selector, timeout=120_000
                )
                times.append(perf_counter() - began)
    return times


def main() -> None:
    with chromium() as browser:
        rounds = [
            seconds_until(browser, Server(), PLAYING)
            + seconds_until(browser, peer("chart.py"), ".scatterlayer .point")
            for _ in range(6)
        ]
        ours, theirs = map(median, zip(*rounds[1:], strict=True))
        report("launch, against an app with one chart", ours, theirs, "within 1.2×")
        with tempfile.TemporaryDirectory() as empty:
            cold = Server(env={"NUMBA_CACHE_DIR": empty})
            progress, playing = seconds_until(
                browser, cold, f"[role=progressbar], {PLAYING}", PLAYING
            )
        print(
            f"first launch: something shows after {progress:.1f} s, and plays after {playing:.1f} s"
        )
