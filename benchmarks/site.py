"""The static site beside the running Streamlit app."""

import gzip
import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from playwright.sync_api import Browser

import perce
from benchmarks.answers import changing_rho, clicking
from benchmarks.browser import chromium
from benchmarks.measure import note, report
from perce.lab.presets import SEPALS
from tests.harness import Server, build_site, static_host

ROUNDS = 3
PLOT = "[data-testid=plot]"
MARKS = """window.marks = {};
const mark = (name, selector) => {
  if (name in marks || !document.querySelector(selector)) return;
  marks[name] = 0;
  requestAnimationFrame(() => { marks[name] = performance.now(); });
};
new MutationObserver(() => {
  mark("picture", "[data-testid=plot]");
  mark("live", "[data-live=true]");
}).observe(document, { subtree: true, attributes: true, childList: true });"""


def first_visit(browser: Browser, url: str) -> tuple[float, float, list[str], list[str]]:
    """With an empty cache: the seconds to the picture and to being live, and the files for each."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        asked: list[str] = []
        context.on("request", lambda request: asked.append(request.url))
        page = context.new_page()
        page.add_init_script(MARKS)
        page.goto(url, wait_until="commit")
        page.wait_for_function("window.marks?.live && marks.picture", polling=100)
        marks = page.evaluate("marks")
        early = page.evaluate(
            "performance.getEntriesByType('resource')"
            ".filter((e) => e.responseEnd < marks.picture).map((e) => e.name)"
        )
        return marks["picture"] / 1000, marks["live"] / 1000, [url, *early], asked


def megabytes(root: Path, urls: list[str]) -> float:
    """As a host that compresses would send them."""
    paths = {root / urlsplit(url).path[1:] for url in urls if url.startswith("http")}
    files = (path / "index.html" if path.is_dir() else path for path in paths)
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser, Server() as app:
        build_site(root := Path(name))
        with Server(static_host(root)) as site:
            for path in ("/", "/rates", "/lessons"):
                first_visit(browser, app.url + path)
                ours, theirs = [], []
                for _round in range(ROUNDS):
                    ours.append(first_visit(browser, f"{site.url}{path.rstrip('/')}/"))
                    theirs.append(first_visit(browser, app.url + path)[0])
                picture, live = median(v[0] for v in ours), median(v[1] for v in ours)
                early, all_ = (megabytes(root, urls) for urls in ours[-1][2:])
                report(f"first picture of {path}, against the app", picture, median(theirs), "2×")
                note("", f"after {early:.2f} MB; live in {live:.1f} s, after {all_:.1f} MB")
            clicks = [clicking(browser, host.url) for host in (site, app)]
            report("click on iris, against the app", clicks[0], clicks[1], "faster")
            for link in (
                f"/?{SEPALS}",
                "/?data=blobs&n=500&noise=1&epochs=100",
                "/?variant=adaline&epochs=50&order=shuffled",
                "/?data=digits&epochs=5",
                "/rates?view=sweep",
                "/compare?references=widest,logistic",
            ):
                ours_, theirs_ = (
                    changing_rho(browser, host.url + link, "location.search", PLOT)[0]
                    for host in (site, app)
                )
                report(
                    link.replace(SEPALS, "SEPALS"),
                    ours_,
                    theirs_,
                    "150 ms" if SEPALS in link else "none",
                )
    cell = perce.train([[3, 3], [4, 3], [1, 1]], [1, 1, -1])._repr_html_() or ""
    note("a plain run in a notebook", f"{len(cell) / 1000:.0f} kB")
