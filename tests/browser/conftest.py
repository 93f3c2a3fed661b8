import os
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.proxy import delaying_proxy
from tests.browser.visitor import Visitor
from tests.harness import TIMEOUT_SECONDS, Server, build_site, find_browser, static_host
from tests.prerequisites import require_site_builder, require_tool

TIMEOUT_MS = 1000 * TIMEOUT_SECONDS
LAPTOP = {"width": 1280, "height": 720}
CHROMIUM_ARGS = ["--js-flags=--wasm-tiering-budget=200000000"]
"""A test's page closes before most of Pyodide would repay the optimising compiler's time."""
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def browser():
    require_tool(find_browser(), "Chromium or Chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=CHROMIUM_ARGS)


@pytest.fixture(scope="session")
def profile(browser, tmp_path_factory):
    """It keeps compiled scripts from test to test, which halves the time that a page takes."""
    folder = tmp_path_factory.mktemp("profile")
    kind = browser.browser_type
    options = {"executable_path": find_browser(), "args": CHROMIUM_ARGS}
    with kind.launch_persistent_context(folder, **options) as context:
        yield context


@pytest.fixture(scope="session")
def app(browser):
    with Server() as running:
        yield running
    assert "Traceback" not in running.output, running.output


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    """The built site on a plain web server, under a path."""
    require_site_builder()
    root = tmp_path_factory.mktemp("www")
    build_site(root / "course" / "perce")
    with Server(static_host(root), prefix="/course/perce") as running:
        yield running


def pytest_generate_tests(metafunc):
    """Every test runs on both hosts, unless its `host` mark names one."""
    if "host" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("host")
        metafunc.parametrize("host", only.args if only else ["app", "site"])


def is_smoke_test(item):
    params = item.callspec.params if hasattr(item, "callspec") else {}
    return item.get_closest_marker("smoke") is not None and params.get("host") == "app"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Runs before -m deselects, so that `extended` and `not extended` partition the same tests."""
    if not os.environ.get("PERCE_EVERY_CASE"):
        items[:] = alternate_hosts(items)
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent) and not is_smoke_test(item):
            item.add_marker("extended")


def alternate_hosts(items):
    """To save time, the cases of one test take turns between the hosts, and so do the tests that
    are marked as being about the player alone. Set PERCE_EVERY_CASE=1 to run all on both."""
    turns = Counter()

    def its_turn(item):
        given = item.callspec.params if hasattr(item, "callspec") else {}
        player_only = item.get_closest_marker("player")
        if "host" not in given or item.get_closest_marker("host"):
            return True
        if len(given) == 1 and not player_only:
            return True
        turns[key := (item.module if player_only else item.function, given["host"])] += 1
        return turns[key] % 2 == (given["host"] == "app")

    return [item for item in items if its_turn(item) or is_smoke_test(item)]


@pytest.fixture
def server(host, request):
    return request.getfixturevalue(host)


@pytest.fixture
def far_away(server):
    """The server's address, through a proxy that makes a change's round trip take 300 ms."""
    with delaying_proxy(server.port, 0.15) as url:
        yield url + urlsplit(server.url).path


@pytest.fixture
def visit(browser, profile, server):
    """Open a link in a new tab. A script error or an outside request fails the test."""
    visitors = []

    def open_link(link="/", base=server.url, live=True, viewport=LAPTOP, **options):
        """Any of Playwright's `options` gives the visitor a profile of their own."""
        context = browser.new_context(viewport=viewport, **options) if options else profile
        page = context.new_page()
        page.set_viewport_size(viewport)
        page.set_default_timeout(TIMEOUT_MS)
        visitors.append(Visitor(page, base, link, live))
        return visitors[-1]

    yield open_link
    for context in {visitor.page.context for visitor in visitors} - {profile}:
        context.close()
    for page in profile.pages[1:]:
        page.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
