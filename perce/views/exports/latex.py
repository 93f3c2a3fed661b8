"""Numbers, names and a table in LaTeX that pdflatex takes as it comes."""

import re
from numbers import Integral

from perce.text.style import STYLE

ESCAPES = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    "−": "$-$",
    **{letter: letter + "{}" for letter in "-<>,"},  # Doubled, these would join into other signs.
    **{letter: f"$_{digit}$" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
# ASCII, Latin-1 and Latin Extended-A, less the few letters that the T1 fonts lack.
TYPESETTABLE = re.compile(r"[ -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”…€]*")

CHINESE = re.compile(r"[\u3000-\u303f\u4e00-\u9fff\uff01-\uff5e]")
SYMBOLS = {"ρ": r"\rho ", "η": r"\eta ", "α": r"\alpha ", "θ": r"\theta", "·": r"\cdot ", "−": "-"}
SYMBOLS |= {"Σ": r"\Sigma ", "←": r"\leftarrow ", "≤": r"\le ", "×": r"\times ", "ⱼ": "{}_j"}
SYMBOLS |= {"ᵢ": "{}_i", **{letter: f"{{}}_{digit}" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")}}

DOCUMENT = r"""%s
\begin{document}
\begin{table}
%s\centering
\caption{%s}
\medskip
\makebox[\linewidth]{\begin{tabular}{%s}
\hline
%s \\
\hline
%s \\
\hline
\end{tabular}}
\end{table}
\end{document}
"""


def preamble(chinese: bool) -> str:
    if chinese:
        return "% !TeX program = xelatex\n\\documentclass{ctexart}"
    return "\\documentclass{article}\n\\usepackage[T1]{fontenc}"


def formula(text: str) -> str:
    return f"${text.translate(str.maketrans(SYMBOLS))}$"


def sentence(text: str) -> str:
    """Our own words, with their symbols as mathematics."""
    return re.sub(
        f"[{''.join(SYMBOLS)}]+", lambda found: formula(found[0]), text.replace("<", "$<$")
    )


def escaped(name: str, chinese: bool) -> str:
    """The user's text; nothing, if the fonts lack one of its letters."""
    text = " ".join(name.split()).translate(str.maketrans(ESCAPES))
    return text if TYPESETTABLE.fullmatch(CHINESE.sub("", text) if chinese else text) else ""


def number(value: float) -> str:
    if isinstance(value, Integral):
        return f"${value}$"
    digits, _, power = f"{value:.6g}".partition("e")
    return rf"${digits} \times 10^{{{int(power)}}}$" if power else f"${digits}$"


def document(caption: str, meanings: dict[str, str], lines: list[str], columns: int) -> str:
    """`meanings` maps symbols to the user's names. One that pdflatex cannot set is a comment."""
    comments, key, chinese = "", [], STYLE.get().language == "zh"
    for symbol, name in meanings.items():
        if text := escaped(name, chinese):
            key.append(f"{symbol}: {text}")
        else:
            comments += f"% {symbol}: {' '.join(name.split())!r}\n"
    if key:
        caption += f" {'; '.join(key)}."
    body = " \\\\\n".join(lines[1:])
    return DOCUMENT % (preamble(chinese), comments, caption, "r" * columns, lines[0], body)
