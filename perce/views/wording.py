"""The visitor's language and notation, as the player gets them."""

from perce.text import rewrites
from perce.text.catalogues import languages
from perce.text.style import STYLE
from perce.views.types import Wording


def wording() -> Wording:
    style = STYLE.get()
    return {
        "language": style.language,
        "languages": languages(),
        "notation": style.notation._asdict(),
        "rewrites": list(rewrites(style)),
    }
