"""The widget and a plain run, in a real JupyterLab."""

import json
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PIXEL
from tests.harness import TIMEOUT_SECONDS, Server

CELLS = [
    "import perce\nX, y = [[3, 3], [4, 3], [1, 1]], ['yes', 'yes', 'no']\n"
    "lab = perce.playground(X, y, rho=1, w='zeros')\nlab",
    "print('run:', lab.run.rows.count, lab.run.plan.rho, *lab.run.predict([[9, 9]]))",
    "perce.train(X, y)",
]


@pytest.fixture
def jupyter(browser, tmp_path):
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [empty | {"id": f"cell{k}", "source": code} for k, code in enumerate(CELLS)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python"}},
        **{"nbformat": 4, "nbformat_minor": 5},
    }
    (tmp_path / "lesson.ipynb").write_text(json.dumps(notebook))
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--IdentityProvider.token=test", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.news_url=", "--port"]
    folders = ("CONFIG_DIR", "DATA_DIR", "RUNTIME_DIR")
    env = {f"JUPYTER_{name}": str(tmp_path / name) for name in folders} | {"HOME": str(tmp_path)}
    with (
        Server(command, tmp_path, env) as server,
        browser.new_page(viewport={"width": 1500, "height": 1100}) as page,
    ):
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        page.goto(f"{server.url}/lab/tree/lesson.ipynb?token=test")
        page.get_by_text("| Idle").wait_for()
        yield page


def run_cell(page, k):
    cell = page.locator(".jp-CodeCell").nth(k)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell


def test_the_widget_is_live_and_its_run_is_the_one_on_show(jupyter):
    frame = run_cell(jupyter, 0).frame_locator("iframe")
    player = frame.get_by_test_id("player")
    expect(player).to_have_attribute("data-steps", "7")
    expect(player).to_have_attribute("data-live", "true")

    x, y = frame.locator(".graph").first.evaluate(PIXEL, [2, 0.5])
    frame.locator("html").click(position={"x": x, "y": y})
    expect(player).to_have_attribute("data-points", "4")
    # Jupyter would take these keys as orders to add and delete cells.
    jupyter.keyboard.type("add")
    frame.get_by_label("Exact rho").fill("0.25")
    jupyter.keyboard.press("Enter")
    expect(frame.locator(".shell")).to_have_attribute("aria-busy", "false")
    expect(jupyter.locator(".jp-CodeCell")).to_have_count(3)
    expect(run_cell(jupyter, 1)).to_contain_text("run: 4 0.25 yes")

    plain = run_cell(jupyter, 2).frame_locator("iframe")
    expect(plain.get_by_test_id("player")).to_have_attribute("data-step", "7")
    expect(plain.get_by_test_id("caption")).to_contain_text("Converged in 7 steps")
