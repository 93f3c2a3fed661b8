"""Run the player's own tests in Node, on scenes and numbers that Python gives them."""

import os
import re
import subprocess

import numpy as np
import pytest

from perce import train
from perce.experiment.trial import Trial
from perce.lab.presets import SEPALS, from_query
from perce.learn.rules import RULES
from perce.learn.settings import SCHEDULES
from perce.views import assets
from perce.views.packing import as_decimals, pack
from perce.views.scene import single
from tests.harness import ROOT
from tests.prerequisites import require_node
from tests.samples import in_any_units, many_classes


def trials():
    for seed in range(360):
        X, y, settings = in_any_units(seed, features=2)
        variant = ["online", "batch", "pocket", "averaged", "margin"][seed % 5]
        schedule = list(SCHEDULES)[seed // 5 % 3]
        yield Trial.of(train(X, y, variant, schedule=schedule, max_epochs=30, **settings))
    for variant in RULES:
        for link in (
            SEPALS,
            "data=xor&w=zeros&kernel=polynomial&on_line=positive",
            "data=wine&x=alcohol&y=proline&epochs=20",
            "data=blobs&n=600&noise=1&standardise=1&order=shuffled&epochs=40&schedule=inverse_sqrt",
            "data=and&w=zeros&tolerance=0",
            "classes=all&epochs=15&holdout=0.3",
            "classes=all&features=all&multiclass=ovr&epochs=15&holdout=0.2&on_line=first",
            "data=wine&classes=all&features=all&standardise=1&bias=0&epochs=5&w=random",
            "features=petal_width&neg=virginica&epochs=10&stop_early=0&holdout=0.5",
            "data=circles&lift=product,radius&epochs=10&holdout=0.2",
            "data=digits&classes=3,5,8&epochs=2&kernel=polynomial",
        ):
            short = (
                ""
                if RULES[variant].answer != "vote" and RULES[variant].on_mistakes
                else "&epochs=4&rho=0.0123"
            )
            yield from_query(f"{link}&variant={variant}{short}").trial()
    for seed in range(240):
        X, y, settings = many_classes(seed)
        settings |= {"schedule": list(SCHEDULES)[seed // 5 % 3], "max_epochs": 20}
        settings |= {"multiclass": "ovr" if seed % 4 == 3 else "argmax"}
        variant = ["online", "batch", "pocket", "averaged", "margin"][seed % 5]
        yield Trial.of(train(X, y, variant, **settings))
    for seed in range(150):
        X, y, settings = in_any_units(seed, features=2)
        variant = ["online", "batch", "averaged", "kernel", "kernel"][seed % 5]
        settings |= {"standardise": seed % 4 < 2, "schedule": list(SCHEDULES)[seed // 5 % 3]}
        if seed % 3 == 1:
            settings["sample_weight"] = np.resize([0.5, 2, 0.1], len(X))
        if variant == "kernel":
            settings |= {"kernel": "rbf" if seed % 10 == 3 else "polynomial", "w_init": None}
        yield Trial.of(train(X, y, variant, max_epochs=10, **settings))


def expected(trial):
    """Forwards, and then back again, since the player keeps sums from one step to the next."""
    run, data, held = trial.run, trial.data, trial.held
    steps = np.unique(np.linspace(0, run.steps, 25 if run.steps < 300 else 9).astype(int)).tolist()
    for step in steps + steps[::-3]:
        model, answer = run.model_at(step), run.answer_at(step)
        wrong = np.flatnonzero(model.winners(data.X) != data.labels)
        assert len(wrong) == run.errors[step]
        yield {
            "step": step,
            "w": model.w[..., -1:] if model.kernel else model.w + 0.0,
            "mistakes": wrong,
            "answer": None if model.kernel else answer.w + 0.0,
            "answerErrors": int((answer.winners(data.X) != data.labels).sum()),
            "loss": None if model.kernel else run.losses_at([step])[0],
            "votes": answer.scores(data.X).T if run.rule.answer == "vote" else None,
            "held": held and int((answer.winners(held.X) != held.labels).sum()),
            "rivals": None
            if model.kernel or not run.rows.many
            else model.leads(run.rows)[1][wrong],
        }


def test_the_player_shows_pythons_numbers(tmp_path):
    require_node()
    for k, trial in enumerate(trials()):
        case = {"scene": single(trial), "expected": list(expected(trial))}
        units = "-units" * (trial.data.features[0] == "x1")
        (tmp_path / f"{k}-{trial.run.settings.variant}{units}").write_bytes(pack(case))
    files = sorted((ROOT / "tests" / "player").glob("*.test.js"))
    done = subprocess.run(
        ["node", "--test", "--test-reporter=dot", *files],
        env=os.environ | {"PERCE_CASES": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]


@pytest.mark.parametrize("module", assets.imported_by("hosts/streamlit.js"))
def test_a_module_can_be_joined_to_the_others(module):
    source = assets.assets()[module].decode()
    exports = re.findall(r"(?m)^export (?!let |default ).*", source)
    assert len(assets.EXPORT.findall("\n".join(exports))) == source.count("\nexport ")
    assert not any(" as " in names for names, _path in assets.NAMED_IMPORT.findall(source))
    assert "\nimport " not in "\n" + assets.NAMED_IMPORT.sub("", source)


@pytest.mark.parametrize(
    ("last", "scale"), [(0.25, 100), (0.125, 1000), (1 / 3, 1), (np.nan, 1), (1e300, 1)]
)
def test_decimals_travel_as_whole_numbers_only_if_every_one_comes_back(last, scale):
    given = np.append(np.arange(-1000, 1000) / 100, last)
    sent, found = as_decimals(given)
    assert (found, sent.itemsize) == (scale, 8 if scale == 1 else 2)
    np.testing.assert_array_equal(sent / found, given)
