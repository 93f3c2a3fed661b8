"""Practise by hand, check one's own work, and make worksheets."""

import re

from playwright.sync_api import expect

from perce.practice import exercise
from perce.practice.batch import create_batch
from perce.practice.page import Practice
from perce.views.exports.worksheets import FILES
from tests.browser.test_access import violations


def test_a_problem_by_hand_with_a_slip_and_a_reload(visit):
    v = visit("/practice?problem=7")
    for k, question in enumerate(exercise.questions(Practice(problem=7).dealt)):
        expect(v.main).to_contain_text(question.text)
        v.shows(step=question.visit.step)
        if k == 1:
            v.type("w₁, w₂, b (then press Enter)", ", ".join(str(-w) for w in question.answer))
            expect(v.main).to_contain_text("The sign of the update is flipped")
            v.links(tries="1")
            v.page.reload()
        if question.names:
            v.type("w₁, w₂, b (then press Enter)", " ".join(map(str, question.answer)))
        else:
            v.click("Misclassified" if question.visit.wrong else "Classified correctly")
        v.links(done=str(k + 1))
    expect(v.main).to_contain_text(f"{k} of {k + 1} questions")
    assert violations(v) is None
    v.click("Another problem")
    v.links(problem="8", done="0")


def test_pasted_work_is_checked_and_drawn(visit):
    v = visit("/practice?view=check")
    v.page.get_by_label("One point on each line").fill("3 3 1\n4 3 1\n1 1 -1")
    work = v.page.get_by_label("Your weights")
    work.fill("w = [3. 3.] b = 1\nw = [2. 2.] b = 1")
    v.click("Check")
    expect(v.main).to_contain_text("The bias was not updated")
    v.shows(runs=2, step=2)
    assert [v.painted(x, 0.5) for x in (-0.5, 0.2)] == ["ink", None]
    v.idle()
    work.fill("(1, 1, −3)")
    v.click("Check")
    expect(v.caption).to_have_text("Your work is right.")


def test_worksheets_print_one_student_to_a_page(visit, tmp_path):
    v, names = visit("/practice?view=sheets&level=hard&rule=classes"), ["<i>A</i>", "Zoë", "C"]
    roster = {"name": "class.csv", "mimeType": "text/csv", "buffer": "\n".join(names).encode()}
    v.page.locator("input[type=file]").set_input_files(roster)
    expect(v.main).to_contain_text("3 students")
    v.type("Seed", "4242")
    v.idle()
    batch = create_batch(names, "classes", "hard", 4242, False)
    assert v.download("Answers (CSV)") == FILES["answers.csv"](batch)
    files = [v.download(label) for label in ("Sheets (HTML)", "Key (HTML)")]
    assert "Zo" not in v.page.url
    paper = v.page.context.new_page()
    for content, size in zip(files, ("Letter", "A4"), strict=True):
        paper.set_content(content.decode())
        expect(paper.locator("h1")).to_have_text(names)
        assert len(re.findall(rb"/Type /Page\b", paper.pdf(format=size))) == 3
