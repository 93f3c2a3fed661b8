"""What only the static site does. The other browser tests run on it too."""

import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from perce.learn.rules import RULES
from perce.lessons.shelf import files
from perce.session.pages import PAGES
from tests.browser.visitor import LI_HANG
from tests.browser.worker import Worker, outcome
from tests.harness import ROOT, Server, build_site, static_host
from tests.sessions import opened, scene
from tests.test_reading import workbook

pytestmark = pytest.mark.host("site")

SEEDED = [
    "data=blobs&n=60&noise=0.8&seed=3&order=shuffled&run_seed=5&w=random&epochs=30",
    "data=iris&x=sepal_length&y=sepal_width&order=random_mistake&rho=0.001&epochs=20",
    "data=iris&features=all&classes=all&standardise=1&holdout=0.2&rho=0.01&epochs=10",
    "data=wine&features=all&classes=all&multiclass=ovr&schedule=inverse&epochs=5",
    "data=circles&n=40&lift=radius&bias=0&w=zeros&rho=1&epochs=25",
    "data=iris&order=shuffled&lift=squares,radius&epochs=25",
    "data=points&points=1e9_1e-9_1~2e9_3e-9_-1~3e9_2e-9_1~1e9_4e-9_-1&w=zeros&epochs=40",
]
STUDIES = {
    "rates": ["view=sweep", "view=schedules", "view=seeds&data=target&fresh=1&runs=100&w=zeros"],
    "compare": ["data=digits&epochs=2", "references=widest,logistic&holdout=0.2"],
    "theory": ["view=proof&w=zeros", "view=loss&variant=logistic&epochs=5"],
}
OWN_PROFILE = {"live": False, "locale": "en-GB"}


def hold_python(page):
    """Keep Python from starting, until the function that this returns is called."""
    held = []
    page.context.route("**/first.bin", lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(50)
        held.pop().continue_()

    return release


def test_seeded_runs_of_every_rule_end_as_in_the_app(visit):
    worker = Worker(visit().page)
    cases = [("playground", f"{link}&variant={rule}") for rule in RULES for link in SEEDED]
    cases += [(page, f"{link}&rho=0.1") for page, links in STUDIES.items() for link in links]
    for page, link in cases:
        assert worker.outcome(link, page) == outcome(scene(opened(link, page))), link


def test_every_page_and_lesson_opens_without_python(visit, server):
    v = visit(**OWN_PROFILE)
    hold_python(v.page)
    pages = [f"/{page}/" for page in PAGES if page != "playground"]
    for link in ["/", *pages, *(f"/lessons/?lesson={name}" for name in files())]:
        v.page.goto(server.url + link)
        expect(v.plot.first).to_be_visible()
        v.shows(live=False)
        v.end()
        v.shows(step=v.reads("steps"))


def test_changes_made_while_python_starts_are_kept(visit):
    v = visit("/?data=and", **OWN_PROFILE)
    release = hold_python(v.page)
    v.page.reload()
    v.click("Edit a copy")
    v.click_at(0.5, 0.2)
    v.type("Exact rho", "0.5")
    status = v.page.get_by_test_id("status")
    expect(status).to_contain_text("Getting ready… Your change is kept.")
    v.shows(live=False)
    release()
    v.shows(live=True, points=5)
    v.links(rho="0.5", data="points")
    expect(status).to_be_hidden()


def test_a_failed_start_is_named_and_the_picture_plays_on(visit):
    v = visit(**OWN_PROFILE)
    v.page.context.route("**/first.bin", lambda route: route.abort())
    v.page.reload()
    expect(v.page.get_by_test_id("status")).to_contain_text("Python could not start")
    v.end()
    v.shows(step=12, live=False)


def test_readers_and_the_solver_load_on_first_use_and_no_file_is_sent(visit):
    v, asked = visit(**OWN_PROFILE), []
    v.page.context.on("request", lambda request: asked.append(request))
    v.page.reload()
    v.shows(live=True)

    def loaded():
        return {m[0] for r in asked if (m := re.search("highs|calamine|chardet|digits", r.url))}

    v.idle()
    assert loaded() == set()
    v.upload(workbook(trees=[["a", "b", "kind"], [1, 2, "ash"], [3, 1, "elm"]]))
    v.click("Use these 2 rows")
    v.shows(points=2)
    assert "calamine" in loaded()
    v.type("Epoch limit", "2")  # Too few for a cycle, which would settle it without the solver.
    v.choose("Data", "Circles")
    v.links(data="circles", epochs="2")
    v.idle()
    v.end()
    expect(v.caption).to_contain_text(re.compile("no line can separate", re.I))
    assert "highs" in loaded()
    assert "digits" not in loaded()
    assert {request.method for request in asked} == {"GET"}
    assert not any("ash" in urlsplit(request.url).query for request in asked)


def test_every_kind_of_file_is_read_or_refused_with_its_cause(visit):
    v = visit()
    for name, words in {
        "and.ods": "Use these 4 rows",
        "big5.csv": "Use these 8 rows",
        "and.mat": "MATLAB",
        "sparse.libsvm": "Use these 4 rows",
    }.items():
        v.upload((ROOT / "tests" / "files" / name).read_bytes(), name)
        expect(v.page.get_by_role("dialog")).to_contain_text(words)


def test_heavy_work_is_drawn_as_it_goes_and_the_page_stays_alive(visit):
    v = visit("/?data=blobs&n=3000&noise=1&epochs=1")
    v.type("Epoch limit", "5000")
    v.shows(unfinished=True)
    expect(v.page.get_by_role("progressbar")).to_be_visible()
    v.end()
    expect(v.caption).to_contain_text("Still working")
    v.press("Home")
    v.shows(step=0, unfinished=True)
    v.type("Epoch limit", "2")
    v.shows(unfinished=False)
    v.links(epochs="2")


def test_the_theme_can_be_chosen_and_outlives_a_reload(visit):
    v = visit(**OWN_PROFILE)
    v.choose("Theme", "Dark")
    v.shows(theme="dark")
    v.page.reload()
    v.shows(theme="dark")


def test_a_teachers_own_lessons_data_and_opening_link(visit, tmp_path):
    (lessons := tmp_path / "lessons").mkdir()
    runs = '[[runs]]\nname = "t"\nlabel = "T"\nlink = "data=my_trees&w=zeros"'
    (lessons / "20-trees.md").write_text(
        f'+++\ntitle = "Trees"\n{runs}\n+++\n<img src=x onerror=alert(1)> has {{{{t.rows}}}} rows\n'
        "## Predict\nWell?\n## Reveal\n{{t.steps}}"
    )
    (table := tmp_path / "My trees.csv").write_text("a,b,kind\n1,1,ash\n2,1,ash\n4,4,elm\n")
    link = "lessons/?lesson=trees&hide=pages"
    build_site(tmp_path / "www", "--lessons", lessons, "--data", table, "--link", link)
    with Server(static_host(tmp_path / "www")) as server:
        v = visit(base=server.url)
        v.links(lesson="trees", hide="pages")
        expect(v.main).to_contain_text("<img src=x onerror=alert(1)> has 3 rows")
        expect(v.page.get_by_role("link", name="Theory")).to_have_count(0)
        v.click("Open in the playground")
        v.links(data="my_trees")
        v.has_chosen("Data", "My trees")
        # What is saved must open where the teacher's table is unknown.
        v.click("Share")
        saved = v.download("Saved experiment (JSON)")
    assert "my_trees" not in json.dumps(json.loads(saved))
    other = visit(LI_HANG)
    other.upload(saved)
    other.click("Open the experiment")
    other.links(neg="ash")
