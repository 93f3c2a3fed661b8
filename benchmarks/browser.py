"""Chromium, and the peer apps."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.harness import Server, find_browser

PEERS = Path(__file__).with_name("peers")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


def peer(name: str, *options: str) -> Server:
    """A peer app, with Streamlit's defaults but for the address and the statistics."""
    quiet = [
        "--server.headless=true",
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
    ]
    command = [sys.executable, "-m", "streamlit", "run", name, *quiet, *options, "--server.port"]
    return Server(command, PEERS)


@contextmanager
def opened(browser: Browser, url: str, ready: str = "[data-testid=plot]") -> Iterator[Page]:
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(url)
        page.wait_for_selector(ready, timeout=120_000)
        page.wait_for_selector("[data-live=false]", state="detached")
        page.wait_for_timeout(1500)
        yield page
