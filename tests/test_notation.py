"""A notation changes how everything is written, and never the run."""

import csv
import re
from itertools import product

import numpy as np
import pytest

from perce.hosts.widgets import surround
from perce.lab.presets import LI_HANG, PRESETS
from perce.learn.rules import RULES
from perce.session.sidebar import sidebar
from perce.text.style import CHOICES
from tests.sessions import flat, opened, scene, send, use
from tests.test_text import texts


def exported(session, name):
    send(session, "export", name, {})
    return session.download[1].decode("utf-8-sig")


@pytest.mark.parametrize("words", list(product(*CHOICES.values())), ids=",".join)
def test_the_run_is_the_same_and_typed_weights_come_back(words):
    session = opened(f"w=1,2,-3&notation={','.join(words)}")
    usual = opened("w=1,2,-3")
    assert exported(session, "experiment.json") == exported(usual, "experiment.json")
    send(session, "nothing")
    label, value = {
        "last": ("w₁, w₂, b", "1, 2, -3"),
        "first": ("w₀, w₁, w₂", "-3, 1, 2"),
        "threshold": ("w₁, w₂, θ", "1, 2, 3"),
    }[words[1]]
    assert flat(sidebar(session.experiment))[label].value == value
    use(session, sidebar(session.experiment), label, value)
    assert (session.experiment, session.notice) == (usual.experiment, "")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("page", "link"),
    [
        *(("playground", f"variant={rule}&epochs=3") for rule in RULES),
        *(("rates", f"view={view}&epochs=9") for view in ("race", "sweep", "schedules")),
        *(("theory", f"view={view}") for view in ("weights", "loss", "proof")),
        *(("lessons", f"lesson={name}&reveal=1") for name in ("the-line", "one-update")),
    ],
)
def test_no_symbol_of_the_usual_notation_is_left(page, link, language):
    session = opened(f"{link}&notation=eta,threshold,01&lang={language}", page)
    shown = " ".join(texts([scene(session), surround(session)]))
    assert "η" in shown or page == "lessons"
    assert re.findall(r".{,20}(?:ρ|(?<![A-Za-z])(?:b(?![a-z])|y·)|bias|偏置)", shown) == []


@pytest.mark.parametrize(
    ("notation", "last", "heading"),
    [
        ("first", {"w0": -3, "w1 (x₁)": 1, "w2 (x₂)": 1}, r"$\rho_t$ & $w{}_0$ & $w_{1}$"),
        ("eta,threshold", {"w1 (x₁)": 1, "w2 (x₂)": 1, "theta": 3}, r"$w_{2}$ & $\theta$"),
    ],
)
def test_exports_follow_it(notation, last, heading, capsys):
    session = opened(f"{LI_HANG}&notation={notation}")
    row = list(csv.DictReader(exported(session, "trace.csv").splitlines()))[-1]
    assert [(name, float(row[name])) for name in list(row)[4:7]] == list(last.items())
    assert heading in exported(session, "trace.tex")
    exec(exported(session, "run_perceptron.py"), {})
    assert capsys.readouterr().out.endswith(f"{np.array([*last.values()], float)}\n")


def test_the_dual_form_keeps_its_counts_apart_from_a_rate_called_alpha():
    code = dict(scene(opened("variant=dual&notation=alpha,threshold"))["runs"][0]["code"])
    assert code["update"].strip() == "aᵢ ← aᵢ + α,  θ ← θ − α·yᵢ"


def test_a_books_example_opens_in_its_notation_and_the_visitors_own_comes_back():
    session, titles = opened("notation=alpha"), list(PRESETS)
    for title, notation in (("Raschka, chapter 2", "eta,01"), ("AND gate", "alpha")):
        send(session, "example", titles.index(title))
        assert session.link().endswith(f"notation={notation}")
    assert "η = 1" in opened("lesson=li-hang", "lessons").lesson.words.text
    assert "α = 1" in opened("lesson=li-hang&notation=alpha", "lessons").lesson.words.text
    assert "notation=sigma" in opened("notation=sigma").notice
