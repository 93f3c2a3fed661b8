"""The site's build, the notebook's widget and `hide=`, without a browser."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import perce
from perce.hosts.site import course, downloads, folder
from perce.session import drawing, screen
from perce.text import UserError
from tests.prerequisites import require_site_builder
from tests.samples import LI_HANG
from tests.sessions import flat, opened, scene


def test_a_rebuild_removes_only_what_an_earlier_build_wrote(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    folder.write(tmp_path, {"a/old.js": b"1", "b/edited.js": b"2", "index.html": b"3"})
    (tmp_path / "b" / "edited.js").write_text("mine")
    folder.write(tmp_path, {"c/new.js": b"4", "index.html": b"5"})
    left = {p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("[!.]*") if p.is_file()}
    assert left == {"notes.txt", "b/edited.js", "c/new.js", "index.html"}
    assert not (tmp_path / "a").exists()


def test_a_page_of_the_users_is_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(UserError, match=r"index\.html would be overwritten"):
        folder.write(tmp_path, {"a.js": b"1", "index.html": b"2"})
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("index.html", "mine")]


def test_the_list_of_written_files_cannot_reach_outside_the_folder(tmp_path):
    (outside := tmp_path / "outside").write_bytes(b"1")
    (site := tmp_path / "site").mkdir()
    (site / folder.MANIFEST).write_text(json.dumps({"../outside": folder.checksum(b"1")}))
    folder.write(site, {})
    assert outside.exists()


def test_a_download_that_is_not_the_pinned_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "find_node_command", lambda name: [name])
    monkeypatch.setattr(downloads, "run", lambda _, into, doing: (into / "x.tgz").write_text("no"))
    with pytest.raises(UserError, match=r"highs .* checksum"):
        downloads.archive("highs", tmp_path, lambda doing: None)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [([], "Fetching pyodide"), (["--link", "rho=fast"], "rho=fast"), (["--link", "x/"], "page")],
)
def test_a_failed_build_is_one_line_and_writes_nothing(tmp_path, options, cause):
    if cause == "Fetching pyodide":
        require_site_builder()
    offline = {"npm_config_offline": "true", "npm_config_cache": str(tmp_path / "npm")}
    command = [sys.executable, "-m", "perce", "site", tmp_path / "www", "--cache", tmp_path / "c"]
    done = subprocess.run(
        command + options, env=os.environ | offline, capture_output=True, text=True
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert cause in done.stderr
    assert not (tmp_path / "www").exists()


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("data=and", ("playground", "data=and")),
        ("rates/?view=sweep", ("rates", "view=sweep")),
        ("theory", ("theory", "")),
        ("http://localhost:8501/compare?rho=1#points=1", ("compare", "rho=1#points=1")),
    ],
)
def test_the_opening_link_in_each_form(link, expected):
    assert course.page_and_query(link) == expected


def test_hide_removes_controls_and_the_remedies_that_need_them():
    everything, session = opened("data=xor"), opened("data=xor&hide=rho,variant,nonsense")
    before, after = (set(flat(screen.sidebar_of(s))) for s in (everything, session))
    assert before - after == {
        "Learning rate ρ",
        "Exact rho",
        "Variant",
        "Updates at once on each mistake.",
    }
    assert "hide=nonsense" in session.notice
    assert "hide=rho,variant" in scene(session)["link"]
    changed = [
        {
            name
            for e in drawing.extras(s, lambda *told: None)
            for o in e["offers"]
            for name in o["changes"]
        }
        for s in (everything, session)
    ]
    assert changed[0] - changed[1] >= {"variant"}
    assert screen.sidebar_of(opened("hide=sidebar")) == []


def test_the_widgets_run_has_the_users_own_columns_and_labels():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=[*"abc"])
    y = np.array([10, 2, 7] * 10)
    run = perce.playground(X, y, epochs=5, rho=1).run
    same = perce.train(X, y, max_epochs=5)
    assert (run.w.tolist(), run.classes.tolist()) == (same.w.tolist(), [2, 7, 10])
    assert perce.playground().run.steps == 12


@pytest.mark.parametrize(
    ("given", "settings", "cause"),
    [
        (LI_HANG[:1], {}, "y"),
        (([[np.nan, 1]], [1]), {}, "X"),
        (LI_HANG, {"rho": -1}, "rho"),
        (LI_HANG, {"rate": 1}, "rate"),
    ],
)
def test_the_widget_names_bad_input(given, settings, cause):
    with pytest.raises(ValueError, match=cause):
        perce.playground(*given, **settings)


def test_a_plain_run_adds_little_to_a_notebook():
    assert len(perce.train(*LI_HANG)._repr_html_()) < 200_000
