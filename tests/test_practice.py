"""Problems to solve by hand, and worksheets."""

import csv
import re
import shutil
import subprocess
import sys
from itertools import islice, product

import numpy as np
import pytest

from perce.practice import exercise
from perce.practice.batch import create_batch
from perce.practice.problems import LEVELS, RULES, deal, size_of
from perce.practice.roster import read_roster, sheets
from perce.session import screen
from perce.views.exports.worksheets import FILES
from tests.sessions import flat, opened, scene, send, use
from tests.test_reading import workbook

KINDS = list(product(RULES, LEVELS))
NAMES = ["<b>A&B</b>", "=1+1", r"\input{x} 50% #_", "Zoë", "Иван"]


def by_hand(problem):
    """Each visit's scores and verdict, and the last weights, by a plain loop."""
    W, table = np.zeros((3 if problem.many else 1, 3), int), []
    while len(table) == 0 or any(wrong for _scores, wrong in table[-len(problem.points) :]):
        held = W.copy()
        for point, label in zip(problem.points, problem.labels, strict=True):
            x = np.array([*point, problem.bias])
            scores = (held if problem.rule == "batch" else W) @ x
            if problem.many:
                rival = max((k for k in range(3) if k != label), key=lambda k: scores[k])
                if wrong := scores[label] <= scores[rival]:
                    W[label], W[rival] = W[label] + x, W[rival] - x
            elif wrong := (2 * label - 1) * scores[0] <= 0:
                W[0] += (2 * label - 1) * x
            table.append((scores.tolist(), bool(wrong)))
    return table, W.tolist()


@pytest.mark.parametrize(("rule", "level"), KINDS)
@pytest.mark.parametrize("ties", [False, True])
def test_problems_are_equally_hard_and_their_keys_are_right(rule, level, ties):
    size = size_of(rule, level)
    for problem in islice(deal(rule, level, "test", ties), 4):
        table, w = by_hand(problem)
        assert [(visit.scores, visit.wrong) for visit in problem.visits] == table
        assert problem.weights[-1].tolist() == w
        assert sum(visit.updates for visit in problem.visits) == size.updates
        assert len({*problem.points}) == size.points
        assert len(table) <= size.points * size.epochs
        if not problem.many:
            assert any(visit.step and visit.scores == [0] for visit in problem.visits) == ties


def test_a_stored_link_keeps_its_problem():
    problem = opened("rule=online&level=easy&problem=7", "practice").view.dealt
    assert (problem.points, problem.labels) == (
        ((-3, 3), (-1, -2), (0, -3), (-3, -1)),
        (0, 0, 1, 0),
    )


def said(session):
    return " ".join(flat(screen.column_of(session)))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("notation", ["rho", "alpha,threshold,01", "first"])
def test_a_whole_problem_by_hand_shows_no_later_step(rule, notation):
    session = opened(f"rule={rule}&level=medium&notation={notation}", "practice")
    problem = session.view.dealt
    for k, question in enumerate(exercise.questions(problem)):
        assert len(scene(session)["runs"][0]["stills"]["index"]) == question.visit.step + 1
        answer = ", ".join(map(str, question.answer)) or question.visit.wrong
        for _double_click in range(2):
            send(session, "reply", k, answer)
        assert (session.view.done, session.desk.feedback[0]) == (k + 1, "success")
    assert f"{k + 1} of {k + 1} questions" in said(session)


def test_a_wrong_answer_gets_a_hint_and_only_then_the_solution():
    session = opened("problem=7", "practice")
    use(session, screen.column_of(session), "Classified correctly")
    assert "a tie counts as a mistake" in said(session)
    use(session, screen.column_of(session), "Misclassified")
    a, b, bias = exercise.questions(session.view.dealt)[1].answer
    for typed, words in (
        ("one, two", "Type 3 numbers"),
        (f"({a}, {b}, 0)", "The bias was not updated"),
        (f"{-a} {-b} {-bias}", "Here is the solution"),
    ):
        assert "solution" not in said(session)
        send(session, "reply", 1, typed)
        assert words in said(session)
    again = opened(session.link(), "practice").view
    assert (again.done, again.helped, again.problem) == (2, 2, 7)


def test_the_page_checks_pasted_work_and_keeps_it_in_the_link():
    session = opened("view=check", "practice")
    send(session, "choose", "work", "Final weights: [-3.  2.  1.]")
    assert "Your work is right" in said(opened(session.link(), "practice"))
    send(session, "choose", "work", "0 0 -1\n1 1 -1")
    theirs = scene(session)["runs"][1]["stills"]["weights"]
    assert (theirs[-1].tolist(), "Vector 2" in said(session)) == ([1, 1, -1], True)
    for rows, cause in (("1 2 0\n3 1", "Line 2"), ("1 2 0", "two different labels"), ("", "Type")):
        send(session, "choose", "rows", rows)
        assert cause in said(session)
        assert cause in scene(session)["hint"]


def test_adding_a_student_changes_nobody_elses_sheet():
    names = [f"student {k}" for k in range(300)]
    before = sheets(names, "online", "easy", 5, False)
    assert len({sheet.problem for sheet in before}) == 300
    after = sheets(["new", *names[::-1], names[3]], "online", "easy", 5, False)
    assert after[1:-1] == before[::-1]
    assert after[-1].problem != before[3].problem
    assert sheets(names[:1], "online", "easy", 6, False) != before[:1]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (b"A One\r\n\r\nTwo, B\r\n", ["A One", "Two, B"]),
        ("\ufeffID;Name;Email\n17;Zoë;z@example.org\n".encode(), ["17, Zoë"]),
        (
            "名单\n学号,姓名,班级\n2024001,学生甲,一班\n2024002,学生乙,一班\n".encode("gb18030"),
            ["2024001, 学生甲", "2024002, 学生乙"],
        ),
        ("First name\tLast name\nA\tOne\n".encode("utf-16"), ["A, One"]),
        ("A One\nTwo, No\nC Three", ["A One", "Two, No", "C Three"]),
        ("ID,Student's name\n1,A One", ["1, A One"]),
        ("Student,Mark\n Points Possible,9\nA One,3", ["A One"]),
        ('"Two, B"\n"open\nlast', ["Two, B", "open", "last"]),
        (workbook(list=[["Name", "Number"], ["A One", 17]]), ["A One, 17"]),
    ],
)
def test_class_lists_as_people_save_them(content, names):
    assert read_roster(content) == names


@pytest.mark.parametrize("content", [b"", b"Name\n", b"a\n" * 2001, b"x" * 500, bytes(range(9))])
def test_a_bad_class_list_is_refused(content):
    with pytest.raises(ValueError, match=r"1 to 2,000|too long|neither text"):
        read_roster(content)


@pytest.mark.parametrize("rule", RULES)
def test_sheets_hold_no_key_and_names_stay_text(rule):
    batch = create_batch(NAMES, rule, "medium", 0, False)
    files = {name: write(batch).decode() for name, write in FILES.items()}
    tables = re.findall(r'<table class="work">.*?</table>', files["sheets.html"])
    assert (len(tables), len({*tables})) == (5, 1)
    assert "&lt;b&gt;A&amp;B" in files["sheets.html"]
    assert len({*re.findall(r'<table class="work">.*?</table>', files["key.html"])}) == 5
    rows = list(csv.reader(files["answers.csv"].splitlines()))[1:]
    assert rows[1][0] == "'=1+1"
    if rule in ("online", "batch", "classes"):
        assert [int(w) for w in rows[0][3:]] == np.ravel(
            by_hand(batch.sheets[0].problem)[1]
        ).tolist()


def test_the_page_writes_the_commands_files_and_keeps_names_out_of_its_link(tmp_path):
    (tmp_path / "class.txt").write_text("\n".join(NAMES), "utf-8")
    command = [
        sys.executable,
        "-m",
        "perce",
        "worksheet",
        "--students",
        "class.txt",
        "--out",
        "out",
    ]
    options = ["--seed", "4242", "--lang", "zh", "--notation", "eta,first"]
    subprocess.run(command + options, cwd=tmp_path, check=True, capture_output=True)
    session = opened("view=sheets&level=medium&lang=zh&notation=eta,first", "practice")
    send(session, "set_names", "\n".join(NAMES))
    send(session, "set_seed", "4242")
    for name in FILES:
        send(session, "worksheet", name)
        assert session.download[1] == (tmp_path / "out" / name).read_bytes()
    assert "η = 1" in (tmp_path / "out" / "sheets.html").read_text("utf-8")
    assert not re.search("4242|Zo", scene(session)["link"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(("rule", "name"), [("dual", "key.tex"), ("classes", "sheets.tex")])
def test_latex_gives_one_page_for_each_student(tmp_path, rule, name):
    opened("notation=alpha,threshold,01")
    (tmp_path / name).write_bytes(FILES[name](create_batch(NAMES, rule, "hard", 0, False)))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name]
    assert b"(5 pages" in subprocess.run(command, cwd=tmp_path, capture_output=True).stdout
