import json
import os
import subprocess
import sys
from contextlib import redirect_stdout

import numpy as np
import pytest

from perce.cli import main
from tests.harness import ROOT
from tests.samples import FORMAT_1

TABLE = "id;a;b;c;class\n1;3;3;0;yes\n2;4;3;0;Yes \n3;1;1;0;no\n4;;2;0;no\n"


@pytest.fixture
def perce(tmp_path, monkeypatch, capsys):
    """Run `perce train table.csv …`, and return what it printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(TABLE)

    def run(*arguments, file="table.csv"):
        monkeypatch.setattr(sys, "argv", ["perce", "train", file, *arguments])
        main()
        return capsys.readouterr().out

    return run


def test_json(perce):
    assert json.loads(perce("--json")) == {
        **{"rows": 3, "dropped": 1, "features": ["a", "b", "c"], "label": "class"},
        **{"neg": "no", "pos": "yes", "w": [1, 1, 0, -3], "steps": 7, "epochs": 6, "errors": 0},
        **{"stop": "converged", "separable": True, "classes": ["no", "yes"]},
        "multiclass": None,
        "notes": [
            *("The encoding is ascii.", "Columns are separated by semicolons."),
            *("Line 1 is the header.", "'id' is left out: it looks like an id or a row number."),
        ],
    }
    assert json.loads(perce("--json", "--variant", "kernel"))["separable"] is True


def test_the_summary_ends_with_the_diagnosis(perce):
    summary = perce("--features", "b,a", "--neg", "yes", "--pos", "no", "--max-epochs", "2")
    assert "yes (-1) against no (+1)" in summary
    assert summary.splitlines()[-1].startswith("Separable, but the limit came first")


def test_a_saved_experiment_runs_with_its_own_settings(perce, tmp_path):
    (tmp_path / "e.json").write_bytes(FORMAT_1.replace(b'"rho": 1.0', b'"rho": 0.5'))
    found = json.loads(perce("--json", file="e.json"))
    assert (found["w"], found["steps"], found["features"]) == ([0.5, 0.5, -1.5], 7, ["a", "b"])
    assert json.loads(perce("--json", "--rho", "2", file="e.json"))["w"] == [2, 2, -6]
    with pytest.raises(SystemExit, match="--sheet is for a table"):
        perce("--sheet", "1", file="e.json")


def test_the_offline_player_takes_a_long_run(perce, tmp_path):
    rows = np.random.default_rng(0).normal(size=(3000, 3))
    (tmp_path / "noisy.csv").write_text("".join(f"{a},{b},{int(c > 0)}\n" for a, b, c in rows))
    found = json.loads(perce("--json", "--html", "r.html", file="noisy.csv"))
    assert (found["steps"] > 1_000_000, (tmp_path / "r.html").stat().st_size < 15e6) == (True, True)


@pytest.mark.parametrize("arguments", [["--help"], ["table.csv", "--neg", "否"]])
def test_a_windows_pipe(tmp_path, arguments):
    (tmp_path / "table.csv").write_text(TABLE.replace("no", "否"), "utf-8")
    command = [sys.executable, "-m", "perce", "train", *arguments]
    env = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT)}
    assert subprocess.run(command, cwd=tmp_path, env=env, capture_output=True).returncode == 0


def test_three_classes_train_together(perce, tmp_path):
    (tmp_path / "table.csv").write_text("a,b,c,class\n2,0,0,p\n0,2,0,q\n-2,-2,0,r\n1,-1,0,p\n")
    found = json.loads(perce("--json", "--gif", "r.gif", "--html", "r.html"))
    assert found["w"] == [[4, 0, 0, -1], [-2, 2, 0, 0], [-2, -2, 0, 1]]
    assert (found["classes"], found["neg"], found["separable"]) == (["p", "q", "r"], None, True)
    assert "by argmax\nFeatures: a, b, c\nWeights, bias last:\n  p: 4, 0, 0, -1\n" in perce()
    found = json.loads(perce("--json", "--no-bias", "--multiclass", "ovr", "--classes", "r,q,p"))
    assert (found["classes"], [w[-1] for w in found["w"]]) == (["r", "q", "p"], [0, 0, 0])
    assert json.loads(perce("--json", "--no-stop-early", "--max-epochs", "9"))["epochs"] == 9


def test_a_lone_class_needs_its_column_named(perce, tmp_path):
    (tmp_path / "table.csv").write_text("a,b,class\n0,2,1\n1,3,1\n")
    assert json.loads(perce("--json", "--label", "class", "--no-bias"))["w"] == [0, 2, 0]


def test_exports(perce, tmp_path):
    perce("--features", "a,b", "--html", "r.html", "--gif", "r.gif", "--csv", "r.csv")
    assert "importmap" in (tmp_path / "r.html").read_text("utf-8")
    assert (tmp_path / "r.gif").read_bytes().startswith(b"GIF")
    assert len((tmp_path / "r.csv").read_text("utf-8").splitlines()) == 9


@pytest.mark.parametrize(
    ("arguments", "file", "cause"),
    [
        ([], "absent.csv", "does not exist"),
        (["--label", "kind"], "table.csv", "no column"),
        (["--rho", "0"], "table.csv", "rho must be"),
        (["--variant", "deep"], "table.csv", "--variant"),
        (["--lift", "product"], "table.csv", "two features"),
        (["--csv", "table.csv"], "table.csv", "overwrite"),
        (["--csv", "no/such/folder.csv"], "table.csv", "folder.csv"),
    ],
)
def test_errors_are_one_line_and_a_failure(perce, tmp_path, arguments, file, cause):
    with pytest.raises(SystemExit, match=cause) as stopped:
        perce(*arguments, file=file)
    assert "\n" not in stopped.value.code
    assert (tmp_path / "table.csv").read_text() == TABLE


@pytest.mark.parametrize(
    ("html_path", "csv_path"),
    [
        ("out", "out"),
        ("out", "./directory/../out"),
        ("out", "OUT"),
        ("caf\u00e9", "cafe\u0301"),
        ("out", "dangling_link"),
        ("directory/out", "directory_link/out"),
        ("existing", "hard_link"),
    ],
)
def test_two_outputs_cannot_be_one_file(perce, tmp_path, html_path, csv_path):
    (tmp_path / "directory").mkdir()
    (tmp_path / "existing").write_text("old")
    (tmp_path / "directory_link").symlink_to("directory")
    (tmp_path / "dangling_link").symlink_to("out")
    (tmp_path / "hard_link").hardlink_to(tmp_path / "existing")
    paths_before = set(tmp_path.rglob("*"))
    with pytest.raises(SystemExit, match="--html and --csv would both write"):
        perce("--html", html_path, "--gif", "other", "--csv", csv_path)
    assert set(tmp_path.rglob("*")) == paths_before
    assert (tmp_path / "existing").read_text() == "old"


def test_outputs_may_have_one_name_in_two_directories(perce, tmp_path):
    (tmp_path / "directory").mkdir()
    perce("--html", "out", "--csv", "directory/out")
    assert (tmp_path / "out").read_bytes() != (tmp_path / "directory" / "out").read_bytes()


@pytest.mark.parametrize("method", ["symlink_to", "hardlink_to"])
def test_an_output_cannot_be_a_link_to_the_input(perce, tmp_path, method):
    getattr(tmp_path / "link", method)(tmp_path / "table.csv")
    with pytest.raises(SystemExit, match="overwrite the data"):
        perce("--csv", "link")
    assert (tmp_path / "table.csv").read_text() == TABLE


def test_an_output_cannot_be_the_redirected_stdout(perce, tmp_path):
    with (
        (tmp_path / "out").open("w") as stdout,
        redirect_stdout(stdout),
        pytest.raises(SystemExit, match="--csv and stdout"),
    ):
        perce("--csv", "out")
