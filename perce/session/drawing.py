"""The scene that a session shows now."""

import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from perce.experiment.experiment import CURVE_FIELDS, Experiment
from perce.experiment.trial import Trial
from perce.lab.editing import picks_taken, takes_a_new_class
from perce.lab.rates import SLIDER_RATES, suited
from perce.lab.remedies import Offer, remedies
from perce.learn.progress import Progress, shown_as, still_working, watched
from perce.learn.run import Run
from perce.session import hiding, keeping, lesson_page, practice_page, sharing
from perce.session.pages import PAGES
from perce.session.session import Session
from perce.text import UserError, _, as_sentence
from perce.text.style import STYLE
from perce.views.live import live
from perce.views.panels import data_panel
from perce.views.scene import single, start_of, without_run
from perce.views.types import Scene

LONG_PATIENCE = 300
"""Seconds. A shared server cannot give one visitor for ever."""


@dataclass
class Drawn:
    """Kept, so that a message that changes no setting trains nothing."""

    made_from: object
    scene: Scene
    picks: int = 0
    unsolved: Trial | None = None
    """The playground's run, until remedies have been looked for."""
    offers: list[Offer] | None = None


def drawn(session: Session, progress: Progress) -> Drawn:
    settings = session.shown.values() | dict.fromkeys(CURVE_FIELDS)
    made_from = session.page, session.view, settings, session.awaiting, STYLE.get()
    if not session.drawn or session.drawn.made_from != made_from:
        with watched(still_working(progress)):
            session.drawn = draw(session, made_from, progress)
    found: Drawn = session.drawn
    return found


def draw(session: Session, made_from: object, progress: Progress) -> Drawn:
    experiment, page = session.shown, PAGES[session.page]
    try:
        if session.page == "practice":
            return Drawn(made_from, practice_page.draw(session))
        if session.awaiting and session.page != "lessons":
            raise UserError("Getting your points from this tab")
        if page.draw:
            return Drawn(made_from, page.draw(experiment, session.view, progress))
        if session.page == "playground" and not len(experiment.split.data):
            raise UserError("Click on the plot to add points. Right-click adds the other class.")
        with watched(following(experiment, progress)):
            trial = experiment.trial()
        if session.page == "playground" and session.view.wait:
            trial = replace(trial, patience=LONG_PATIENCE)
        shown = lesson_scene(session, trial) if session.page == "lessons" else single(trial)
    except UserError as error:
        return Drawn(made_from, without_run(experiment.split, hint=as_sentence(error)))
    if session.page == "lessons":
        return Drawn(made_from, shown)
    shown["advice"] = shown.get("advice") or caveats(experiment, trial.run)
    return Drawn(made_from, shown, picks_taken(experiment, trial.run), trial)


def following(experiment: Experiment, progress: Progress) -> Progress:
    def picture(run: Run) -> Scene:
        return start_of(Trial(experiment.split.data, run, experiment.split.held))

    in_parts = experiment.many and (experiment.multiclass == "ovr" or not experiment.rule.argmax)
    return still_working(progress) if in_parts else shown_as(picture, progress)


def lesson_scene(session: Session, trial: Trial) -> Scene:
    shown = single(trial, start=0, side=session.lesson.side)
    if session.lesson.losses and not trial.run.settings.kernel:
        shown["panels"] = [data_panel(trial), {"kind": "losses", "runs": [0]}]
    return shown


def introduction(e: Experiment) -> str:
    """What is being watched."""
    if not e.rule.on_mistakes:
        return _(
            "This relative of the perceptron learns to separate the classes by lowering a loss."
        )
    if e.shape == (1, 3) and not e.uses("kernel"):
        return _(
            "A perceptron learns a line that separates two classes, by correcting its mistakes."
        )
    return _("A perceptron learns to separate the classes, by correcting its mistakes.")


def caveats(experiment: Experiment, run: Run) -> str:
    """What the picture would otherwise seem to contradict."""
    found = []
    if run.stop == "limit" and run.epochs == run.plan.max_epochs < experiment.epochs:
        found.append(
            _("This site runs at most {n:,} epochs here; the app runs more.", n=run.epochs)
            if sys.platform == "emscripten"
            else _("On data this large, perce runs at most {n:,} epochs.", n=run.epochs)
        )
    if experiment.standardise and not experiment.bias:
        found.append(_("Standardising moves the origin to the mean of the points."))
    return " ".join(found)


def scene(session: Session, progress: Progress) -> Scene:
    found = drawn(session, progress)
    return addressed(session, found.scene, found.picks)


def links(session: Session) -> Scene:
    """For the address bar, and for Share: None if that is the same, and absent if it has none."""
    experiment, found = session.shown, cast(Scene, {"link": session.link()})
    if session.page == "lessons" or experiment.data != "points" or has_linkable_points(session):
        shared = session.link(shared=True)
        found["shared"] = None if shared == found["link"] else shared
    return found


def has_linkable_points(session: Session) -> bool:
    if session.inclusions:
        return bool(session.experiment.encode_points(session.inclusions))
    return bool(session.experiment.linked_points)


def working(session: Session) -> dict[str, object]:
    """Sent when a scene is slow to come, so that the old one is not taken for it."""
    return {"role": "working", "storage": prepare_early_storage(session), **links(session)}


def prepare_early_storage(session: Session) -> dict[str, object] | None:
    """The table to store before a new URL drops its rows, so that a reload meanwhile keeps them."""
    if session.experiment.points.origin == "file":  # Its rows were never in the URL.
        return None
    table = kept(session)
    return {"role": "kept", **table} if table and table["text"] else None


def unfinished(session: Session, so_far: Scene) -> Scene:
    """Work in progress, from which nothing may be concluded yet."""
    shown = addressed(session, so_far, 0)
    shown["finding"] = _("Still working. This is the result so far.")
    shown["unfinished"], shown["offers"] = True, []
    return shown


def addressed(session: Session, drawn: Scene, picks: int) -> Scene:
    """With all that belongs to this visitor."""
    shown, experiment = with_curve(session, drawn), session.shown
    shown["offers"] = hiding.allowed(shown.get("offers", []), session.hidden)
    # Share would export the playground's run, which is not the one on show there.
    shown["hidden"] = [*session.hidden, *["share"] * (session.page == "practice")]
    # The views of one run share its playhead.
    runs = {} if session.page == "theory" else session.view.link()
    identity = {k: v for k, v in (experiment.link() | runs).items() if k not in SAME_RUNS}
    shown["id"] = f"{zlib.crc32(ascii(identity).encode()):x}-{shown['points']['id']:x}"
    shown.update(links(session))
    if unused_data := sharing.describe_unused_data(session):
        shown["unusedData"] = unused_data
    shown["awaiting"], shown["notice"] = session.awaiting, session.notice
    shown["session"], shown["ack"] = session.token, session.ack
    if session.step is not None:
        shown["start"] = session.step
    if session.page == "lessons":
        shown["lesson"] = lesson_page.for_player(session)
    elif view := session.view.declared().get("view"):
        shown["views"] = {"value": session.view.view, "options": dict(view.options(session.view))}
    if session.page == "playground":
        shown["family"], shown["lead"] = family_of(session, shown), introduction(experiment)
        shown["editing"] = {
            "own": experiment.data == "points" and "edit" not in session.hidden,
            "copiesAtOnce": not len(experiment.points),
            "undo": bool(session.undo.past),
            "redo": bool(session.undo.future),
            "picks": picks,
            "newClass": takes_a_new_class(experiment),
            "positions": experiment.split.positions if experiment.holdout else None,
        }
    return shown


SAME_RUNS = ("overlay", "references", "reveal", *CURVE_FIELDS)
"""Settings that change only how the runs are shown."""


def with_curve(session: Session, drawn: Scene) -> Scene:
    shown = drawn.copy()
    shown["curve"], shown["curveBy"] = session.shown.curve, session.shown.curve_by
    return shown


def family_of(session: Session, shown: Scene) -> str:
    """It changes with all that the slider's previews depend on."""
    e = session.experiment
    fields = {k: v for k, v in e.link().items() if k != "rho"}
    typed = e.rho not in suited(e, SLIDER_RATES) and e.rho
    return f"{zlib.crc32(ascii((fields, typed, STYLE.get())).encode()):x}-{shown['points']['id']:x}"


def extras(session: Session, progress: Progress) -> Iterator[dict[str, object]]:
    """What the player gets after its scene, each with its role. The slow ones come last."""
    if session.desk.seed is not None:
        yield {"role": "seed", "text": str(session.desk.seed)}
    if table := kept(session):
        yield {"role": "kept", **table}
    if session.download:
        name, content = session.download
        yield {
            "role": "file",
            "token": session.download_token,
            "name": name,
            "bytes": memoryview(content),
        }
    with watched(still_working(progress)):
        stops = previews(session, progress)
    if stops:
        yield {"role": "live", "scene": stops}
    with watched(still_working(progress)):
        found = hiding.allowed(offers(session, progress), session.hidden)
    if found:
        yield {"role": "remedies", "id": scene(session, progress)["id"], "offers": found}


def previews(session: Session, progress: Progress) -> Scene | None:
    """The scene for dragging the rate, once the player has asked for it."""
    found, asked = drawn(session, progress), session.previewing
    if not asked or session.page != "playground" or not found.scene["runs"]:
        return None
    shown = live(session.experiment, session.experiment.trial(), *asked, progress)
    shown["family"], session.previewing = family_of(session, found.scene), None
    return shown


def kept(session: Session) -> dict[str, object] | None:
    """What the browser should keep; None while its copy may be the only one."""
    table = keeping.table_to_keep(session.experiment, url_has_rows=session.url_has_rows)
    if table is None:
        return {"text": "", "whole": True} if session.kept else None
    if not session.kept or (session.kept[0] is not table and session.gesture is None):
        session.kept = table, *keeping.kept_text(session.experiment)
    is_run_in_url = session.url_has_rows and bool(session.experiment.linked_points)
    return {"text": session.kept[1], "whole": session.kept[2], "isRunInUrl": is_run_in_url}


def offers(session: Session, progress: Progress) -> list[Offer]:
    """Remedies for the scene on show. They come after it, because trying them takes time."""
    found = drawn(session, progress)
    if found.unsolved and session.gesture is None:
        undecided = found.unsolved.undecided and not session.view.wait
        tried = [Offer(label=_("Take the time to check"), changes={"wait": True})] * undecided
        for offer in remedies(session.experiment, found.unsolved):
            tried += [offer] if offer else []
            progress(1)
        found.offers, found.unsolved = tried, None
    return found.offers or []
