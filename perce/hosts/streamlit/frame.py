"""What surrounds every page: the navigation, the sidebar, and the dialog that opens a file."""

from pathlib import Path

import streamlit as st

from perce.experiment.links import words
from perce.hosts.streamlit.inbox import take_messages, visitor
from perce.hosts.streamlit.page import as_sent, component, prepare_page, show_sidebar
from perce.hosts.streamlit.server import public_host
from perce.hosts.streamlit.widgets import draw, sender
from perce.session.pages import PAGES
from perce.session.screen import dialog_of
from perce.text import _, translated
from perce.views.assets import assets

HERE = Path(__file__).parent
STYLE = f"<style>{(HERE / 'frame.css').read_text(encoding='utf-8')}</style>"
LOGO, ICON = (assets()[name].decode() for name in ("logo.svg", "icon.svg"))


def show_app() -> None:
    if not visitor().session.page:  # The browser keeps these.
        st.set_page_config("perce", ICON, layout="wide", initial_sidebar_state=310)
    session, embedded = take_messages(), st.context.is_embedded
    st.html(STYLE + own_words())
    pages = {
        name: st.Page(
            f"pages/{name}.py", title=translated(page.title), default=name == "playground"
        )
        for name, page in PAGES.items()
    }
    with_menu = not embedded and "pages" not in (
        session.hidden or words(st.query_params.get("hide", ""))
    )
    page = st.navigation(list(pages.values()), position="top" if with_menu else "hidden")
    # Streamlit empties the address between two pages, and the next may take long to draw.
    watcher = {"role": "watcher", "publicHost": public_host(), "page": page.url_path}
    current = page.url_path or "playground"
    arriving = session.page not in ("", current)
    component(
        key="watcher",
        data=as_sent(watcher | {"link": session.link(any_page=True) if arriving else ""}),
    )
    if session.going_to:
        name, session.going_to = session.going_to, None
        st.switch_page(pages[name])
    if not embedded:
        st.logo(LOGO, size="large")
    # The page comes first, so that the picture does not wait for the controls. They belong to the
    # app and not to the page, so that a change to them is not lost on the way to another page.
    visitor().sidebar_due = not embedded
    if not PAGES[current].own_runs:
        prepare_page(current)
    page.run()
    show_sidebar(session)
    if dialog := dialog_of(session):
        close = sender("dialog", dialog.closing, None)
        box = st.dialog(dialog.title, width="large" if dialog.wide else "small", on_dismiss=close)
        box(show_dialog)()


def own_words() -> str:
    """Streamlit's uploader has English words of its own, which frame.css replaces with these."""
    return f'<style>:root {{ --perce-upload: "{_("Choose a file")}" }}</style>'


def show_dialog() -> None:
    if not (dialog := dialog_of(take_messages())):
        st.rerun()
    draw(dialog.controls, "dialog")
