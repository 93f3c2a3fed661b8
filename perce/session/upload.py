"""A file being opened, with every choice made about it. Nothing changes until it is used."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from perce.data import roles, selection
from perce.data.dataset import ALL, REST
from perce.data.table import Table, read_table
from perce.experiment import saved
from perce.experiment.choosing import PAIRS, PARTNERS, UNCHOSEN
from perce.experiment.experiment import Experiment
from perce.experiment.points import NAMING, in_range
from perce.lab.pairs import Pair, rank_pairs
from perce.text import UserError

READING = ("encoding", "decimal", "header", "sheet")


def sides_of(table: Table, label: str) -> list[str]:
    return list(dict.fromkeys([*roles.classes(table, label)[: roles.MAX_CLASSES], REST]))


@dataclass(frozen=True, eq=False)
class Upload:
    """It belongs to one visitor, and is never put in a shared cache."""

    content: bytes | None = None
    chosen: dict[str, Any] = field(default_factory=dict)
    """How to read it; then its `label`, `neg`, `pos`, `x` and `y`, and whether to take
    `all_features` or `all_classes` instead."""
    found: Table | Experiment | None = None
    sheets: tuple[str, ...] = ()
    pairs: list[Pair] = field(default_factory=list)
    problem: str = ""
    token: str = field(default_factory=lambda: secrets.token_hex(4))

    @classmethod
    def of(cls, content: bytes | str) -> Upload:
        if isinstance(content, str):
            return cls(content.encode()).changed("encoding", "utf-8")
        return cls(content).changed("encoding", "")

    def changed(self, name: str, value: Any) -> Upload:
        """Other choices stand if they still can, and fall back to their defaults if not."""
        chosen = self.chosen | (
            dict(zip("xy", value, strict=True)) if name == "pair" else {name: value}
        )
        if name in PARTNERS and value == self.chosen.get(PARTNERS[name]):
            chosen[PARTNERS[name]] = self.chosen[name]
        upload = replace(
            self, chosen=chosen, problem="", found=None if name in READING else self.found
        )
        try:
            if upload.found is None and self.content is not None:
                upload = upload._read(self.content)
            if isinstance(upload.found, Table) and name not in ("pair", "x", "y", "all_features"):
                upload = upload._with_defaults(upload.found)
        except UserError as error:
            return replace(upload, problem=str(error))
        return upload

    def _read(self, content: bytes) -> Upload:
        if saved.is_saved(content):
            return replace(self, found=saved.load(content))
        given = {name: self.chosen[name] for name in READING if self.chosen.get(name, "") != ""}
        table = read_table(content, **given)
        return replace(self, found=table, sheets=table.sheets)

    def _with_defaults(self, table: Table) -> Upload:
        chosen = dict(self.chosen)
        if chosen.get("label") not in roles.label_choices(table):
            chosen["label"] = roles.default_label(table)
        label = chosen["label"]
        if not {chosen.get("neg"), chosen.get("pos")} <= {*sides_of(table, label)}:
            chosen["neg"], chosen["pos"] = [*roles.commonest(table, label), REST, REST][:2]
        features, pairs = roles.feature_choices(table, label), []
        usable = [n for n in roles.default_features(table, label) if not table.strays.get(n)]
        if len(usable) >= 2:
            whole = selection.whole_table(table, label, usable)
            if whole.image_side:
                chosen = {"all_features": True, "all_classes": True} | chosen
            every = chosen.get("all_classes") and len(whole.classes) <= roles.MAX_CLASSES
            pairs = rank_pairs(whole, whole.classes if every else (chosen["neg"], chosen["pos"]))
        if not {chosen.get("x"), chosen.get("y")} <= {*features}:
            chosen["x"], chosen["y"] = (pairs[0] if pairs else [*features, None, None])[:2]
        return replace(self, chosen=chosen, pairs=pairs)

    def reopened(self, experiment: Experiment) -> Upload:
        """With the choice that the sidebar has made since."""
        if not isinstance(self.found, Table) or experiment.data != "points":
            return self
        now: dict[str, Any] = {
            name: getattr(experiment, name) for name in NAMING if getattr(experiment, name)
        }
        every = {"all_features": len(experiment.task.features) > 2, "all_classes": experiment.many}
        known = {*self.found.columns, *sides_of(self.found, self.chosen["label"])}
        return replace(self, chosen=self.chosen | now | every) if {*now.values()} <= known else self

    def selection_in(self, table: Table) -> selection.Selection:
        label, pair = self.chosen["label"], [self.chosen["x"], self.chosen["y"]]
        if pair[0] is None:
            raise UserError("The plot needs a column of numbers beside the label column.")
        features = None if self.chosen.get("all_features") else list(filter(None, pair))
        sides = (
            {} if self.chosen.get("all_classes") else {k: self.chosen[k] for k in ("neg", "pos")}
        )
        picked = selection.select(table, label=label, features=features, **sides)
        in_range(picked.dataset)
        return picked

    def experiment(self, base: Experiment) -> Experiment:
        if not isinstance(self.found, Table):
            found = self.found or base
            return found.changed(points=replace(found.points, origin="file"))
        picked = self.selection_in(self.found)
        features, classes = picked.dataset.features, picked.dataset.classes
        kept = features if self.chosen.get("all_features") else ()
        table = selection.whole_table(self.found, picked.label, kept, features)
        opening: dict[str, Any] = {}
        for kind, names in (("features", features), ("classes", classes)):
            opening |= (
                dict(zip(PAIRS[kind], names, strict=True)) if len(names) == 2 else {kind: ALL}
            )
        table = replace(table, origin="file", opening=opening)
        return base.changed(data="points", points=table, **UNCHOSEN)
