"""An oversize workbook is refused by cause, and the host and the user's settings survive it."""

from playwright.sync_api import expect

from tests.browser.visitor import LI_HANG
from tests.workbooks import (
    build_ods,
    build_ods_cell,
    build_ods_row,
    build_xls,
    build_xls_cell,
    build_xlsx,
)

STRAY_CELL_XLSX = build_xlsx('<row><c><v>1</v></c><c r="AZ1000000"><v>1</v></c></row>')
OVERSIZE_UPLOADS = {
    "repeated.ods": (
        build_ods(build_ods_row(build_ods_cell(1, 1_000), repeat_count=90_000)),
        "spans 90,000 rows and 1,000 columns",
    ),
    "shared.xlsx": (
        build_xlsx(
            '<row><c t="s"><v>0</v></c></row>' * 150_000, strings=[f"<t>{'a' * 32_000}</t>"]
        ),
        "repeated text expanded",
    ),
    "stray.xls": (
        build_xls(build_xls_cell(0, 0) + build_xls_cell(65_535, 255)),
        "spans 65,536 rows and 256 columns",
    ),
}


def test_an_oversize_table_is_refused_and_the_settings_survive(visit):
    client = visit(LI_HANG + "&step=3")
    dialog = client.page.get_by_role("dialog")
    for name, (content, expected_message) in OVERSIZE_UPLOADS.items():
        client.upload(content, name)
        expect(dialog.get_by_role("alert")).to_contain_text(expected_message)
    client.press("Escape")
    expect(dialog).to_have_count(0)
    client.shows(points=3, step=3)
    client.links(rho="1", w="zeros")

    rows = "".join(
        build_ods_row(build_ods_cell(x), build_ods_cell(x * x), build_ods_cell(label))
        for x, label in [(0.5, "ash"), (1.5, "ash"), (3.5, "oak"), (4.5, "oak")]
    )
    client.upload(build_ods(rows), "valid.ods")
    client.click("Use these 4 rows")
    client.shows(points=4)
    client.links(rho="1")


def test_an_oversize_class_list_is_refused_and_the_settings_survive(visit):
    client = visit("/practice?view=sheets&level=hard")

    def upload_class_list(name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        client.page.locator("input[type=file]").set_input_files(file)

    upload_class_list("class.csv", b"Ann\nBo\nCy\n")
    expect(client.main).to_contain_text("3 students")
    upload_class_list("stray.xlsx", STRAY_CELL_XLSX)
    alerts = client.page.get_by_role("alert")
    expect(alerts.filter(has_text="spans 1,000,000 rows and 52 columns")).to_be_visible()
    assert b"Cy" in client.download("Answers (CSV)")
    client.links(level="hard")
