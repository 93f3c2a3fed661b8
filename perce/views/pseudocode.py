"""A run's rule in a few lines. The role of a line tells the player when to light it."""

from perce.learn.run import Run
from perce.text import N_, _, translated
from perce.text.style import axis_of_bias, notation

Lines = list[tuple[str, str]]
BEFORE: dict[str | None, Lines] = {
    None: [],
    "ovr": [("test", N_("  for each class: y ← {POS} for its points, else {NEG}"))],
    "argmax": [("test", N_("  own ← its class,  rival ← the best other"))],
}


def lines_before(run: Run) -> Lines:
    if with_prediction(run):
        line = {
            1: _("  ŷ ← 1 if w·x ≥ 0, else 0"),
            -1: _("  ŷ ← 1 if w·x > 0, else 0"),
            0: _("  ŷ ← 1 if w·x > 0, 0 if w·x < 0, else 1 − y"),
        }
        return [("test", line[int(run.plan.on_line)])]
    return [(role, translated(line)) for role, line in BEFORE[run.multiclass]]


def with_prediction(run: Run) -> bool:
    """Courses with labels 0 and 1 write the perceptron with the error y − ŷ."""
    plain = run.rule.on_mistakes and run.rule.mode == "row" and not run.plan.margin
    return plain and not run.rows.many and notation().labels == "01"


def pseudocode(run: Run) -> Lines:
    dual, batch = run.rule.mode == "dual", run.rule.mode == "batch"
    if not run.rule.on_mistakes:
        return for_relative(run)
    test, update = (for_argmax if run.multiclass == "argmax" else for_one_line)(run)
    start = _("w ← start weights")
    if dual:
        start = _("α ← 0,  b ← start bias") if run.rows.bias else translated("α ← 0")
    loop = _("repeat, for each point i:") if dual else _("repeat, for each point (x, y):")
    loop = _("repeat, once per epoch:") if batch else loop
    before = lines_before(run)
    if batch:
        return [
            *(("start", start), ("loop", loop)),
            *(before if run.multiclass == "ovr" else []),
            ("test", _("  M ← points with {test}", test=test)),
            ("update", _("  {update} over M", update=update)),
            ("stop", _("until M is empty")),
        ]
    answers = {
        "best": [("best", _("    if fewest errors yet: pocket ← w"))],
        "vote": [("mean", _("  this w gets one more vote"))],
        "mean": [("mean", _("  answer ← mean of w over all visits"))],
    }
    early = run.settings.stop_early
    return [
        *(("start", start), ("loop", loop), *before),
        ("test", _("  if {test}:", test=test)),
        ("update", f"    {update}"),
        *answers.get(run.rule.answer, []),
        ("stop", _("until an epoch has no mistakes") if early else _("until the epoch limit")),
    ]


def for_relative(run: Run) -> Lines:
    argmax, batch = run.multiclass == "argmax", run.rule.mode == "batch"
    c = translated(run.rule.code[0]).format(
        rate=rate(run), s="s", x_squared="(2·‖x‖²)" if argmax else "‖x‖²"
    )
    score = _("score(own) − score(rival)") if argmax else translated("y·(w·x)")
    update = _("w(own) += c·x,  w(rival) −= c·x") if argmax else translated(run.rule.code[1])
    early = run.settings.stop_early
    return [
        ("start", _("w ← start weights")),
        ("loop", _("repeat, once per epoch:") if batch else _("repeat, for each point (x, y):")),
        *lines_before(run),
        ("test", _("  for every point, s ← {score}", score=score) if batch else f"  s ← {score}"),
        ("test", f"  c ← {c}"),
        ("update", translated("  w ← w + Σ c·y·x") if batch else f"  {update}"),
        ("stop", _("until the weights settle") if early else _("until the epoch limit")),
    ]


def rate(run: Run) -> str:
    return translated("ρₜ" if run.plan.decay else "ρ")


def for_one_line(run: Run) -> tuple[str, str]:
    """The test and the update."""
    started = run.history.start[0, :-1].any()
    symbols = {"rate": rate(run), "start": "w⁽⁰⁾·xᵢ + " if started else "", "wrong": "≤ 0"}
    if with_prediction(run):
        return "ŷ ≠ y", f"w ← w + {rate(run)}·(y − ŷ)·x"
    if run.plan.on_line:
        label = translated("{NEG}" if run.plan.on_line > 0 else "{POS}")
        symbols["wrong"] = _("< 0 (≤ if y = {label})", label=label)
    test, update = run.rule.code
    if not run.rows.bias:
        test, update = test.replace(" + b)", ")"), update.partition(",  b")[0]
    return translated(test).format(**symbols), translated(update).format(**symbols)


def for_argmax(run: Run) -> tuple[str, str]:
    test = _("score(own) ≤ score(rival)")
    if run.plan.margin:
        test = _("score(own) − score(rival) ≤ margin")
    elif run.plan.on_line:
        test = _("the first top score is not own")
    if run.rule.mode == "dual":
        if run.rows.bias:
            return test, _(
                "αᵢ and {bias}:  own += {rate},  rival −= {rate}",
                rate=rate(run),
                bias=axis_of_bias(),
            )
        return test, _("αᵢ(own) += {rate},  αᵢ(rival) −= {rate}", rate=rate(run))
    return test, _("w(own) += {rate}·x,  w(rival) −= {rate}·x", rate=rate(run))
