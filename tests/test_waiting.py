"""Long work: it takes turns, shows progress, and says when it gave up."""

import threading

import numpy as np
import pytest
from scipy.optimize import linprog

from perce import analyse, diagnose, train
from perce.hosts import terminal
from perce.hosts.streamlit import turns
from perce.learn import geometry, margin, newton
from perce.learn.progress import holding
from perce.session import drawing
from tests.sessions import opened, scene, send


def test_heavy_work_waits_in_order_and_light_work_passes(monkeypatch):
    monkeypatch.setattr(turns, "SLOTS", 1)
    done, told = [], threading.Event()

    def second():
        with turns.Turn() as turn:
            turn.wait(lambda ahead: ahead == 1 and told.set())
            done.append("second")

    with turns.Turn() as first:
        first.wait(pytest.fail)
        (thread := threading.Thread(target=second)).start()
        assert told.wait(20)
        with turns.Turn() as light:
            light.wait_if_heavy(pytest.fail)
        with pytest.raises(ZeroDivisionError), turns.Turn() as leaving:
            leaving.wait(lambda ahead: 1 / 0)
        done.append("first")
    thread.join()
    assert (done, len(turns.queue)) == (["first", "second"], 0)


def test_long_work_lets_shorter_work_pass_unless_it_holds_a_lock(monkeypatch):
    monkeypatch.setattr(turns, "SLOTS", 1)
    monkeypatch.setattr(turns, "FIRST_TURN", 0)
    done, told = [], threading.Event()

    def short():
        with turns.Turn() as turn:
            turn.wait(lambda ahead: told.set())
            done.append("short")

    with turns.Turn() as long:
        long.wait(pytest.fail)
        (thread := threading.Thread(target=short)).start()
        assert told.wait(20)
        with holding(threading.Lock()):
            long.wait_if_heavy(pytest.fail)
        assert not done
        long.wait_if_heavy(lambda ahead: None)
        assert done == ["short"]
    thread.join()


def test_the_command_names_a_long_stage_on_standard_error(monkeypatch, capsys):
    with terminal.progress_shown("Quick"):
        pass
    monkeypatch.setattr(terminal, "PATIENCE", 0)
    with terminal.progress_shown("Slow") as status:
        while not status._shown:
            status.ended.wait(0.01)
    assert tuple(capsys.readouterr()) == ("", "Slow…\n")


def wide(seed):
    """Near the number of rows at which random labels stop being separable, in mixed units."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(80, 130), 50)).round(2)
    X[:, 3], X[:, 4] = X[:, 5], 7
    return X, X * 10.0 ** rng.integers(-4, 5, 50), rng.permutation(len(X)) % 2 * 2 - 1


@pytest.mark.parametrize("seed", range(20))
def test_newtons_verdict_is_the_linear_programmes(seed):
    plain, X, y = wide(seed)
    Z = np.column_stack([plain, np.ones(len(X))]) * y[:, None]
    feasible = linprog(np.zeros(51), -Z, -np.ones(len(Z)), bounds=(None, None)).status == 0
    assert analyse(X, y).separable == feasible
    assert isinstance(newton.propose(Z, np.inf), newton.Support) != feasible


@pytest.mark.parametrize("classes", [2, 3])
def test_the_quick_start_finds_the_same_margin(classes, monkeypatch):
    rng = np.random.default_rng(classes)
    X = rng.normal(size=(200, 45 if classes == 2 else 15))
    y = (X @ rng.normal(size=(X.shape[1], classes))).argmax(axis=1)
    quick = analyse(X, y).margin
    monkeypatch.setattr(margin, "find_warm_start", lambda *arguments: None)
    assert quick == pytest.approx(analyse(X, y).margin, rel=1e-8)


def test_without_time_the_answer_is_open_and_can_be_asked_for(monkeypatch):
    rng = np.random.default_rng(0)
    run = train(rng.normal(size=(400, 60)), np.arange(400) % 2, max_epochs=2)
    assert [diagnose(run, seconds=s).separable for s in (0, np.inf)] == [None, False]

    decide = geometry.decide_separability
    monkeypatch.setattr(geometry, "VERDICTS", {})
    monkeypatch.setattr(
        geometry,
        "decide_separability",
        lambda problem, rows, seconds: decide(problem, rows, seconds) if seconds > 9 else None,
    )
    session = opened("data=digits&classes=3,8&epochs=1")
    assert "too much data" in scene(session)["verdict"]
    send(session, "change", drawing.offers(session, lambda *told: None)[0]["changes"])
    assert scene(session)["verdict"].startswith("Separable")


def test_a_huge_constant_column_acts_as_a_free_bias():
    X, y = np.random.default_rng(0).normal(size=(100, 50)), np.arange(100) % 4
    margins = [analyse(np.c_[X, np.full(100, same)], y).margin for same in (1e4, 1.7e9)]
    assert margins[0] == pytest.approx(margins[1], rel=1e-5)
