"""The usual approach: the same run as Plotly frames, with a play button and a slider."""

import plotly.graph_objects as go
import streamlit as st
from sklearn.datasets import load_iris

from perce import train

X, y = (part[:100] for part in load_iris(return_X_y=True))
rho = st.text_input("Exact rho", "0.1")
weights = train(X[:, :2], y, "batch", float(rho), [1, 1, 0]).weights
lines = [
    go.Scatter(x=[4, 7.5], y=[-(w1 * x + b) / w2 for x in (4, 7.5)], mode="lines")
    for w1, w2, b in weights
]
figure = go.Figure(
    [lines[0], go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y)],
    frames=[go.Frame(data=[line], traces=[0], name=str(k)) for k, line in enumerate(lines)],
)
steps = [
    {"label": k, "method": "animate", "args": [[str(k)], {"mode": "immediate"}]}
    for k in range(len(lines))
]
play = {"type": "buttons", "buttons": [{"label": "Play", "method": "animate", "args": [None]}]}
figure.update_layout(title=f"rho={rho}&", sliders=[{"steps": steps}], updatemenus=[play])
st.plotly_chart(figure)
