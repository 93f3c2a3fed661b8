"""One visitor, driven by messages alone."""

import subprocess
import sys
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

from perce.experiment.experiment import Experiment
from perce.hosts.streamlit.inbox import Visitor
from perce.lab.presets import LI_HANG, PRESETS, SEPALS
from perce.session import drawing, undo
from perce.session.bars import bar
from perce.session.dialogs import question_controls
from perce.session.lesson_page import column, picker
from perce.session.pages import PAGES
from perce.session.sidebar import sidebar
from tests.samples import flowers
from tests.sessions import flat, opened, scene, send, use


def test_the_session_needs_no_streamlit():
    code = (
        "import sys, perce.session.messages, perce.session.bars; print('streamlit' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_every_change_counts_once_and_in_the_order_made():
    me = Visitor(opened(LI_HANG))
    me.waiting += [("x", {"do": "rename", "args": ["features", 0, "a"]}), ("u", {"do": "undo"})]
    clicks = [{"seq": k, "do": "add", "args": [k, 0, 1], "after": ["u"][: k - 1]} for k in (1, 2)]
    for _ in range(2):
        me.take({"session": me.session.token, "messages": clicks})
    # A click, an undo, a second click, and then the new name.
    assert me.session.experiment.points.X[3:].tolist() == [[2, 0]]
    send(me.session, "undo")
    assert (me.session.experiment.x, len(me.session.experiment.points)) == ("x₁", 4)
    me.take({"session": "an older one", "messages": [clicks[0] | {"seq": 3}]})
    assert me.session.ack == 2


def test_a_repeated_message_is_ignored():
    session = opened(LI_HANG)
    for seq in (1, 1, 2):
        send(session, "add", 0, seq, 0, seq=seq)
    assert (len(session.experiment.points), scene(session)["ack"]) == (5, 2)


def test_bad_input_becomes_the_notice_and_changes_nothing():
    session = opened(LI_HANG + "&step=3")
    before = session.experiment
    assert scene(session)["start"] == 3
    send(session, "erase", 9)
    assert scene(session)["notice"] == "Not changed. That point is no longer there."
    send(session, "set", "rho", "fast")
    assert session.notice == "Not changed. rho: should be a number from 1e-15 to 1e+06."
    assert (session.experiment, "start" in scene(session)) == (before, False)
    send(session, "settle")
    assert session.notice == ""


def test_a_fault_of_ours_is_not_passed_off_as_a_hint(monkeypatch):
    def fail(*args, **settings):
        raise ValueError("operands could not be broadcast together")

    monkeypatch.setattr("perce.experiment.experiment.train", fail)
    for act in (scene, lambda session: send(session, "pick", 0)):
        with pytest.raises(ValueError, match="broadcast"):
            act(opened())


def test_undo_takes_back_the_rows_but_not_later_settings():
    session = opened()
    send(session, "copy")
    send(session, "change", {"rho": 2, "order": "shuffled"})
    send(session, "undo")
    assert session.experiment == Experiment(rho=2, order="shuffled")
    assert scene(session)["editing"] == {
        "own": False,
        "copiesAtOnce": True,
        "newClass": True,
        "undo": False,
        "redo": True,
        "picks": 0,
        "positions": None,
    }


def test_an_edit_clears_redo():
    session = opened(LI_HANG)
    for action in (("add", 0, 0, 0), ("undo",), ("add", 9, 9, 1), ("redo",)):
        send(session, *action)
    assert session.experiment.points.X[3:].tolist() == [[9, 9]]
    assert not scene(session)["editing"]["redo"]


def test_a_drag_is_one_undo_step_and_redo_returns_it():
    session = opened(LI_HANG)
    for gesture, x in ((1, 5), (1, 6), (2, 7), (2, 8)):
        send(session, "move", 0, x, 3, 1, gesture=gesture)
    seen = []
    for action in ("undo", "undo", "undo", "redo", "redo"):
        send(session, action)
        seen.append(session.experiment.points.X[0, 0])
    assert seen == [6, 3, 3, 6, 8]


def test_picks_and_a_drawn_start_can_be_undone():
    session = opened(LI_HANG)
    send(session, "pick", 1)
    assert scene(session)["editing"]["picks"] == 1
    send(session, "add", 0, 0, 0)
    send(session, "start_line", [0, 2, 4, 2])
    seen = []
    for _ in range(3):
        send(session, "undo")
        seen.append((session.experiment.w, session.experiment.order))
    assert seen == [("zeros", "cyclic"), ("zeros", (1,)), ("zeros", "cyclic")]


def test_undo_forgets_the_oldest_tables_beyond_its_memory(monkeypatch):
    monkeypatch.setattr(undo, "MAX_BYTES", 200)
    session = opened(LI_HANG)
    for k in range(5):
        send(session, "add", k, 0, 0)
    assert [len(entry["points"]) for entry in session.undo.past] == [7]


def test_undo_forgets_beyond_its_steps_but_never_the_last(monkeypatch):
    session = opened(LI_HANG)
    for k in range(undo.MAX_STEPS + 5):
        send(session, "move", 0, k, 0, 1)
    assert len(session.undo.past) == undo.MAX_STEPS
    monkeypatch.setattr(undo, "MAX_BYTES", 1)
    send(session, "clear")
    assert len(session.undo.past) == 1


def test_undoing_an_example_restores_its_settings_too():
    session = opened("data=and&order=1,0&rho=5")
    before = session.experiment
    send(session, "example", 0)
    send(session, "undo")
    assert session.experiment == before


def test_a_link_names_each_bad_field_and_keeps_the_rest():
    session = opened("view=sweep&rates=x&rho=5&step=soon&colour=red&utm_source=mail", "rates")
    assert [word for word in session.notice.split() if "=" in word] == [
        "step=soon",
        "rates=x",
        "colour=red",
    ]
    assert (session.view.view, session.experiment.rho, session.step) == ("sweep", 5, None)
    assert not session.undo.past
    assert opened(session.link(), "rates").link() == session.link()


def test_a_run_that_was_only_watched_leaves_the_page_as_it_was():
    session = opened(page="rates")
    send(session, "open_run", {"rho": 1})
    assert (session.going_to, session.experiment.rho) == ("playground", 1)
    for page in ("playground", "rates"):
        session.enter(page, {})
    assert session.experiment.rho == 0.1
    session.enter("playground", {})
    send(session, "set", "rho", "1")
    session.enter("rates", {})
    assert session.experiment.rho == 1


def test_own_points_outlive_an_example_and_a_restart():
    session = opened(LI_HANG)
    use(session, sidebar(session.experiment), "Examples", list(PRESETS).index("XOR gate"))
    assert (session.experiment.data, len(session.experiment.points)) == ("xor", 3)
    restarted = opened()
    send(restarted, "restore", opened(LI_HANG).link())
    assert (restarted.experiment, list(restarted.undo.past)) == (opened(LI_HANG).experiment, [])


def with_file(rows):
    session = opened()
    table = replace(flowers().take([k % 150 for k in range(rows)]), origin="file")
    session.change(data="points", points=table, x="d", y="c", neg="oak", pos="ash", order=(2,))
    return session


def reloaded(link, kept=""):
    query, _, fragment = link.partition("#")
    session = opened(query)
    send(session, "bring", fragment, kept)
    return session


@pytest.mark.parametrize("rows", [150, 3600, 30_000])
def test_a_files_rows_stay_out_of_the_address_and_outlive_back_and_a_reload(rows):
    session = with_file(rows)
    before, link, kept = session.experiment, session.link(), drawing.kept(session)
    assert ("points=" in link, kept["whole"]) == (False, True)
    assert scene(opened(link))["hint"] == "Getting your points from this tab."
    assert reloaded(link, kept["text"]).experiment == before
    assert reloaded(link, kept["text"]).link() == link
    assert "Open their file again" in reloaded(link).notice
    session.enter("theory", dict(parse_qsl(link)))
    assert (session.experiment, session.notice) == (before, "")


def test_share_puts_a_files_rows_after_the_hash_if_they_fit():
    session = with_file(600)
    query, _, fragment = scene(session)["shared"].partition("#")
    assert (len(query) < 300, len(fragment) > 4000) == (True, True)
    assert reloaded(scene(session)["shared"]).experiment.points == session.experiment.chosen
    assert (
        reloaded(scene(with_file(3600))["shared"]).experiment.points
        == with_file(3600).experiment.chosen
    )
    assert "shared" not in scene(with_file(30_000))


def test_the_tab_keeps_own_points_only_while_the_address_lacks_them():
    session = opened(LI_HANG)
    assert drawing.kept(session) is None
    send(session, "set", "data", "iris")
    again = reloaded(session.link() + "&step=2&size=x", drawing.kept(session)["text"])
    assert (again.experiment, again.step, "size=x" in again.notice) == (session.experiment, 2, True)
    other = reloaded("data=points&points=0_0_1", drawing.kept(session)["text"])
    assert len(other.experiment.points) == 1
    send(other, "undo")
    assert len(other.experiment.chosen) == 3
    send(session, "set", "data", "points")
    assert drawing.kept(session)["text"] == ""
    assert "damaged" in reloaded("", "{").notice


def test_a_table_too_large_for_the_tab_is_kept_in_part_and_says_so(monkeypatch):
    monkeypatch.setattr("perce.session.keeping.MAX_KEPT_CELLS", 500)
    session = with_file(150)
    kept = drawing.kept(session)
    assert not kept["whole"]
    assert reloaded(session.link(), kept["text"]).experiment.points == session.experiment.chosen


def test_back_to_a_choice_that_the_table_lacks_keeps_the_table():
    session = with_file(150)
    session.enter("theory", dict(parse_qsl(LI_HANG)))
    assert (len(session.experiment.points), session.experiment.x, session.experiment.rho) == (
        150,
        "a",
        1,
    )
    assert "#" not in session.link()


def test_a_built_in_set_is_edited_only_as_a_copy():
    session = opened()
    for edit in (("add", 0, 0, 1), ("move", 0, 0, 0, 1), ("erase", 0), ("clear",)):
        send(session, *edit)
        assert (session.experiment, "Edit a copy" in session.notice) == (Experiment(), True)
    for action in (("copy",), ("set", "data", "and"), ("copy",)):  # An untouched copy is no loss.
        send(session, *action)
    assert (len(session.experiment.points), session.question) == (4, None)


@pytest.mark.parametrize(
    ("page", "action", "points"),
    [
        ("playground", ("copy",), 100),
        ("playground", ("example", 0), 3),
        ("lessons", ("open_run", {}), 6),
    ],
)
def test_own_points_are_replaced_only_by_choice(page, action, points):
    session = opened("data=points&points=1_1_1~2_2_-1", page)
    send(session, "set", "data", "iris")
    for choice, count in (("Keep my points", 2), ("Replace them", points)):
        send(session, *action)
        assert (len(session.experiment.points), session.going_to) == (2, None)
        use(session, question_controls(session), choice)
        assert (len(session.experiment.points), session.question) == (count, None)
    assert session.going_to == {"lessons": "playground"}.get(page)


def names_shown(session):
    points = scene(session)["points"]
    return points["features"] + points["classes"]


def test_own_axes_and_classes_can_be_named_and_clear_forgets_the_names():
    session = opened()
    send(session, "copy")
    for label, name in (("x axis", " height "), ("Class +1", "tall"), ("Class −1", "tall")):
        use(session, sidebar(session.experiment), label, name)
    assert "differ" in session.notice
    assert names_shown(session) == [
        "height",
        "petal width (cm)",
        "setosa",
        "tall",
    ]
    send(session, "clear")
    assert names_shown(session) == ["x₁", "x₂", "negative", "positive"]


VIEWS = [
    (page, f"view={view}")
    for page in ("rates", "theory")
    for view in PAGES[page].settings.declared()["view"].options(None)
]


@pytest.mark.parametrize(("page", "view"), [("playground", ""), ("compare", ""), *VIEWS])
@pytest.mark.parametrize("points", ["", "1_1_1"])
def test_every_page_says_what_points_are_missing(page, view, points):
    session = opened(f"data=points&points={points}&order=shuffled&{view}", page)
    hint = "Click on the plot" if page == "playground" else "There are no points"
    text = scene(session)["advice" if points else "hint"]
    assert text.startswith("Add a point of the other class" if points else hint)
    assert "Variant" in flat(sidebar(session.experiment))


def test_a_lesson_leaves_the_playground_alone_until_it_is_opened_there():
    session = opened("lesson=the-line&run=2", "lessons")
    assert (scene(session)["start"], session.link()) == (0, "lesson=the-line&run=2&reveal=1")
    use(session, column(session), "Next lesson")
    assert (session.link(), scene(session)["side"]) == (
        "lesson=one-update&run=0&reveal=0",
        "explain",
    )
    send(session, *picker(session).sends, "lifting")
    assert "Next lesson" not in flat(column(session))
    send(session, *picker(session).sends, "xor-and-kernels")
    use(session, bar(session), "Run", 2)
    assert session.experiment == Experiment()
    use(session, bar(session), "Open in the playground")
    session.enter("lessons", {})
    assert (session.experiment.variant, session.going_to) == ("kernel", "playground")


def test_the_playhead_stays_only_between_scenes_of_the_same_runs():
    def ids(page, *links):
        return len({scene(opened(link, page))["id"] for link in links})

    assert ids("theory", "view=loss", "view=weights") == ids("rates", "", "overlay=1") == 1
    assert ids("playground", "", "rho=1") == ids("rates", "", "rates=1,2") == 2


def test_remedies_wait_for_the_end_of_a_drag():
    session = opened("data=xor&w=zeros")
    send(session, "copy")
    send(session, "move", 0, 0, 0.1, 0, gesture=1)
    assert drawing.offers(session, lambda *told: None) == []
    send(session, "settle")
    offers = drawing.offers(session, lambda *told: None)
    assert offers[-1]["label"].startswith("RBF kernel")
    assert drawing.offers(session, None) == offers


def test_an_export_is_of_the_run_that_was_asked_for():
    session = opened(SEPALS, "rates")
    marks = {"trace.csv": b",3.0,", "trace.tex": b"& $3$ &", "run_perceptron.py": b"rho=3.0"}
    marks |= {
        "experiment.json": b'"rho":3.0',
        "points.csv": b"5.1,3.5,setosa",
        "perceptron.html": b"importmap",
    }
    for name, mark in marks.items():
        send(session, "export", name, {"rho": 3})
        assert (session.download[0], mark in session.download[1]) == (name, True)
    send(session, "settle")
    assert (session.download, session.experiment.rho) == (None, 0.1)


def test_long_work_reports_progress_and_is_not_repeated():
    session, shares = opened("rates=1,2", "rates"), []
    for _ in range(2):
        drawing.scene(session, lambda share, so_far=None: shares.append(share))
    assert [*filter(None, shares)] == [0.5, 1]


def test_every_remedy_is_offered_and_each_attempt_can_be_given_up():
    session, attempts = opened(SEPALS + "&epochs=100"), []
    offers = drawing.offers(session, lambda share, so_far=None: attempts.append(share))
    assert [list(offer["changes"]) for offer in offers] == [["standardise"], ["epochs"]]
    assert attempts.count(1) == 2


def test_held_out_points_are_exported_and_can_be_found_for_editing():
    session = opened("holdout=0.2")
    send(session, "export", "points.csv", {})
    assert len(session.download[1].splitlines()) == 101
    shown = scene(session)
    assert (
        session.experiment.chosen.X[shown["editing"]["positions"], 0].tolist()
        == shown["points"]["X"][:, 0].tolist()
    )
