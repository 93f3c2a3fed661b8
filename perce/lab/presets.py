"""Worked examples from the literature, each as the link that opens it."""

from dataclasses import replace
from urllib.parse import parse_qsl

from perce.experiment.experiment import Experiment
from perce.text import N_, UserError

BOOK = "w=zeros&rho=1"
LI_HANG = f"data=points&points=3_3_1~4_3_1~1_1_-1&{BOOK}"
SEPALS = "data=iris&x=sepal_length&y=sepal_width"
ADALINE = "data=iris&x=sepal_length&y=petal_length&variant=adaline_batch&w=zeros"

PRESETS = {
    N_("Li Hang, example 2.1"): f"{LI_HANG}&notation=eta",
    N_("Li Hang 2.1, the second order"): f"{LI_HANG}&notation=eta&order=0,2,2,2,1,2,2,2,0,2,2",
    N_("Li Hang, example 2.2 (dual)"): f"{LI_HANG}&notation=eta&variant=dual",
    N_("Li Hang's points, averaged"): f"{LI_HANG}&notation=eta&variant=averaged",
    N_("Li Hang's points, batch with ρ/t"): f"{LI_HANG}&notation=eta&variant=batch",
    N_("Iris sepals, from w₁ = w₂ = 1"): f"{SEPALS}&w=1,1,0&rho=0.1",
    N_("Iris sepals, from zero"): f"{SEPALS}&{BOOK}",
    N_("Iris sepals, batch with ρ/t"): f"{SEPALS}&{BOOK}&variant=batch&epochs=10000",
    N_("Raschka, chapter 2"): (
        "data=iris&x=sepal_length&y=petal_length&rho=0.1"
        "&w=0.01624345363663242,-0.006117564136500754,0&curve=updates&notation=eta,01"
    ),
    N_("AND gate"): f"data=and&{BOOK}",
    N_("OR gate"): f"data=or&{BOOK}",
    N_("XOR gate"): f"data=xor&{BOOK}",
    N_("XOR, lifted by x₁·x₂"): f"data=xor&lift=product&{BOOK}",
    N_("Circles, lifted by x₁² + x₂²"): f"data=circles&lift=radius&{BOOK}",
    N_("No bias: through the origin"): f"data=points&points=-1_-1_1~1_0_-1~-1_1.5_1&bias=0&{BOOK}",
    N_("Iris, one feature"): f"data=iris&features=petal_length&{BOOK}",
    N_("Iris, three features"): f"data=iris&features=sepal_length,sepal_width,petal_length&{BOOK}",
    N_("Iris, three classes"): f"data=iris&classes=all&standardise=1&epochs=50&{BOOK}",
    N_("Iris, everything"): f"data=iris&features=all&classes=all&epochs=20&{BOOK}",
    N_("Handwritten digits"): f"data=digits&{BOOK}",
    N_("Raschka's Adaline: ρ too large"): f"{ADALINE}&notation=eta,first&rho=0.01&epochs=10",
    N_("Raschka's Adaline: ρ too small"): f"{ADALINE}&notation=eta,first&rho=0.0001&epochs=10",
    N_(
        "Raschka's Adaline: standardised"
    ): f"{ADALINE}&notation=eta,first&rho=0.01&epochs=15&standardise=1",
    N_(
        "Caltech's random target line"
    ): f"data=target&n=10&order=random_mistake&{BOOK}&notation=eta,first",
}


def from_query(query: str) -> Experiment:
    """The experiment in a link that was written by us or by a teacher, and so must be right."""
    fields = dict(parse_qsl(query.rpartition("?")[2].replace("#", "&")))
    fields = {
        name: text
        for name, text in fields.items()
        if name not in ("step", "hide", "lang", "notation")
    }
    if "points" in fields:
        fields.pop("unlinked", None)
    experiment, notices = Experiment.from_link(fields)
    if notices:
        raise UserError("{notices}", notices=" ".join(notices))
    points = replace(experiment.points, origin="example")
    return experiment.changed(points=points)
