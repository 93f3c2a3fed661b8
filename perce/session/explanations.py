"""What each control means, for someone who is new to the subject."""

from perce.text import N_, translated

EXPLANATIONS = {
    "data": N_(
        "The examples that the perceptron learns from. Each is a point with a class. Choose "
        "My points to click your own."
    ),
    "features": N_("The measurements that the perceptron gets for each point."),
    "x": N_("A feature is one measurement of each point. This one is x₁, on the horizontal axis."),
    "y": N_("The feature x₂, on the vertical axis. The menu also offers more or fewer features."),
    "classes": N_("The groups that the perceptron must tell apart."),
    "neg": N_("The class whose points should get a negative score. Its label is y = {NEG}."),
    "pos": N_("The class whose points should get a positive score. Its label is y = {POS}."),
    "n": N_("How many points to generate."),
    "noise": N_("More noise mixes the classes more."),
    "seed": N_("Another seed gives other random points."),
    "holdout": N_(
        "These points are kept out of training. Their errors show how well the result works "
        "on new data."
    ),
    "variant": N_(
        "The learning rule. Online is the usual perceptron: it looks at one point at a time, and "
        "updates the weights at once if that point is misclassified."
    ),
    "rho": N_("The size of each update. With a larger ρ, one mistake changes the weights more."),
    "start": N_(
        "The weights before any learning. There is one for each feature, and the bias b, which "
        "moves the line without turning it."
    ),
    "schedule": N_("Whether the learning rate stays the same, or gets smaller with each epoch t."),
    "epochs": N_("An epoch is one pass through all the points. Training stops after this many."),
    "standardise": N_(
        "Shift and scale each feature to a mean of 0 and a standard deviation of 1. Learning is "
        "often much faster then."
    ),
    "order": N_("The order in which the rule looks at the points. It can change the final line."),
    "run_seed": N_("Another seed gives another random order or start."),
    "on_line": N_("What counts when the score is exactly 0. Books differ on this."),
    "tolerance": N_(
        "The default gives the result that you get by hand. With 0, the computer's rounding "
        "errors can decide whether a point is on the line."
    ),
    "margin": N_("A point also causes an update if y·(w·x) is not above this number."),
    "kernel": N_("A measure of how similar two points are. It lets the boundary curve."),
    "degree": N_("The highest power of the features in the boundary."),
    "gamma": N_("With a larger gamma, each point affects only a smaller area around it."),
    "multiclass": N_(
        "Argmax: the highest score wins. On a mistake, the point's class gains and its best "
        "rival loses. One against the rest: each class learns its own two-class line."
    ),
    "lift": N_(
        "New features, computed from the two on the plot. A flat boundary among the new "
        "features is a curve on the plot."
    ),
    "bias": N_(
        "It moves the line without turning it. Without it, the line goes through the origin."
    ),
    "stop_early": N_("If this is off, training goes on to the epoch limit."),
    "rates": N_("Type learning rates, with commas between them. Each gets its own run."),
    "measure": N_("What the bars count for each run."),
    "references": N_("Lines found by other methods, to compare with."),
}


def explanation(name: str) -> str | None:
    return translated(EXPLANATIONS[name]) if name in EXPLANATIONS else None
