"""`hide=` in a link: leave out the named controls, so that an exercise shows only its subject."""

from collections.abc import Iterable
from dataclasses import replace

from perce.experiment.experiment import Experiment
from perce.experiment.links import words
from perce.lab.remedies import Offer
from perce.session.controls import Control, Controls
from perce.session.pages import PAGES
from perce.text import _

PARTS = (
    "sidebar",
    "pages",
    "examples",
    "file",
    "more",
    "edit",
    "table",
    "pick",
    "explain",
    "share",
    "neuron",
    "intro",
    "lang",
    "notation",
)
"""What can be hidden beside the settings. The player hides those from "edit" on."""
BELONGS_TO = {
    **{"example": "examples", "show_upload": "file", "start": "w", "picks": "order"},
    **dict.fromkeys(("x", "y", "pairs"), "features"),
    **dict.fromkeys(("neg", "pos", "names"), "classes"),
    **dict.fromkeys(("add_run", "remove_run", "open_comparison"), "runs"),
    "curve_by": "curve",
}
"""The name that also hides a setting or an action."""


def read_hidden(names: object) -> tuple[tuple[str, ...], dict[str, str]]:
    """The names that are known, and what is wrong with each of the others."""
    of_pages = (name for page in PAGES.values() for name in page.settings.declared())
    known, given = {*PARTS, *Experiment.declared(), *of_pages}, dict.fromkeys(words(names))
    reason = _("should be a field of the link, or one of {names}", names=", ".join(PARTS))
    return (*(name for name in given if name in known),), {
        k: reason for k in given if k not in known
    }


def is_hidden(names: Iterable[object], hidden: tuple[str, ...]) -> bool:
    return any(
        name in hidden or BELONGS_TO.get(name) in hidden for name in names if isinstance(name, str)
    )


def shown(controls: Iterable[Control | None], hidden: tuple[str, ...]) -> Controls:
    """Without the hidden controls, and without what held only those."""

    def kept(control: Control) -> Control | None:
        if is_hidden(control.sends, hidden):
            return None
        if control.parts is tuple:
            return control
        rest = replace(control, parts=lambda: shown(control.parts(), hidden))
        return rest if control.slow or control.kind == "group" or any(rest.parts()) else None

    return [control and kept(control) for control in controls] if hidden else list(controls)


def allowed(offers: list[Offer], hidden: tuple[str, ...]) -> list[Offer]:
    """A remedy must not change a setting that cannot be changed back."""
    return [o for o in offers if "sidebar" not in hidden and not is_hidden(o["changes"], hidden)]
