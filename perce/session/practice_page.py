"""The practice page's controls and its scene."""

from functools import partial

from perce.data.limits import MAX_BYTES
from perce.experiment.points import NO_POINTS
from perce.practice import exercise, roster
from perce.practice.page import Practice
from perce.practice.problems import CLASSES, deal
from perce.practice.sentences import vector
from perce.session.controls import Control, Controls, around, declared
from perce.session.practising import checked, data_to_check, question_of
from perce.session.session import Session
from perce.text import UserError, _, as_sentence, plural
from perce.views import practice_scenes
from perce.views.types import Scene

CHOOSE = ("choose",)


def column(session: Session) -> Controls:
    return {"hand": by_hand, "check": checking, "sheets": worksheets}[session.view.view](session)


def steps_done(page: Practice) -> int:
    question = question_of(page)
    return question.visit.step if question else page.dealt.size.updates


def by_hand(session: Session) -> Controls:
    page, desk = session.view, session.desk
    control, problem, question = partial(declared, page, to=CHOOSE), page.dealt, question_of(page)
    states = [
        vector(exercise.shown(problem, exercise.state(problem, steps_done(page), k)))
        for k in range(3 if problem.many else 1)
    ]
    now = (
        "; ".join(map(": ".join, zip(CLASSES, states, strict=True))) if problem.many else states[0]
    )
    weights = _("Now ({names}) = {weights}", names=exercise.weight_names(problem), weights=now)
    answers: Controls = []
    if question and question.names:
        label = _("{names} (then press Enter)", names=question.names)
        answers = [Control("text", label, ("reply", page.done), desk.typed)]
    elif question:
        choices = {True: _("Misclassified"), False: _("Classified correctly")}
        buttons = (Control("button", text, ("reply", page.done, k)) for k, text in choices.items())
        answers = [around("row", *buttons)]
    total = len(exercise.questions(problem))
    ending = _(
        "Done: a whole epoch had no mistakes. You answered {right} of {total} questions without "
        "a hint.",
        right=max(total - page.helped, 0),
        total=total,
    )
    another = ("choose", "problem", page.problem % 10**6 + 1)
    return [
        around("row", control("rule"), control("level")),
        Control("text_line", weights),
        Control("question", question.text if question else ending),
        around("group", *answers),
        around("group", Control(*desk.feedback) if desk.feedback[1] else None),
        Control("button", _("Another problem"), another),
    ]


def checking(session: Session) -> Controls:
    control, said = partial(declared, session.view, to=CHOOSE), []
    try:
        if session.view.work.strip():
            result = checked(session)
            kind = "success" if result.ok else "warning"
            said = [
                Control("text_line" if k else kind, line) for k, line in enumerate(result.lines)
            ]
    except UserError as error:
        said = [Control("error", as_sentence(error))]
    return [
        control("source"),
        around("group", control("rows")),
        around("row", control("rate"), control("begin")),
        control("work"),
        Control("button", _("Check"), ("nothing",)),
        around("group", *said),
    ]


def worksheets(session: Session) -> Controls:
    control, desk = partial(declared, session.view, to=CHOOSE), session.desk
    try:
        count = len(roster.read_roster(desk.names)) if desk.names.strip() else 0
        about = Control("note", plural("{count} student", "{count} students", count))
    except UserError as error:
        count, about = 0, Control("error", str(error))
    labels = {
        "sheets.html": _("Sheets (HTML)"),
        "sheets.tex": _("Sheets (LaTeX)"),
        "key.html": _("Key (HTML)"),
        "key.tex": _("Key (LaTeX)"),
        "answers.csv": _("Answers (CSV)"),
    }
    files = [
        Control("button", text, ("worksheet", name), enabled=count > 0)
        for name, text in labels.items()
    ]
    seed_help = _(
        "The same names and seed give the same sheets, so keep the seed to yourself. Leave it "
        "empty for a new random one."
    )
    seed_text = desk.invalid_seed_text or ("" if desk.seed is None else str(desk.seed))
    reminder = _("Download the key before you close this tab. It records the seed.")
    return [
        around("row", control("rule"), control("level")),
        control("ties"),
        Control("text", _("Seed"), ("set_seed",), seed_text, help=seed_help),
        Control("paste", _("The students, one on each line"), ("set_names",), desk.names),
        Control("file", _("Or a class list (text, CSV or Excel)"), ("set_names",), MAX_BYTES),
        around("group", about),
        around("line", *files),
        Control("note", reminder),
    ]


def draw(session: Session) -> Scene:
    page = session.view
    if page.view == "hand":
        question = question_of(page)
        return practice_scenes.by_hand(
            page.dealt, steps_done(page), question and question.visit.row
        )
    if page.view == "sheets":
        shown = practice_scenes.by_hand(
            next(deal(page.rule, page.level, "sample", page.ties)), 0, None
        )
        shown["lead"] = _(
            "Each student gets a different problem like this one, with the same number of updates."
        )
        return shown
    data = NO_POINTS
    try:
        data = data_to_check(session)
        if page.work.strip():
            return practice_scenes.compared(data, checked(session))
        hint = _(
            "Give your data and your weights: after each update, visit or epoch, or only the "
            "final ones."
        )
    except UserError as error:
        hint = as_sentence(error)
    return practice_scenes.points_only(data, hint)
