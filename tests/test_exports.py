"""Pictures, tables and scripts say what the run says, and keep the user's names as text."""

import csv
import io
import shutil
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageSequence

from perce import train
from perce.experiment.experiment import Experiment
from perce.experiment.points import NAMES, from_points
from perce.experiment.trial import Trial
from perce.learn.rules import RULES
from perce.views.exports import latex, tables
from perce.views.exports.animation import MAX_FRAMES, gif, steps_shown
from perce.views.exports.lettering import fonts_for
from perce.views.exports.script import script
from perce.views.exports.tables import points_csv, trace_csv, trace_latex

LI_HANG = [[3, 3, 1], [4, 3, 1], [1, 1, -1]]
needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is missing")


def own(rows=LI_HANG, names=NAMES, **settings):
    settings = {"rho": 1, "w": "zeros"} | settings
    return Experiment(data="points", points=from_points(rows, names), **settings)


def wide_trial(features=9):
    X = np.random.RandomState(0).standard_normal((40, features))
    return Trial.of(train(X, X[:, 0] > 0, rho=1e-7))


def cells(content):
    content = content if isinstance(content, bytes) else b"".join(content)
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def rerun(experiment):
    scope = {}
    exec(script(experiment), scope)
    return scope


@pytest.mark.parametrize("variant", RULES)
def test_the_terminals_gif_shades_each_side_and_holds_the_answer(variant):
    rows = [[100, 0.1, -1], [110, 0.3, -1], [150, 0.8, 1], [160, 0.6, 1]]
    trial = own(
        rows, (r"$\frac{$", "b", "_$x^2$", "d"), variant=variant, standardise=True, epochs=3
    ).trial()
    image = Image.open(io.BytesIO(gif(trial)))
    assert (image.size, image.info["loop"]) == ((960, 540), 0)
    durations = [frame.info["duration"] for frame in ImageSequence.Iterator(image)]
    assert (len(durations), durations[-1]) == (trial.run.steps + 1, max(durations))
    for spot, side in (((200, 400), -1), ((700, 130), 1)):
        red, _, blue = image.convert("RGB").getpixel(spot)
        assert side * (red - blue) > 12


@pytest.mark.skipif(bool(fonts_for("长너あ")[1]), reason="no CJK font is installed")
@pytest.mark.filterwarnings("error:Glyph")
def test_cjk_names_get_their_own_letters():
    one, other = (own(names=(x, "너비", "あ", "い"), epochs=1).trial() for x in ("长度", "宽度"))
    assert gif(one) != gif(other)


def test_a_letter_without_a_font_is_refused(monkeypatch):
    manager = matplotlib.font_manager.fontManager
    bundled = [font for font in manager.ttflist if matplotlib.get_data_path() in font.fname]
    monkeypatch.setattr(manager, "ttflist", bundled)
    with pytest.raises(ValueError, match="install fonts-noto-cjk"):
        gif(own(names=("长度", "b", "c", "d")).trial())


@pytest.mark.parametrize("steps", [0, 1, 30, MAX_FRAMES - 1, MAX_FRAMES, 200_000])
def test_the_gif_has_every_step_or_a_bounded_choice(steps):
    shown = steps_shown(steps)
    assert shown == sorted(set(shown))
    assert (shown[0], shown[-1], len(shown)) == (0, steps, min(steps + 1, MAX_FRAMES))


@pytest.mark.parametrize("variant", ["online", "batch", "kernel"])
def test_a_long_trace_joins_its_blocks(variant):
    trial = Experiment(
        data="blobs", noise=2, variant=variant, order="shuffled", epochs=2100
    ).trial()
    header, *rows = cells(trace_csv(trial))
    frame = trial.run.to_frame()
    assert len(rows) == len(frame) > 2048
    for name in ("epoch", "b", "errors"):
        assert [float(row[header.index(name)]) for row in rows] == frame[name].tolist()
    if variant == "kernel":
        assert float(rows[-1][4]) == pytest.approx(trial.run.alpha[trial.run.picked[-1]])


@pytest.mark.parametrize("variant", ["pocket", "averaged"])
def test_a_trace_gives_the_answer(variant):
    trial = Experiment(neg="virginica", pos="versicolor", variant=variant, epochs=30).trial()
    header, *rows = cells(trace_csv(trial))
    assert header[-3:] == ["answer w1", "answer w2", "answer b"]
    answers = [trial.run.answer_at(step).w.tolist() for step in range(trial.run.steps + 1)]
    assert np.array(rows)[:, -3:].astype(float).tolist() == answers
    assert f"The answer is (${trial.run.w[0]:.6g}$, " in trace_latex(trial)


def test_the_points_include_the_held_out_ones():
    split = Experiment(holdout=0.3).split
    header, *rows = cells(points_csv(split.data, split.held))
    assert (header[-1], [row[-1] for row in rows]) == ("held out", ["0"] * 70 + ["1"] * 30)


def test_the_trace_is_the_textbooks():
    header, *rows = cells(trace_csv(own().trial()))
    assert header == ["step", "epoch", "point", "rate", "w1 (x₁)", "w2 (x₂)", "b", "errors"]
    assert [row[2] for row in rows] == ["", "1", "3", "3", "3", "1", "3", "3"]
    assert rows[-1][4:] == ["1.0", "1.0", "-3.0", "0"]
    dual = cells(trace_csv(own(variant="dual").trial()))
    assert [row[4] for row in (dual[0], *dual[-3:])] == ["alpha", "2.0", "4.0", "5.0"]


def test_the_trace_names_its_units_and_has_every_feature():
    trial = own(standardise=True).trial()
    assert "b in standardised units" in cells(trace_csv(trial))[0]
    assert "standardised units" in trace_latex(trial)
    wide = wide_trial()
    weights = [row[4:-1] for row in cells(trace_csv(wide))[1:]]
    assert np.array_equal(np.array(weights, float), wide.run.weights)


def test_errors_are_sampled_beyond_the_budget(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ERROR_WORK", 27)
    trial = own().trial()
    errors = [row[-1] for row in cells(trace_csv(trial))[1:]]
    assert "errors" not in vars(trial.run)
    assert errors == [str(n) if k in (0, 4, 7) else "" for k, n in enumerate(trial.run.errors)]


def test_names_cannot_become_formulas():
    names = ('=SUM(1,"2")', "a;@b\n+c", " -1+1", "-1")
    trial = own([[-3, 0.1, 1], [1, 1, -1]], names).trial()
    assert cells(points_csv(trial.data, None)) == [
        ["point", '\'=SUM(1,"2")', "a;'@b\n'+c", "class"],
        ["1", "-3.0", "0.1", "-1"],
        ["2", "1.0", "1.0", "' -1+1"],
    ]
    assert cells(trace_csv(trial))[0][4:6] == ['w1 (=SUM(1,"2"))', "w2 (a;'@b\n'+c)"]


def test_latex_shows_no_rounding_noise():
    trial = own(rho=0.1).trial()
    assert r"$4$ & $3$ & $x_{3}$ & $0.1$ & $0$ & $0$ & $-0.2$ & $2$ \\" in trace_latex(trial)
    assert "000" not in trace_latex(trial)


def test_latex_says_how_much_it_leaves_out():
    trial = Experiment(x="sepal_length", y="sepal_width").trial()
    text = trace_latex(trial)
    assert f"{trial.run.steps + 1 - 30:,} steps left out" in text
    assert f"\n${trial.run.steps}$ & " in text


def test_latex_escapes_names():
    text = trace_latex(own(names=(r"\input{x}", "#$%&_^~", "山\n鸢尾", "b")).trial())
    assert r"\textbackslash{}input\{x\}" in text
    assert r"\#\$\%\&\_\textasciicircum{}\textasciitilde{}" in text
    assert "\n% $y = -1$: '山 鸢尾'\n" in text


@needs_pdflatex
@pytest.mark.parametrize("case", ["names", "alphabet", "wide", "kernel"])
def test_latex_compiles(case, tmp_path):
    letters = "".join(latex.TYPESETTABLE.findall("".join(map(chr, range(0x2200)))))
    trial = {
        "names": lambda: own(names=(r"\end{table}%", "^^M\n\n#$&_~[", "山😀", "x₁ −")).trial(),
        "alphabet": lambda: own(names=(letters[:150], letters[150:], "", "")).trial(),
        "wide": wide_trial,
        "kernel": Experiment(data="blobs", noise=2, variant="kernel", epochs=5).trial,
    }[case]()
    (tmp_path / "trace.tex").write_text(trace_latex(trial), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "trace.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-800:]
    assert b"Float too large" not in done.stdout


@pytest.mark.parametrize("variant", RULES)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"data": "iris", "neg": "versicolor", "pos": "rest", "standardise": True, "gamma": 3},
        {"data": "wine", "neg": "rest", "holdout": 0.3, "seed": 5, "standardise": True},
        {"data": "breast_cancer", "standardise": True, "order": "shuffled", "run_seed": 3},
        {"data": "moons", "standardise": True, "w": "random", "kernel": "polynomial", "degree": 3},
        {"data": "circles", "holdout": 0.29, "schedule": "inverse_sqrt", "margin": 0},
        {"data": "xor", "order": (3, 1), "on_line": "negative", "tolerance": 0, "w": "zeros"},
    ],
)
def test_the_script_gives_the_same_weights(variant, settings):
    experiment = Experiment(variant=variant, epochs=12, **settings)
    run, trial = rerun(experiment)["run"], experiment.trial()
    assert run.weights.tobytes() == trial.run.weights.tobytes()
    assert repr(run) == repr(trial.run)


def test_the_script_keeps_a_limit_on_steps_only_if_it_was_reached():
    experiment = Experiment(data="blobs", n=1000, noise=3, order="shuffled")
    assert rerun(experiment)["run"].steps == experiment.trial().run.steps == 200_000
    assert "run = train(X, y)\n" in script(own())


def test_the_script_runs_alone_whatever_the_names(tmp_path):
    experiment = own(names=('"""\nraise SystemExit(1)', "'\\", "\r1/0 {x}\x00", "山\u2028"))
    (tmp_path / "repeat.py").write_text(script(experiment), encoding="utf-8")
    code = f"import runpy; runpy.run_path({str(tmp_path / 'repeat.py')!r})"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == repr(experiment.trial().run)
