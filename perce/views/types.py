"""What Python sends to the player. CI checks the player against these types."""

from typing import Any, Literal, NotRequired, TypedDict

from numpy.typing import NDArray

from perce.lab.remedies import Changes, Offer

Numbers = NDArray[Any]
Unit = Literal["step", "visit", "epoch", "run"]
Side = Literal["curve", "explain", "neuron"]
Plotly = dict[str, Any]
"""Part of a Plotly figure. A colour such as "$accent" names an entry of the palette."""


class Points(TypedDict):
    id: int
    X: Numbers
    """Row by row, in the original units."""
    labels: Numbers
    training: int
    """The first so many are training points; the others are held out."""
    few: bool
    """Few enough to edit, and on a plane."""
    features: list[str]
    classes: list[str]
    side: int
    """Of the picture that each row is, or 0."""
    target: Numbers | None
    """The line that gave the labels."""


class Plan(TypedDict):
    """As in learn/plan.py."""

    rho: float
    decay: float
    margin: float
    onLine: float
    rounding: float
    tidyMask: int
    exact: bool
    tieResolution: float


class Log(TypedDict):
    """The steps, from which the player adds up the weights. See learn/history.py."""

    start: Numbers
    """The rows VALUE, ERROR, SCALE and REACH of learn/rounding.py, end to end."""
    units: Numbers
    gaps: Numbers
    """The visits from each step to the next."""
    picked: NotRequired[Numbers]
    """The row of each step. In the rows' own order it follows from the visits, and is left out."""
    loses: NotRequired[Numbers]
    """With many classes, the one that each step takes from, or −1."""
    totals: NotRequired[Numbers]
    factors: NotRequired[Numbers]
    sampleWeights: NotRequired[Numbers]
    """One for each training row, if the run has them."""


class Curve(TypedDict):
    errors: Numbers
    steps: NotRequired[Numbers]
    """Where the errors are not those of every step."""
    answer: NotRequired[Numbers]
    held: NotRequired[Numbers]
    """The answer's errors on the training points, and on the held-out ones."""


class Series(TypedDict):
    x: Numbers
    y: Numbers


class Preview(TypedDict):
    """One stop of the rate's slider: how its run ends, and the curve that is on show."""

    rho: float
    steps: int
    epochs: int
    errors: int
    lines: list[Series]


class Lift(TypedDict):
    names: list[str]
    terms: list[tuple[int, int, int]]
    """How much each new feature has of x₁², x₁·x₂ and x₂²."""
    values: Numbers
    """Row by row, as Python worked them out."""


class Scaling(TypedDict):
    """As `Scaling`, `Grid` and `Moments` in learn/scaling.py, with one entry for each feature."""

    centre: Numbers
    spread: Numbers
    scales: Numbers
    origins: Numbers
    offsets: Numbers
    spreads: Numbers
    isDecimal: bool
    moments: NotRequired[list[list[str]]]
    """In an exact run, the multiplier, the total and the square, as decimal digits."""


class Kernel(TypedDict):
    """As in learn/kernels.py."""

    degree: int
    gamma: float
    isShifted: bool


class Visited(TypedDict):
    repeats: bool
    rows: Numbers


class Stills(TypedDict):
    """The answers of separate runs. Tick k shows row `index[k]` of `weights`."""

    weights: Numbers
    index: Numbers


class Recording(TypedDict):
    name: str
    variant: str
    """Its name on screen."""
    mode: Literal["row", "batch", "dual"]
    answer: Literal["last", "best", "mean", "vote"]
    steps: int
    epochs: int
    stop: str
    plan: Plan
    log: Log
    visitsPerEpoch: int
    visitCount: int
    curve: Curve
    loss: str
    """Its name in learn/losses.py."""
    losses: NotRequired[Series]
    """By step, for a rule whose curves offer the loss."""
    formula: NotRequired[str]
    """A relative's c, with {rate}, {s} and {x_squared} to fill in."""
    bias: bool
    multiclass: str | None
    ends: Numbers
    """The visit at which the mean ends; in one against the rest, one for each class."""
    pockets: NotRequired[list[Numbers]]
    """The steps whose weights went into the pocket; likewise one list, or one for each class."""
    lift: NotRequired[Lift]
    scaling: NotRequired[Scaling]
    kernel: NotRequired[Kernel]
    stills: NotRequired[Stills]
    visited: NotRequired[Visited]
    gram: NotRequired[Numbers]
    code: NotRequired[list[tuple[str, str]]]
    """Pseudocode, as each line's role and text."""


class Track(TypedDict):
    """Where each tick lies on a chart."""

    x: Numbers
    y: NotRequired[Numbers]
    trail: NotRequired[bool]


class Reference(TypedDict):
    name: str
    w: Numbers


class PanelSpec(TypedDict, total=False):
    kind: Literal[
        "data",
        "space",
        "scores",
        "bars",
        "pictures",
        "digit",
        "pad",
        "confusion",
        "losses",
        "weights",
        "chart",
    ]
    title: str
    runs: list[int]
    opens: int | Literal["tick"]
    """Which of the scene's `opens` its button uses."""
    hulls: list[Numbers]
    directions: list[Numbers]
    """The points' main directions, longest first, each as long as their spread along it."""
    references: list[Reference]
    window: list[tuple[float, float]]
    traces: list[Plotly]
    layout: Plotly
    track: Track
    browse: Literal["x", "xy", "bar"]
    """The pointer moves the playhead along these axes, or from bar to bar."""
    reading: Literal["loss", "y"]


class ClockSpec(TypedDict):
    unit: Unit
    length: int
    labels: NotRequired[list[str]]


class Editing(TypedDict):
    own: bool
    """Only the user's own points can be edited."""
    copiesAtOnce: bool
    """Whether "Edit a copy" would replace no points, and so ask nothing."""
    undo: bool
    redo: bool
    picks: int
    newClass: bool
    """Whether a click may start a further class."""
    positions: Numbers | None


class LessonSpec(TypedDict):
    name: str
    title: str
    text: str
    question: str
    answer: str
    """These three are HTML."""
    labels: list[str]
    run: int
    revealed: bool
    previous: str
    next: str
    """The names of its neighbours, or nothing."""


class Views(TypedDict):
    """The page's tabs, which presenter mode covers."""

    value: str
    options: dict[str, str]


class Wording(TypedDict):
    """See text/style.py."""

    language: str
    languages: dict[str, str]
    notation: dict[str, str]
    rewrites: list[tuple[str, str]]


class UnusedData(TypedDict):
    """The parts of the user's table that the run does not use, and which are checked in Share."""

    columns: list[str]
    columnsChecked: list[bool]
    rowCount: int
    hasOtherClasses: bool
    rowsChecked: bool


class Extras(TypedDict, total=False):
    start: int
    """Open paused at this tick; otherwise play."""
    verdict: str
    """Why the run stopped, shown at its end."""
    finding: str
    """Shown all the time."""
    hint: str
    """Why there is no run."""
    advice: str
    """Follows whatever else the caption says."""
    curve: str
    curveBy: str
    """Which curve to show, and along what. Empty leaves it to the player."""
    offers: list[Offer]
    opens: list[Changes]
    """What turns the experiment into each run, by run or by tick."""
    table: list[list[str]]
    bound: float
    """Novikoff's bound on the steps."""
    lead: str
    """What must be known to read the plots. It stands above them."""
    side: Side
    """What a lesson shows beside its plot."""
    asked: int
    """In practice, the point in question, or −1. Rings would give the answer away."""
    lesson: LessonSpec
    views: Views
    editing: Editing
    previews: list[Preview]
    """For the scene that is shown while the rate is dragged, one for each tick."""
    family: str
    """Equal for scenes that differ only in the rate."""
    unfinished: bool
    """Python is still working, and will send more of the same runs."""
    hidden: list[str]
    """The names of the controls to leave out."""
    notice: str
    id: str
    """Equal for scenes of the same runs, between which the playhead stays put."""
    link: str
    """For the address bar. Long points follow a #."""
    shared: str | None
    """For Share, with a file's rows. None if `link` will do; absent if the rows are too many."""
    unusedData: UnusedData
    awaiting: bool
    """The address lacks the points, so the browser should send any that it has."""
    session: str
    ack: int
    """The last message that this scene answers."""


class Scene(Extras):
    layout: Literal["single", "grid", "gallery", "theory", "live"]
    wording: Wording
    palette: dict[str, dict[str, str]]
    points: Points
    runs: list[Recording]
    panels: list[PanelSpec]
    clock: ClockSpec
