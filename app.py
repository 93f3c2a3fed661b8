"""The web app. Start it with `perce`, or with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from perce.hosts.streamlit.server import announcing_assets, imported, on_start, routes


def main() -> None:
    imported.wait()
    from perce.hosts.streamlit.frame import show_app

    show_app()


app = st.App(main, routes=routes(), middleware=[Middleware(announcing_assets)], lifespan=on_start)
