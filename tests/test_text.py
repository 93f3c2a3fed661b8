"""Sentences are whole messages with named values, and every language has all of them."""

import ast
import re
from string import Formatter

import polib
import pytest

from perce.hosts.widgets import surround
from perce.learn.rules import RULES
from perce.lessons import shelf
from perce.lessons.lesson import PLACEHOLDER
from perce.session import drawing
from perce.text import _, counts
from perce.text.catalogues import FOLDER, languages, nearest_language
from tests.harness import ROOT
from tests.messages import WRITERS, calls, template
from tests.sessions import opened, scene, send

OTHERS = [code for code in languages() if code != "en"]


def trees():
    for path in [*ROOT.glob("perce/**/*.py"), *ROOT.glob("pages/*.py")]:
        if path.parent.name != "text":
            yield path.name, ast.parse(path.read_text("utf-8"))


def fields(message):
    return {(name, spec, how) for _text, name, spec, how in Formatter().parse(message) if name}


def test_every_message_is_written_out_and_gets_its_values():
    found = [(name, call) for name, tree in trees() for call in calls(tree)]
    assert len(found) > 300
    for name, call in found:
        given = {keyword.arg for keyword in call.keywords} | {"NEG", "POS"}
        given |= {"count"} if call.func.id == "plural" else set()
        for message in call.args[: WRITERS[call.func.id]]:
            assert isinstance(message, ast.Constant), f"{name}:{call.lineno}"
            needed = {field[0] for field in fields(message.value)}
            assert None in given or needed <= given, f"{name}:{call.lineno}"


def test_nothing_is_translated_on_import_where_every_visitor_would_get_it():
    for name, tree in trees():
        functions = (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.Lambda))
        later = {call for function in functions for call in calls(function)}
        assert {call.func.id for call in set(calls(tree)) - later} <= {"N_"}, name


@pytest.mark.parametrize("language", OTHERS)
def test_a_catalogue_has_every_message_with_the_same_placeholders(language):
    """`python -m tests.messages LANGUAGE` adds the missing ones."""
    entries = {entry.msgid: entry for entry in polib.pofile(FOLDER / f"{language}.po")}
    wanted = template()
    assert entries.keys() == {entry.msgid for entry in wanted}
    for source in wanted:
        entry = entries[source.msgid]
        assert entry.translated(), source.msgid
        assert entry.occurrences == source.occurrences, source.msgid
        for form in entry.msgstr_plural.values() or [entry.msgstr]:
            assert fields(form) == fields(source.msgid_plural or source.msgid), source.msgid


@pytest.mark.parametrize("language", OTHERS)
@pytest.mark.parametrize("path", shelf.files().values(), ids=shelf.files())
def test_a_translated_lesson_quotes_the_same_facts(path, language):
    ours, theirs = (p.read_text("utf-8") for p in (path, path.parent / language / path.name))
    assert sorted(PLACEHOLDER.findall(theirs)) == sorted(PLACEHOLDER.findall(ours))
    assert re.findall(r"^labels\.(\w+)", theirs, re.M) == re.findall(r'^name = "(\w+)', ours, re.M)


TEXTS = {"label", "help", "verdict", "finding", "advice", "hint", "lead", "title", "text", "name"}
TEXTS |= {"question", "answer", "labels", "table", "notice", "pages", "classes", "features"}


def texts(value, shown=False):
    if isinstance(value, dict):
        skipped = {"answer", "name"} if "log" in value else {"name"} if "revealed" in value else ()
        for key, part in value.items():
            if key in ("options", "code") and isinstance(part, list):
                yield from (pair[1] for pair in part)
            elif key not in (*skipped, "wording", "changes", "opens", "sends", "font", "palette"):
                yield from texts(part, key in TEXTS or (shown and isinstance(part, str)))
    elif isinstance(value, list | tuple):
        for part in value:
            yield from texts(part, shown)
    elif shown and isinstance(value, str):
        yield value


@pytest.mark.parametrize(
    ("page", "link"),
    [
        *(("playground", f"variant={rule}&classes=all&epochs=3") for rule in RULES),
        ("playground", "data=xor&lift=radius&order=0,1"),
        *(("rates", f"view={v}&epochs=20") for v in ("race", "sweep", "map", "schedules")),
        ("rates", "view=sweep&variant=adaline_batch&epochs=20"),
        ("rates", "view=seeds&order=shuffled&runs=20"),
        ("compare", "references=widest&holdout=0.2&runs=order:shuffled;epochs:9~w:ones"),
        *(("theory", f"view={view}&w=ones") for view in ("weights", "loss", "proof")),
        *(("practice", f"rule={rule}&done=1") for rule in ("dual", "classes", "batch")),
        *(("practice", link) for link in ("view=sheets", "view=check&work=0 0 -1%0A1 1 -1")),
        *(("lessons", f"lesson={name}&reveal=1") for name in shelf.files()),
    ],
)
def test_no_english_is_left_on_a_chinese_page(page, link):
    session = opened(f"{link}&lang=zh", page)
    extras = [e.get("offers") for e in drawing.extras(session, lambda *told: None)]
    shown = " ".join(texts([scene(session), surround(session), extras]))
    names = {
        "Adaline",
        "Raschka",
        "Novikoff",
        "Gram",
        "rho",
        "min",
        "max",
        "exp",
        "argmax",
        "XOR",
        "RBF",
    }
    names |= {"HTML", "LaTeX", "CSV", "Excel"}
    assert set(re.findall(r"[A-Za-z]{3,}", re.sub(r"<[^<>]+>|pixel", "", shown))) <= names
    assert not re.search(r"\{\w+\}", shown)


def test_the_link_beats_the_browser_and_visitors_do_not_mix():
    assert [*map(nearest_language, ["zh-CN", "ZH", "de", None])] == ["zh", "zh", "en", "en"]
    first, second = opened(), opened("lang=en")
    for session, words in ((first, "1 步"), (second, "1 step"), (first, "1 步")):
        send(session, "browser_language", "zh-CN")
        assert counts.steps(1) == words
    assert ("lang" in first.link(), "lang=en" in second.link()) == (False, True)
    assert "lang=xx" in opened("lang=xx").notice


def test_a_files_names_are_neither_translated_nor_rewritten():
    session = opened("lang=zh&notation=alpha,threshold")
    send(session, "read_upload", "b,ρ α,kind\n1,1,setosa\n2,3,true\n")
    send(session, "use_upload", session.upload.token)
    points = scene(session)["points"]
    assert (points["features"], points["classes"]) == (["b", "ρ α"], ["setosa", "true"])
    assert _("ρ = {rho}", rho="ρ b") == "α = ρ b"
