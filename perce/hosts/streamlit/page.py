"""Put a page's controls and its player on the screen."""

import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from time import perf_counter, sleep

import streamlit as st

from perce.experiment.experiment import CURVE_FIELDS
from perce.hosts.streamlit import server
from perce.hosts.streamlit.inbox import take_messages, visitor
from perce.hosts.streamlit.turns import Turn
from perce.hosts.streamlit.widgets import draw, literal
from perce.learn.progress import watched
from perce.session import drawing
from perce.session.screen import bar_of, column_of, problem_with, sidebar_of
from perce.session.session import Session
from perce.text import _
from perce.views.packing import pack

PATIENCE = 0.3
"""Seconds of work before progress is shown."""
EXTRAS_PATIENCE = 2
DRAWING = 0.03
"""Seconds for the browser to draw the picture, before the controls and remedies compete with it."""
LOADER = (
    "export default async (component) =>\n"
    f'(await import(new URL("{server.ASSETS}{server.SCRIPT}", location))).default.mount(component)'
)
"""Streamlit sends this with every scene. Its pages are all one level deep, so the address also
holds behind a path prefix."""
component = st.components.v2.component("perce", js=LOADER, isolate_styles=False)


def as_sent(data: Mapping[str, object]) -> bytes:
    """Packed, after a byte that says whether it is also deflated. A large scene would take longer
    to deflate than to send."""
    packed = pack(data)
    return b"\1" + zlib.compress(packed, 9) if len(packed) < 50_000 else b"\0" + packed


def enter(page: str) -> Session:
    session = visitor().session
    session.enter(page, st.query_params.to_dict())
    return session


def prepare_page(page: str) -> None:
    """The bar and the work, for a page with the sidebar. Slow work draws the sidebar early, which
    must be outside the page's script: there its widgets would become other ones."""
    session = enter(page)
    show_bar(session)
    train_with_progress(session, lambda: show_sidebar(session))


def show_sidebar(session: Session) -> None:
    """Once in each run: after the picture, or as soon as that turns out to be slow."""
    me = visitor()
    due, me.sidebar_due = me.sidebar_due, False
    if due and (controls := sidebar_of(session)):
        with st.sidebar:
            draw(controls, "sidebar")
            if session.notice:
                st.container(key="notice").error(literal(session.notice))


def show_page_with_column(page: str) -> None:
    session = enter(page)
    words, picture = st.columns([1, 2.3 if page == "lessons" else 1.8], gap="medium")
    if not problem_with(session):
        with picture:
            show_bar(session)
            show_player()
    with words, st.container(key="column"):
        draw(column_of(session), page)


def show_bar(session: Session) -> None:
    if not any(controls := bar_of(session)):
        return
    with st.container(
        key="bar",
        horizontal=True,
        vertical_alignment="center",
        horizontal_alignment="distribute" if session.page == "lessons" else "left",
        gap="xsmall",
    ):
        draw(controls, f"bar-{session.page}")


def controls_state(session: Session) -> object:
    """What the controls show. Moving points changes it only for a table that has a choice."""
    experiment = session.experiment
    table = experiment.points
    has_choice = len(table.features) + len(table.classes) > 4
    return (
        session.view,
        session.hidden,
        (session.language, session.notation, session.book_notation),
        session.going_to,
        session.question,
        session.desk.seed,
        experiment.values()
        | dict.fromkeys(CURVE_FIELDS)
        | ({} if has_choice else {"points": None}),
    )


def train_with_progress(session: Session, when_slow: Callable[[], None] = lambda: None) -> None:
    """The session keeps the result."""
    slot, notice, began, shown, done = st.empty(), st.empty(), perf_counter(), False, 0.0

    def show(doing: str) -> None:
        """Streamlit lets a newer change take over whenever the bar is drawn."""
        nonlocal began, shown
        if perf_counter() - began > PATIENCE:
            slot.progress(done, doing)
            if not shown:
                visitor().waits += 1
                with notice:
                    key = f"working-{visitor().waits}"
                    component(key=key, data=as_sent(drawing.working(session)))
            began, shown = perf_counter() - 0.8 * PATIENCE, True

    def waiting(ahead: int) -> None:
        show(_("Waiting for other visitors: {n} ahead of you.", n=ahead))

    def report(share: float | None, so_far: object = None) -> None:
        nonlocal done
        done = done if share is None else share
        show(_("Training…"))
        if shown:
            with watched(lambda *told: None):  # The controls may train too.
                when_slow()
        turn.wait_if_heavy(waiting)

    while not server.ready.wait(0.1):
        show(_("Compiling the trainer. Only the first launch does this."))
    with Turn() as turn:
        drawing.drawn(session, report)
    if shown:
        slot.empty()
        notice.empty()


@st.fragment
def show_player() -> None:
    """A message from the player reruns only this, unless the controls must follow."""
    before = controls_state(visitor().session)
    session = take_messages()
    if controls_state(session) != before:
        st.rerun()
    train_with_progress(session)
    scene = {**drawing.scene(session, lambda *told: None), "waits": visitor().waits}
    component(key=visitor().player_key, data=as_sent(scene), on_outbox_change=lambda: None)

    if visitor().sidebar_due:  # A drag reruns only this function, and must not be held up.
        sleep(DRAWING)

    show_extras(session)


def show_extras(session: Session) -> None:
    """On a busy server, remedies are left out, since the controls come only after them."""
    deadline = perf_counter() + EXTRAS_PATIENCE

    def waiting(ahead: int) -> None:
        if perf_counter() > deadline:
            raise TimeoutError

    def between_attempts(*told: object) -> None:
        # Reading the session's state lets a newer change take over.
        _visitor = st.session_state.visitor
        turn.wait_if_heavy(waiting)

    visitor().release_download()
    with suppress(TimeoutError), Turn(optional=True) as turn:
        for extra in drawing.extras(session, between_attempts):
            if extra["role"] == "file" and session.download:
                del extra["bytes"]
                extra["url"] = visitor().get_download_url(session.download[1])
            component(key=str(extra["role"]), data=as_sent(extra))
