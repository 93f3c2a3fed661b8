"""Plotly figures as plain dicts, which cost nothing to build."""

from typing import Any, Unpack

from perce.learn.compiled import Floats
from perce.views.types import PanelSpec, Plotly


def chart(data: list[Plotly], x: Plotly, y: Plotly, /, **parts: Unpack[PanelSpec]) -> PanelSpec:
    """A panel with a fixed figure."""
    layout = {"xaxis": x, "yaxis": y} | parts.get("layout", {})
    return {**parts, "kind": "chart", "traces": data, "layout": layout}


def axis(title: str, **options: Any) -> Plotly:
    return {"title": {"text": title}} | options


def log_axis(title: str) -> Plotly:
    return axis(title, type="log", tickformat=",~g", dtick=1)


def line(
    x: Floats, y: Floats, name: str, colour: str, dash: str = "solid", **options: Any
) -> Plotly:
    style = {"color": f"${colour}", "width": 2.5, "dash": dash}
    return {"mode": "lines", "x": x, "y": y, "name": name, "line": style} | options


def marks(x: Floats, y: Floats, name: str, colour: str, symbol: str, size: int = 8) -> Plotly:
    marker = {"color": f"${colour}", "symbol": symbol, "size": size}
    return {"mode": "markers", "x": x, "y": y, "name": name, "marker": marker}


def upright(x: float, colour: str, dash: str = "dash") -> Plotly:
    """A line from the bottom of a chart to its top, for its layout's `shapes`."""
    style = {"color": f"${colour}", "width": 2.5, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": style}


def note(x: float, height: float, text: str, colour: str, **options: Any) -> Plotly:
    """Words at a share of a chart's height, for its layout's `annotations`."""
    place = {"x": x, "y": height, "yref": "paper", "showarrow": False}
    return place | {"text": text, "font": {"color": f"${colour}"}} | options
