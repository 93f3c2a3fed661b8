"""The user's names in print: on one line, short enough, and in fonts that have their letters."""

import unicodedata
from itertools import accumulate

from matplotlib.font_manager import FontEntry, fontManager, get_font

FONTS = ["DejaVu Sans", "sans-serif"]
"""The first comes with Matplotlib; the second is for viewers of an SVG who lack it."""


def fitted(name: str, width: int) -> str:
    """One printable line of about `width` letters at most, where a wide letter counts as two."""
    line = "".join(letter for letter in " ".join(name.split()) if letter.isprintable())
    ends = accumulate(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in line)
    fits = sum(end <= width for end in ends)
    return line if fits == len(line) else line[: fits - 1] + "…"


def plainest_first(font: FontEntry) -> tuple[object, ...]:
    is_regular = (font.style, font.weight, font.stretch) == ("normal", 400, "normal")
    is_sans = "Sans" in font.name and "Mono" not in font.name
    return font.name not in FONTS, not is_regular, not is_sans, "Noto" not in font.name, font.name


def fonts_for(text: str) -> tuple[list[str], str]:
    """Installed font families that cover the text, and the letters that none of them has."""
    families, missing = list(FONTS), set(text)
    for font in sorted(fontManager.ttflist, key=plainest_first):
        if not missing:
            break
        if font.name.startswith("Last Resort"):  # It has a box for every letter.
            continue
        face = get_font(font.fname)
        if found := {letter for letter in missing if face.get_char_index(ord(letter))}:
            families.append(font.name)
            missing -= found
    return list(dict.fromkeys(families)), "".join(sorted(missing))
