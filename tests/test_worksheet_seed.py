"""The worksheet seed is secret, recorded with the key, and reused."""

import re
import sys

import pytest

from perce.cli import main
from perce.hosts.site.recordings import record
from perce.practice.batch import create_batch
from perce.session import drawing
from perce.views.exports.worksheets import FILES
from tests.sessions import opened, scene, send

NAMES = "Ann One\nZoë Two\nAnn One\n"


@pytest.fixture
def run_worksheet(tmp_path, monkeypatch):
    """Run `perce worksheet --out DIRECTORY …`, and return the text of each file there."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.txt").write_text(NAMES, "utf-8")

    def run_command(directory, *options):
        command = ["perce", "worksheet", "--students", "class.txt", "--out", directory]
        monkeypatch.setattr(sys, "argv", [*command, *options])
        main()
        return {path.name: path.read_text("utf-8") for path in (tmp_path / directory).iterdir()}

    return run_command


def find_batch_ids(text):
    return re.findall(r"Batch ([0-9A-F]{6})\b", text)


def create_session():
    session = opened("view=sheets", "practice")
    send(session, "set_names", NAMES)
    return session


def download_file(session, name):
    send(session, "worksheet", name)
    return session.download[1].decode()


def test_the_default_seed_is_random_and_only_on_the_key(run_worksheet):
    files, other_files = run_worksheet("first"), run_worksheet("second")
    seed = files["seed.txt"].strip()
    assert int(seed) > 2**64
    assert {name for name in FILES if seed in files[name]} == {"key.html", "key.tex"}
    assert files["answers.csv"] != other_files["answers.csv"]
    batch_ids = find_batch_ids("".join(files.values()))
    assert (len(batch_ids), len(set(batch_ids))) == (12, 1)  # Three pages in each of four files.
    assert batch_ids[0] not in find_batch_ids(other_files["sheets.html"])
    assert run_worksheet("third", "--seed", seed) == files


@pytest.mark.parametrize("options", [(), ("--seed", "0"), ("--seed", "-7")])
def test_an_output_directory_keeps_its_seed(run_worksheet, options):
    assert run_worksheet("out", *options) == run_worksheet("out")


def test_an_explicit_seed_gives_the_problems_of_earlier_releases(run_worksheet):
    run_worksheet("out")
    answers = run_worksheet("out", "--seed", "4242")["answers.csv"].splitlines()[1:]
    assert answers == ["Ann One,4,3,-5,4,-2", "Zoë Two,4,3,7,-2,0", "Ann One,4,3,-3,3,2"]


def test_a_key_is_not_replaced_if_its_seed_is_unknown(run_worksheet, tmp_path):
    key = run_worksheet("out")["key.html"]
    (tmp_path / "out" / "seed.txt").write_bytes(b"\xff")
    with pytest.raises(SystemExit, match=r"seed\.txt: should be a whole number"):
        run_worksheet("out")
    (tmp_path / "out" / "seed.txt").unlink()
    with pytest.raises(SystemExit, match=r"no seed\.txt"):
        run_worksheet("out")
    assert (tmp_path / "out" / "key.html").read_text("utf-8") == key


def test_the_key_is_not_written_through_a_link_to_the_sheets(run_worksheet, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "key.html").symlink_to("sheets.html")
    with pytest.raises(SystemExit, match=r"sheets\.html and key\.html would both write"):
        run_worksheet("out", "--seed", "1")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["key.html"]


def test_the_batch_id_follows_the_problems_and_not_the_class_list():
    arguments = {"names": ["A"], "rule": "online", "level": "easy", "seed": 1, "ties": False}
    batch_id = create_batch(**arguments).id
    assert create_batch(**arguments | {"names": ["A", "B"]}).id == batch_id
    for change in ({"rule": "batch"}, {"level": "medium"}, {"seed": 2}, {"ties": True}):
        assert create_batch(**arguments | change).id != batch_id


def test_the_key_records_the_difficulty_and_the_ties():
    key = FILES["key.html"](create_batch(["A"], "online", "hard", 1, True)).decode()
    assert "Difficulty: Hard, with a point on the line." in key


def test_another_visitor_with_the_names_gets_another_key():
    assert download_file(create_session(), "answers.csv") != download_file(
        create_session(), "answers.csv"
    )


@pytest.mark.parametrize("typed_seed", [None, "987654321"])
def test_the_tab_restores_its_seed(typed_seed):
    session = create_session()
    if typed_seed:
        send(session, "set_seed", typed_seed)
    sheets = download_file(session, "sheets.html")
    extras = {extra["role"]: extra for extra in drawing.extras(session, lambda *progress: None)}
    seed = extras["seed"]["text"]
    assert seed not in sheets + session.link() + session.link(shared=True) + repr(scene(session))
    reloaded = create_session()
    send(reloaded, "bring", "", "", seed)
    assert download_file(reloaded, "sheets.html") == sheets


def test_an_empty_seed_starts_a_new_batch_and_a_bad_one_blocks_the_download():
    session = create_session()
    sheets = download_file(session, "sheets.html")
    send(session, "set_seed", "1.5")
    assert "Seed: should be a whole number" in session.notice
    send(session, "worksheet", "key.html")
    assert "Seed: should be a whole number" in session.notice
    assert session.download is None
    send(session, "set_seed", str(session.desk.seed))
    assert download_file(session, "sheets.html") == sheets
    send(session, "set_seed", " ")
    assert download_file(session, "sheets.html") != sheets


def test_the_sites_recorded_page_holds_no_random_seed():
    assert record("practice", "view=sheets", "0", "en") == record(
        "practice", "view=sheets", "0", "en"
    )
