"""A run as a looping GIF, for the terminal, where there is no browser to draw it."""

import io
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from perce.experiment.trial import Trial
from perce.text import UserError, _
from perce.views.exports.figure import COLOURS, Drawing

MAX_FRAMES = 120


def steps_shown(steps: int) -> list[int]:
    """The early steps change the most, so the gaps start small and grow."""
    shown = np.arange(min(steps + 1, MAX_FRAMES))
    return list(shown + ((steps - shown[-1]) * (shown / max(shown[-1], 1)) ** 3).astype(int))


def gif(trial: Trial) -> bytes:
    """At 960 × 540."""
    run, figure = trial.run, Figure((9.6, 5.4), 100, layout="constrained")
    canvas: Any = FigureCanvasAgg(figure)
    drawing = Drawing(trial, figure.add_subplot(), 15)
    if drawing.missing_letters:
        raise UserError(
            "No installed font has “{letters}”: install fonts-noto-cjk (for other scripts, "
            "fonts-noto-core) and clear Matplotlib's font cache, or use --html.",
            letters=drawing.missing_letters[:8],
        )
    title = drawing.axes.set_title(" ", loc="left", **drawing.text)
    canvas.draw()
    figure.set_layout_engine("none")
    still, frames = canvas.copy_from_bbox(figure.bbox), []
    for step in steps_shown(run.steps):
        drawn, errors = drawing.show(run.model_at(step))
        if run.rule.answer != "last" and drawing.flat:
            dashed = {"colors": COLOURS["answer"], "linestyles": "--"}
            drawn += drawing.boundaries(run.answer_at(step), False, **dashed)
        values = {"step": step, "steps": run.steps, "errors": errors}
        title.set_text(_("Step {step:,} of {steps:,}: {errors}", **values))
        if drawing.flat:  # The points and the axes stand still.
            canvas.restore_region(still)
            for artist in (*drawn, title):
                figure.draw_artist(artist)
        else:
            canvas.draw()
        for artist in drawn:
            artist.remove()
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        frames.append(picture.quantize(method=Image.Quantize.FASTOCTREE))

    file, durations = io.BytesIO(), [min(10_000 // len(frames), 700)] * (len(frames) - 1) + [3500]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
