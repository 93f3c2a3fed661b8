"""`hide=` in a link."""

from playwright.sync_api import expect

from tests.browser.visitor import LI_HANG


def test_hidden_controls_stay_away_and_the_others_work(visit):
    v = visit(LI_HANG + "&step=0&hide=variant,w,examples,edit,explain,pages")
    v.type("Exact rho", "0.5")
    v.links(rho="0.5", hide="variant,w,examples,edit,explain,pages")
    for gone in (
        *map(v.menu, ("Variant", "Start weights")),
        *map(v.button, ("Examples", "Explain", "Erase points", "Drag the starting line")),
        v.page.get_by_role("link", name="Theory"),
    ):
        expect(gone).to_be_hidden()
    v.click_at(2, 2)
    v.press("e")
    v.idle()
    v.shows(points=3, side="curve")
