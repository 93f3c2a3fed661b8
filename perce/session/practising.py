"""A visitor's practice: what is kept beside its link, and the messages that change it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from perce.data.dataset import Dataset
from perce.data.generated import AXES
from perce.data.reading.cells import spell
from perce.experiment.links import BadSetting, between, words
from perce.practice import exercise, roster
from perce.practice.batch import create_batch, generate_seed, parse_seed
from perce.practice.checking import Check, check
from perce.practice.page import Practice
from perce.practice.printed import read_rows
from perce.text import UserError, _
from perce.text.style import STYLE, notation
from perce.views.exports.worksheets import FILES

if TYPE_CHECKING:
    from perce.session.session import Session


@dataclass
class Desk:
    """Names and the seed stay out of the link, since with them anyone could make the key."""

    feedback: tuple[str, str] = "", ""
    """The kind of control that shows it, and its text."""
    typed: str = ""
    names: str = ""
    seed: int | None = None
    invalid_seed_text: str = ""
    """While the Seed box holds this, no file is written."""
    """None until it is typed, restored from the tab or needed, so no recorded page holds one."""
    checked: Any = None
    dealt: Any = None
    """The last check and the last sheets, each with what it was made from."""


def question_of(page: Practice) -> exercise.Question | None:
    return next(iter(exercise.questions(page.dealt)[page.done :]), None)


def numbers_in(text: str) -> tuple[float, ...]:
    plain = text.translate(str.maketrans("，（）", ",()"))
    return tuple(between(word, -1e15, 1e15) for word in words(plain))


def choose(session: Session, name: str, value: Any) -> None:
    """Another problem starts from its beginning."""
    restart = {"done": 0, "helped": 0, "tries": 0} if name in ("rule", "level", "problem") else {}
    session.change_view(**{name: value}, **restart)
    session.desk.feedback, session.desk.typed = ("", ""), ""


def reply(session: Session, done: int, given: bool | str) -> None:
    """`done` names the question, so that a double click does not answer the next one too."""
    page, desk = session.view, session.desk
    if done != page.done or not (question := question_of(page)) or given == "":
        return
    right, hint = given == question.visit.wrong, question.hint
    if isinstance(given, str):
        numbers: tuple[float, ...] = ()
        desk.typed = given
        with suppress(UserError):
            numbers = numbers_in(given)
        if len(numbers) != len(question.answer):
            desk.feedback = (
                "warning",
                _("Type {n} numbers: {names}.", n=len(question.answer), names=question.names),
            )
            return
        right, hint = numbers == question.answer, exercise.hint_for(question, numbers)
    if not right and not page.tries:
        desk.feedback = "warning", _("Not yet. {hint}", hint=hint)
        session.change_view(tries=1)
        return
    desk.typed, desk.feedback = "", ("success", _("Right. {solution}", solution=question.solution))
    if not right:
        desk.feedback = "warning", _("Here is the solution. {solution}", solution=question.solution)
    session.change_view(done=done + 1, helped=page.helped + page.tries, tries=0)


def data_to_check(session: Session) -> Dataset:
    if session.view.source == "playground":
        return session.experiment.training_rows()
    table = np.array(read_rows(session.view.rows), float)
    known = np.unique(table[:, -1])
    if len(known) != 2:
        raise UserError("The data needs two different labels, and has {n}.", n=len(known))
    count = table.shape[1] - 1
    features = AXES if count == 2 else tuple(f"x{j + 1}" for j in range(count))
    labels = np.searchsorted(known, table[:, -1])
    return Dataset(table[:, :-1].copy(), labels, features, tuple(map(spell, known.tolist())))


def checked(session: Session) -> Check:
    page, data = session.view, data_to_check(session)
    made_from = page, data, STYLE.get()
    if not session.desk.checked or session.desk.checked[0] != made_from:
        try:
            start = [*numbers_in(page.begin)]
        except UserError as error:
            raise BadSetting(_("Start, if not zeros"), str(error)) from None
        if len(start) not in (0, len(data.features), len(data.features) + 1):
            raise UserError("The start needs one number for each feature, and one for the bias.")
        if len(start) > len(data.features):
            start = notation().stored(start)
        # Only labels such as 0 and 1 say which class is the positive one.
        plain = {*data.classes} <= {"-1", "0", "1", "negative", "positive", "false", "true"}
        found = check(data.X, data.labels + 1 - plain, page.work, page.rate, start or None)
        session.desk.checked = made_from, found
    result: Check = session.desk.checked[1]
    return result


def set_names(session: Session, content: bytes | str) -> None:
    from_file = isinstance(content, bytes)
    session.desk.names = "\n".join(roster.read_roster(content)) if from_file else str(content)


def set_seed(session: Session, text: str) -> None:
    """An empty `text` asks for a new random seed."""
    try:
        session.desk.seed = parse_seed(text) if text.strip() else generate_seed()
        session.desk.invalid_seed_text = ""
    except UserError as error:
        session.desk.invalid_seed_text = text
        raise BadSetting(_("Seed"), str(error)) from None


def worksheet_file(session: Session, name: str) -> bytes:
    page, desk = session.view, session.desk
    if desk.invalid_seed_text:  # The click that committed it has cleared its message.
        set_seed(session, desk.invalid_seed_text)
    if desk.seed is None:
        desk.seed = generate_seed()
    made_from = roster.read_roster(desk.names), page.rule, page.level, desk.seed, page.ties
    if not desk.dealt or desk.dealt[0] != made_from:
        desk.dealt = made_from, create_batch(*made_from)
    return FILES[name](desk.dealt[1])
