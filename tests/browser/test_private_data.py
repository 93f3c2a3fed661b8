"""Share's checkboxes, the worksheet seed, and downloads over Streamlit's message limit."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_access import violations
from tests.browser.test_notebook import jupyter, run_cell  # noqa: F401
from tests.browser.visitor import SEPALS
from tests.harness import Server

TABLE_LINK = (
    '/?data=points&table=[["a","b","salary","age"],["no","yes","hidden"]]&x=a&y=b&neg=no&pos=yes'
    "&points=3_3_98765_30_1~4_3_98765_40_1~1_1_98765_50_0~2_9_98765_60_2"
)
CSV_TABLE = b"a,b,salary,class\n3,3,98765,yes\n4,3,12,yes\n1,1,98765,no\n0,1,12,no\n"


def download_saved_table(client):
    return json.loads(client.download("Saved experiment (JSON)"))["data"]


def test_unused_data_is_shared_only_while_it_is_checked(visit, server):
    client = visit(TABLE_LINK)
    client.links(points="3_3_1~4_3_1~1_1_-1")
    client.click("Share")
    dialog = client.page.get_by_role("dialog")
    link_box = dialog.get_by_label("Link", exact=True)
    slides = client.download("Slides to print (HTML)").decode()
    for text in (client.page.url, link_box.input_value(), slides):
        assert not re.search("salary|98765_", text)
    assert download_saved_table(client)["features"] == ["a", "b"]
    assert violations(client) is None

    dialog.get_by_label("salary").check()
    expect(link_box).to_have_value(re.compile("98765_0&"))
    table = download_saved_table(client)
    assert (table["features"], table["classes"]) == (["a", "b", "salary"], ["no", "yes"])

    dialog.get_by_label("All other columns").check()
    dialog.get_by_label("The other classes and rows (1)").check()
    expect(link_box).to_have_value(re.compile("2_9_98765_60_2"))
    full_link = link_box.input_value().removeprefix(server.url)
    assert "98765" not in client.page.url

    dialog.get_by_label("All other columns").uncheck()
    assert "98765" not in link_box.input_value()
    expect(link_box).to_have_value(re.compile("2_9_2"))

    recipient = visit(full_link)
    recipient.choose("x axis", "salary")
    recipient.links(x="salary")


def test_a_reload_keeps_the_columns_that_the_url_lacks(visit):
    client = visit(TABLE_LINK)
    client.links(points="3_3_1~4_3_1~1_1_-1")
    client.page.wait_for_function("sessionStorage['perce:table']")
    client.page.reload()
    client.choose("x axis", "age")
    client.links(points="30_3_1~40_3_1~50_1_-1")


def test_a_file_that_is_not_on_show_is_not_saved(visit):
    client = visit()
    client.upload(CSV_TABLE)
    client.click("Use these 4 rows")
    client.shows(points=4)
    client.choose("Data", "Iris")
    client.shows(points=100)
    client.click("Share")
    expect(client.page.get_by_role("dialog").get_by_role("checkbox")).to_have_count(0)
    assert not re.search(b"salary|98765", client.download("Saved experiment (JSON)"))


def test_a_notebook_saves_only_the_checked_columns(jupyter):  # noqa: F811
    jupyter.locator(".jp-CodeCell .cm-content").first.fill(
        "import perce; perce.playground([[3, 3, 7, 8], [1, 1, 7, 8]], [1, 0], features='x1,x2')"
    )
    frame = run_cell(jupyter, 0).frame_locator("iframe")
    frame.get_by_role("button", name="Share").click()
    frame.get_by_role("dialog").get_by_label("x4").check()
    with jupyter.expect_download() as download:
        frame.get_by_role("button", name="Saved experiment (JSON)").click()
    table = json.loads(download.value.path().read_bytes())["data"]
    assert (table["features"], table["rows"]) == (["x1", "x2", "x4"], [[3, 3, 8, 1], [1, 1, 8, 0]])


def download_worksheet(client, label):
    roster = {"name": "class.csv", "mimeType": "text/csv", "buffer": b"Ann\nBo"}
    client.page.locator("input[type=file]").set_input_files(roster)
    expect(client.main).to_contain_text("2 students")
    client.idle()
    return client.download(label).decode()


@pytest.mark.parametrize("typed_seed", ["", "987654321"])
def test_the_key_matches_the_sheets_after_a_reload(visit, typed_seed):
    client = visit("/practice?view=sheets")
    seed_box = client.page.get_by_label("Seed", exact=True)
    if typed_seed:
        client.type("Seed", typed_seed)
        client.idle()
    sheets = download_worksheet(client, "Sheets (HTML)")
    expect(seed_box).to_have_value(typed_seed or re.compile(r"\d{24}"))
    seed = seed_box.input_value()
    assert seed not in sheets + client.page.url

    client.page.reload()
    expect(seed_box).to_have_value(seed)
    batch_label = re.search(r"Batch \w{6}", sheets)[0]
    assert f"{batch_label}, seed {seed}" in download_worksheet(client, "Key (HTML)")
    assert batch_label not in download_worksheet(visit("/practice?view=sheets"), "Key (HTML)")


@pytest.mark.host("app")
def test_an_export_over_the_message_limit_is_delivered(visit):
    with Server(env={"STREAMLIT_SERVER_MAX_MESSAGE_SIZE": "1"}) as limited_server:
        client = visit(SEPALS, base=limited_server.url)
        client.click("Share")
        with client.page.expect_download() as download:
            client.click("Offline player (HTML)")
        content = download.value.path().read_bytes()
        assert download.value.suggested_filename == "perceptron.html"
        assert len(content) > 1_100_000
        assert content.endswith(b"</html>\n")
        client.download("Python script")
        assert client.page.request.get(download.value.url).status == 404
        client.page.close()
