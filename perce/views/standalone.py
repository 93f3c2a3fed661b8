"""The real player in one HTML file that needs neither Python nor a network."""

import base64
import gzip
import html
import json
from functools import cache

from perce.data.limits import MAX_ROWS
from perce.data.roles import MAX_CLASSES
from perce.experiment.trial import Trial
from perce.learn.run import Run
from perce.text import _
from perce.text.catalogues import languages
from perce.views.assets import IMPORT, PLOTLY, SHELL_STYLE, STYLE, assets, imported_by, resolved
from perce.views.packing import pack
from perce.views.scene import single
from perce.views.types import Scene

MAX_NOTEBOOK_STEPS = 1_000_000
PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
</head>
<body>
<script type="text/plain" id="code">{code}</script>
<script type="text/plain" id="scene">{scene}</script>
<script>{start}</script>
</body>
</html>
"""


def squeezed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


@cache
def code(entry: str, styles: tuple[str, ...], plotly: bool, wanted: tuple[str, ...]) -> str:
    """What player/hosts/unpack-page.js takes, with the `wanted` languages."""

    def named(module: str) -> str:
        # A module inside a data: address cannot import "./x.js", so each gets a name.
        source = assets()[module].decode()
        return IMPORT.sub(lambda path: f"perce/{resolved(module, path[0])}", source)

    parts = {
        "modules": {
            f"perce/{name}": named(name)
            for name in (*imported_by(entry), *(f"text/{code}.js" for code in wanted))
        },
        "style": "".join(assets()[name].decode() for name in styles),
        "plotly": assets()[PLOTLY].decode() if plotly else "",
    }
    return squeezed(json.dumps(parts).encode())


def page(title: str, code: str, scene: bytes = b"") -> str:
    start = assets()["hosts/unpack-page.js"].decode()
    return PAGE.format(title=html.escape(title), code=code, scene=squeezed(scene), start=start)


def standalone_html(scene: Scene, plotly: bool = True) -> str:
    """Without Plotly it is a twentieth of the size, and has no zoom and no labels on hover."""
    title = _("Perceptron: {names}", names=", ".join(scene["points"]["classes"]))
    return page(
        title,
        code("hosts/standalone.js", (STYLE,), plotly, (scene["wording"]["language"],)),
        pack(scene),
    )


def notebook_page() -> str:
    """What a notebook's widget shows in its frame."""
    return page("perce", code("hosts/notebook.js", (STYLE, SHELL_STYLE), True, (*languages(),)))


def notebook_html(run: Run) -> str | None:
    """None for a run too large to embed, so that Jupyter shows the run's repr instead."""
    if (
        run.steps > MAX_NOTEBOOK_STEPS
        or run.rows.Z.size > 3 * MAX_ROWS
        or run.rows.vectors > MAX_CLASSES
    ):
        return None
    content = html.escape(standalone_html(single(Trial.of(run)), plotly=False))
    return (
        f'<iframe srcdoc="{content}" title="Perceptron player" allow="fullscreen" '
        'style="width:100%;height:560px;border:0"></iframe>'
    )
