"""Draw the session's controls as Streamlit widgets."""

import math
import secrets
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from perce.hosts.streamlit.inbox import visitor
from perce.session.controls import Control

VALUED = ("select", "tabs", "pills", "multi", "slider", "number", "text", "toggle")


def literal(text: str) -> str:
    """A code span, the one place where Streamlit makes no link, emoji, icon or formula of text."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {' '.join(text.split())} {fence}"


def draw(controls: Sequence[Control | None], place: str, stretch: bool = False) -> None:
    for control in filter(None, controls):
        name = f"{place}-{control.kind}-{control.sends}"
        if control.kind in VALUED or (control.kind == "paste" and control.value is not None):
            draw_value(control, name)
        elif control.kind in ("button", "link", "menu"):
            draw_button(control, name, stretch)
        elif control.kind in ("file", "paste"):
            draw_source(control, name)
        elif control.kind == "markdown":
            st.markdown(control.label)
        elif control.kind == "question":
            st.info(control.label)
        elif control.kind == "note":
            st.caption(control.label)
        elif control.kind == "text_line":
            st.text(control.label)
        elif control.kind == "warning":
            st.warning(control.label)
        elif control.kind == "success":
            st.success(control.label)
        elif control.kind == "error":
            st.error(literal(control.label))
        elif control.kind == "table":
            columns = {name: cells for name, *cells in zip(*control.value, strict=True)}
            st.dataframe(columns, hide_index=True, row_height=24, alt=control.label)
        else:
            draw_container(control, name, place)


def draw_container(control: Control, name: str, place: str) -> None:
    if control.kind == "row":
        parts = list(filter(None, control.parts()))
        columns = st.columns(
            [part.width for part in parts], vertical_alignment="bottom", wrap=False
        )
        for column, part in zip(columns, parts, strict=True):
            with column:
                draw([part], place, stretch=True)
    elif control.kind in ("group", "line"):
        with st.container(horizontal=control.kind == "line", vertical_alignment="center"):
            draw(control.parts(), place)
    else:
        watched: dict[str, Any] = {"key": name, "on_change": "rerun"}
        if control.kind == "more":
            box: Any = st.expander(control.label, **watched)
        else:
            box = st.popover(
                control.label, type="secondary" if control.labelled else "tertiary", **watched
            )
        if box.open:
            with box:
                draw(control.parts(), name)


def key_for(name: str, showing: object = None) -> str:
    """The widget's key, or a new one if the browser has another value than the session.

    To set the old widget would race with the browser, whose next request could still carry the
    old value and be taken for the visitor's choice.
    """
    me = visitor()
    if name not in me.keys or me.showing[me.keys[name]] != showing:
        me.keys[name] = f"control-{secrets.token_hex(4)}"
        me.showing[me.keys[name]] = showing
    return me.keys[name]


def sender(
    key: str, sends: tuple[Any, ...], read: Callable[[Any], Any] | None
) -> Callable[[], None]:
    me = visitor()

    def send() -> None:
        args = list(sends[1:])
        if read:  # `to_dict` cannot stop the run, and knows a widget that was just replaced.
            args.append(read(st.session_state.to_dict().get(key)))
        me.waiting.append((key, {"do": sends[0], "args": args}))

    return send


def draw_button(control: Control, name: str, stretch: bool) -> None:
    key = key_for(name)
    look: dict[str, Any] = {"key": key, "width": "stretch" if stretch else "content"}
    if control.kind == "menu":
        send = sender(key, control.sends, lambda value: value)
        options = control.options
        st.menu_button(
            control.label, list(options), format_func=options.__getitem__, on_click=send, **look
        )
        return
    # A link's label may hold the user's names.
    label = literal(control.label) if control.kind == "link" else control.label
    look |= {"type": "tertiary" if control.kind == "link" else "secondary"}
    st.button(
        label, on_click=sender(key, control.sends, None), disabled=not control.enabled, **look
    )


def draw_source(control: Control, name: str) -> None:
    key = key_for(name)
    if control.kind == "paste":
        st.text_area(control.label, key=key, height=68, on_change=sender(key, control.sends, str))
        return
    send = sender(key, control.sends, lambda given: given.getvalue())
    st.file_uploader(
        control.label,
        key=key,
        on_change=lambda: send() if st.session_state.to_dict().get(key) else None,
    )


def draw_value(control: Control, name: str) -> None:
    me, value, options = visitor(), control.value, list(control.options)
    # A typed rate moves one stop of a slider, which is no reason to replace it; a new range is.
    shape: object = control.options
    if control.kind == "slider":
        shape = len(options), round(math.log10(options[len(options) // 2]))
    key = key_for(name, (value, shape))
    send = sender(key, control.sends, lambda given: given)

    def report() -> None:
        # A widget that was replaced is reported whether it changed or not.
        given = st.session_state.to_dict().get(key, me.showing[key][0])
        if given != me.showing[key][0]:
            me.showing[key] = given, shape
            if given is not None:  # A box that was only emptied is filled again.
                send()

    hidden = not control.labelled or control.kind == "tabs"
    common: dict[str, Any] = {"key": key, "on_change": report, "help": control.help}
    common["label_visibility"] = "collapsed" if hidden and control.kind != "toggle" else "visible"
    listed: dict[str, Any] = common | {"options": options, "format_func": control.options.get}
    if control.kind == "select":
        st.selectbox(
            control.label, index=options.index(value) if value in options else None, **listed
        )
    elif control.kind == "tabs":
        st.segmented_control(control.label, default=value, required=True, wrap=True, **listed)
    elif control.kind == "pills":
        st.pills(control.label, default=value, selection_mode="multi", **listed)
    elif control.kind == "multi":
        st.multiselect(control.label, default=value, **listed)
    elif control.kind == "slider":
        st.select_slider(control.label, value=value, **listed)
    elif control.kind == "number":
        whole = isinstance(value, int)
        step = int(control.step) if whole else float(control.step)
        st.number_input(
            control.label, value=value, step=step, format="%d" if whole else "%g", **common
        )
    elif control.kind == "paste":
        st.text_area(control.label, value, height=122, **common)
    elif control.kind == "text":
        st.text_input(control.label, value, **common)
    else:
        st.toggle(control.label, value, **common)
