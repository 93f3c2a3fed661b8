"""Each lesson's claim holds for its runs."""

import re

import pytest
from numpy.testing import assert_allclose

from perce import analyse
from perce.lessons import shelf
from perce.lessons.lesson import parse, read_lesson
from perce.session import screen
from tests.sessions import flat, opened, scene, send


def runs(name):
    return {example.name: example.trial.run for example in read_lesson(name).runs}


@pytest.mark.parametrize("name", shelf.files())
def test_every_lesson_is_complete_and_agrees_with_its_book(name):
    lesson = read_lesson(name)
    for part in lesson.words:
        assert part
        assert "{{" not in part
        assert "✗" not in part


def test_the_line():
    r = runs("the-line")
    assert_allclose(
        [r["doubled"].weights[0] / 2, -r["negated"].weights[0]], [r["a"].weights[0]] * 2
    )
    assert [run.errors[0] for run in r.values()] == [3, 3, 3]
    assert r["negated"].stop == "converged"


def test_one_update():
    run = runs("one-update")["a"]
    z = run.rows.Z[run.picked[0]]
    assert run.errors[0] == 1
    assert z @ run.weights[1] == z @ run.weights[0] + 0.5 * z @ z > 0


def test_li_hang():
    r = runs("li-hang")
    assert r["primal"].steps == r["dual"].steps == 7
    assert read_lesson("li-hang").words.answer.count("✓") == 8 + 3 + 2


def test_iris_sepals():
    r = runs("iris-sepals")
    assert r["sepals"].steps == 1539 > 20 * max(r["petals"].steps, r["scaled"].steps)
    raw, scaled = (analyse(r[name].rows.X, r[name].rows.y) for name in ("sepals", "scaled"))
    assert r["zero"].steps <= raw.bound
    assert r["scaled"].steps <= scaled.bound
    assert raw.radius > scaled.radius
    assert raw.margin < scaled.margin
    assert "1,539 steps" in read_lesson("iris-sepals").words.answer


def test_order_and_start():
    r = runs("order-and-start").values()
    assert {run.stop for run in r} == {"converged"}
    assert len({tuple(run.w / run.w[2]) for run in r}) == 3


def test_when_rho_matters():
    r = runs("when-rho-matters")
    assert_allclose(r["large"].weights, r["small"].weights * 1000, atol=1e-9)
    assert r["slow"].steps > 5 * r["quick"].steps


def test_no_line():
    r = runs("no-line")
    assert not analyse(r["last"].rows.X, r["last"].rows.y).separable
    assert r["last"].stop == "limit"
    assert_allclose(r["pocket"].weights, r["last"].weights)
    assert r["pocket"].w_errors < r["last"].w_errors


def test_xor_and_kernels():
    assert [run.stop for run in runs("xor-and-kernels").values()] == ["cycle", *["converged"] * 2]


def test_the_neuron():
    r = runs("the-neuron")
    assert [r[name].errors[0] for name in ("both", "either")] == [2, 0]
    assert (r["both"].model_at(0).scores(r["both"].rows.X).ravel() > 0).tolist() == [0, 0, 0, 1]
    assert r["both"].weights[0, :2].tolist() == r["either"].w[:2].tolist()


def test_three_classes():
    r = runs("three-classes")
    assert (r["argmax"].stop, r["rest"].stop) == ("converged", "cycle")
    assert not analyse(r["rest"].rows.X, r["rest"].rows.labels == 1).separable


def test_digits():
    online, averaged = (example.trial for example in read_lesson("digits").runs)
    assert 1 - online.held_right / len(online.held) > online.run.w_errors / len(online.data)
    assert averaged.held_right > online.held_right
    zero = online.run.w[0, :-1].reshape(8, 8)
    assert zero[3:5, 3:5].max() < 0 < zero[3:6, [2, 5]].mean()


def test_lifting():
    assert [run.stop for run in runs("lifting").values()] == ["limit", "converged", "limit"]


def test_before_reveal_there_is_no_answer_and_no_other_run():
    session = opened("lesson=no-line", "lessons")

    def shown():
        tabs = screen.bar_of(session)[0].options.values()
        return " ".join([*flat(screen.column_of(session)), *tabs]).lower()

    assert "pocket" not in shown()
    send(session, "set_view", "reveal", True)
    assert shown().count("pocket") == 2


def test_the_sliders_change_only_this_run_of_the_lesson():
    session = opened("", "lessons")
    send(session, "start_weights", [1, 1, -4])
    assert (scene(session)["runs"][0]["steps"], session.experiment.w) == (0, (1, 1, 0))
    send(session, "set_view", "run", 1)
    assert session.shown.w == (2, -2, 1)


OWN = """+++
title = "Mine"
[[runs]]
name = "a"
label = "AND"
link = "http://localhost:8501/?data=and&w=zeros&rho=1&step=3"
book.w = [3, 2, -5]
+++
It takes {{a.steps}}.
## Predict
?
## Reveal
{{a.book}}
"""


def test_a_teachers_lesson_with_a_pasted_link_and_a_wrong_book():
    lesson = parse(OWN).words
    assert lesson.text == "It takes 18 steps."
    assert "| (3, 2, −5) | (3, 2, −4) | ✗ |" in " ".join(lesson.answer.split())
    with pytest.raises(ValueError, match="rho=x"):
        parse(OWN.replace("rho=1", "rho=x"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(shelf.VARIABLE, str(tmp_path))
    return tmp_path


SECOND_RUN = '[[runs]]\nname = "a"\nlabel = "B"\nlink = ""\n+++\nIt'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("book.w = [3, 2, -5]", "book = [3, 2, -4]", r"run 1: book: .*book\.w = .*alpha, gram"),
        ("book.w", "book.b", "run 1: book: b: should be one of weights, w"),
        ("[3, 2, -5]", '["a"]', "book: w: should be numbers"),
        ("book.w", "book.gram", "line 13, {{a.book}}: only the dual"),
        ('link = "http', 'link = 5 # "', 'run 1: it needs link = "…"'),
        ('link = "http', 'link = "and" # "', "link: “and” has no =.*data, "),
        ("&rho=1", "&rho1", "link: “rho1” has no ="),
        ("data=and", "data=nand", "link: .*data=nand.*iris, wine"),
        ("+++\nIt", SECOND_RUN, "run 2: another run is already called “a”"),
        ("label =", "lable =", "run 1: lable: should be one of name, label"),
        ("{{a.steps}}", "{{b.steps}}", "line 9, {{b.steps}}: the run: should be one of a"),
        ("{{a.steps}}", "{{a.step}}", "line 9, {{a.step}}: .*steps, epochs.*book"),
        ('title = "Mine"', "title: Mine", r"name = .*line 2"),
        ('title = "Mine"', 'notation = "mu"', "notation: should be one of rho, eta"),
        ("## Reveal", "## Answer", "## Reveal"),
    ],
)
def test_a_teachers_mistake_gets_its_file_its_place_and_the_choices(folder, old, new, message):
    (folder / "20-mine.md").write_text(OWN.replace(old, new), "utf-8")
    session = opened("lesson=mine", "lessons")
    assert re.search(f"20-mine.md cannot be read: .*{message}", screen.problem_with(session))
    assert [control.kind for control in screen.column_of(session)] == ["select", "error"]


def test_a_lesson_as_people_save_it(folder):
    text = OWN.replace('"Mine"', "'Mine'\nauthor = 'me'").replace('"a"', '"and-gate"')
    text = text.replace("{{a.", "{{ and-gate.").replace("Predict", "Predict ")
    (folder / "20-mine.md").write_text(
        text.replace("It takes", "ρ takes"), "utf-8-sig", newline="\r\n"
    )
    (folder / "README.md").write_text("Our course")
    assert list(shelf.titles().items())[-1] == ("mine", "Mine")
    assert opened("lesson=mine&notation=eta", "lessons").lesson.words.text == "ρ takes 18 steps."


def test_a_file_with_the_name_of_one_of_ours_replaces_nothing(folder):
    (folder / "09-li-hang.md").write_text(OWN)
    assert len(read_lesson("li-hang").runs) == 2
    with pytest.raises(ValueError, match=r"09-li-hang.md .* 03-li-hang.md has the same name"):
        read_lesson("li-hang-2")
