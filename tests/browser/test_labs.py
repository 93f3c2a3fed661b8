"""The rate lab and the comparison."""

import re

import pytest
from playwright.sync_api import expect

from perce.experiment.experiment import Experiment

pytestmark = pytest.mark.player


def steps_of(**changes):
    return Experiment(**changes).trial().run.steps


def test_the_race(visit):
    v = visit("/rates")
    expect(v.plot).to_have_count(6)
    v.shows(playing=True, steps=steps_of(rho=0.01))
    v.type("Up to six rates", "0.002, 5")
    expect(v.plot).to_have_count(2)
    v.page.get_by_text("One plot").click()
    expect(v.plot).to_have_count(1)
    v.choose("Start weights", "Zeros")
    expect(v.caption).to_contain_text("ρ only scales the weights")
    v.click(re.compile("where ρ matters"))
    expect(v.caption).to_contain_text("Fastest is ρ = 5")
    v.click("ρ = 0.002")
    expect(v.button("You pick")).to_be_visible()
    v.shows(steps=steps_of(rho=0.002))
    v.page.go_back()
    v.links(rates="0.002,5", rho="0.1")
    expect(v.page.get_by_label("Exact rho")).to_have_value("0.1")


def test_the_sweep_follows_the_pointer_without_the_server(visit):
    v = visit("/rates?view=sweep")
    v.idle()
    v.frames.clear()
    for rho in (0.01, 1):
        v.page.mouse.move(*v.pixel(rho, 20))
        expect(v.player).to_contain_text(f"ρ = {rho}: converged in {steps_of(rho=rho)} steps")
    v.page.mouse.click(*v.pixel(1, 20))
    v.page.mouse.move(*v.pixel(9, 20), steps=5)
    assert v.frames == []
    v.click(re.compile("in the playground"))
    v.links(rho="1")


def test_a_cell_of_the_map_plays_its_run(visit):
    v = visit("/rates?view=map")
    expect(v.caption).to_contain_text("Only the ratio")
    v.page.mouse.click(*v.pixel(0.01, 14.1))
    v.links(rho="0.01", w="10,10,0")
    v.shows(steps=steps_of(rho=0.001), playing=True)


def test_schedules_and_seeds(visit):
    v = visit("/rates?view=schedules")
    v.click(re.compile("almost stop"))
    expect(v.caption).to_contain_text("constant ρ converges in 2,937 epochs; ρ/t almost stops")
    v.example("Examples", "AND gate")
    v.tab("Many runs")
    v.click("Shuffle the order")
    expect(v.caption).to_contain_text("Over 15 seeds every rate has the same median")


def test_long_work_shows_progress_and_gives_way(visit):
    v = visit("/rates?data=blobs&n=20000&noise=1&variant=pocket&rates=1")
    v.tab("Rate and start")
    expect(v.page.get_by_role("progressbar")).to_be_visible()
    v.choose("Data", "AND gate")
    v.shows(points=4)
    expect(v.page.get_by_role("progressbar")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Batch against online", ["batch", "online"]),
        ("Last, pocket and averaged", ["online", "pocket", "averaged"]),
        ("Raw against standardised", ["raw.*1,539", "standardised"]),
        ("Linear against kernel on XOR", ["online.*cycle", "kernel.*converged"]),
    ],
)
def test_one_click_comparisons(visit, name, cells):
    v = visit("/compare")
    v.example("Comparisons", name)
    rows = v.page.get_by_label("How each run ended").locator("tbody tr")
    expect(rows).to_have_text([re.compile(cell) for cell in cells])
    expect(rows.last).to_be_in_viewport(ratio=1)


def test_runs_can_be_added_changed_and_opened(visit):
    v = visit("/compare")
    v.shows(steps=6)
    v.tab("By step")
    v.shows(steps=12)
    v.click("Add")
    expect(v.plot).to_have_count(3)
    v.click(re.compile("Run 3"))
    v.choose("Order of the points", "Shuffled", v.page.get_by_role("dialog"))
    v.links(runs="~variant:batch~variant:pocket;order:shuffled")
    v.press("Escape")
    v.click(re.compile("Also show"))
    v.page.get_by_text("Maximum margin").click()
    v.links(references="widest")
    v.choose("Points held out", "20%")
    expect(v.player).to_contain_text(re.compile(r"Held-out accuracy.*of 80.*% \(\d+ of 20\)"))
    v.press("Escape")
    fills = (
        v.page.locator(".graph")
        .first.locator(".point")
        .evaluate_all("e => e.map(p => p.style.fill)")
    )
    assert fills.count("none") == 20
    v.click(re.compile("Open pocket"))
    v.links(variant="pocket", order="shuffled", holdout="0.2")


def test_the_answers_errors_agree_with_the_results(visit):
    runs = "variant:online~variant:pocket~variant:averaged"
    v = visit(f"/compare?neg=versicolor&pos=virginica&epochs=100&runs={runs}&step=100")
    live = v.page.get_by_label("The runs at the playhead").locator("td:last-child")
    final = v.page.get_by_label("How each run ended").locator("td:nth-child(5)")
    expect(live).to_have_text([text.split()[0] for text in final.all_inner_texts()])
    assert len(set(live.all_inner_texts())) == 3
