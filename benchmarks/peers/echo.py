"""A bare component that sends a click to Python and shows the answer."""

import streamlit as st

JS = """
export default function ({ data, parentElement, setStateValue }) {
  const pad = parentElement.querySelector("div[data-testid]");
  pad.dataset.points = data;
  pad.onpointerup = () => setStateValue("clicks", data + 1);
}
"""
HTML = '<div data-testid="plot" style="height: 400px"></div>'
echo = st.components.v2.component("echo", html=HTML, js=JS, isolate_styles=False)
clicks = st.session_state.get("echo", {}).get("clicks") or 0
echo(key="echo", data=clicks, on_clicks_change=lambda: None)
