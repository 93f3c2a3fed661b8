"""Which pages get partial scenes while their run is training."""

import pytest

from perce.hosts import shell
from tests.sessions import opened


@pytest.mark.parametrize(
    ("page", "link", "expects_partial"),
    [
        ("playground", "data=iris&x=sepal_length&y=sepal_width", True),
        ("lessons", "lesson=iris-sepals", False),
    ],
)
def test_a_lesson_gets_only_its_complete_scene(monkeypatch, page, link, expects_partial):
    # A negative interval makes the first progress report draw, as on a very slow machine.
    monkeypatch.setattr(shell, "DRAW_EVERY", -1)
    monkeypatch.setattr(shell, "pack", dict)
    answers = []
    shell.Shell(opened(link, page), answers.append).answer()
    *earlier_scenes, last_scene = (answer for answer in answers if "role" not in answer)
    assert any(scene["unfinished"] for scene in earlier_scenes) == expects_partial
    assert "unfinished" not in last_scene
    assert last_scene["clock"]["length"] > 1000
