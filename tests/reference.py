"""The rules again, slowly and in exact rational arithmetic. It shares no code with the trainer."""

from fractions import Fraction
from math import isqrt


def exact(value):
    return Fraction(str(value))


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def wrong(score, label, on_line="mistake"):
    if score == 0:
        return {"mistake": True, "positive": label < 0, "negative": label > 0}[on_line]
    return (score > 0) != (label > 0)


def appended(X):
    return [[*map(exact, row), Fraction(1)] for row in X]


def errors(X, y, w, on_line="mistake"):
    return sum(wrong(dot(w, x), label, on_line) for x, label in zip(appended(X), y, strict=True))


def primal(X, y, w, rho, epochs, *, batch=False, decay=False, on_line="mistake", margin=0):
    """Every weight vector, the rows picked, and whether a clean pass came within `epochs`."""
    rows, history, picked = appended(X), [list(map(exact, w))], []
    for t in range(1, epochs + 1):
        rate = exact(rho) / (t if decay else 1)
        frozen, clean = history[-1], True
        w = frozen
        for i, (x, label) in enumerate(zip(rows, y, strict=True)):
            score = dot(frozen if batch else w, x)
            if label * score <= exact(margin) if margin else wrong(score, label, on_line):
                w = [old + rate * label * value for old, value in zip(w, x, strict=True)]
                clean = False
                if not batch:
                    history.append(w)
                    picked.append(i)
        if clean:
            return history, picked, True
        if batch and w != frozen:
            history.append(w)
    return history, picked, False


def dual(X, y, rho, epochs, kernel):
    """The rows picked, α and b, with every score summed afresh from the kernel."""
    rows = [row[:-1] for row in appended(X)]
    alpha, b, picked = [Fraction(0)] * len(rows), Fraction(0), []
    for _ in range(epochs):
        for i, x in enumerate(rows):
            score = b + sum(a * y[j] * kernel(rows[j], x) for j, a in enumerate(alpha) if a)
            if wrong(score, y[i]):
                alpha[i] += exact(rho)
                b += exact(rho) * y[i]
                picked.append(i)
    return picked, alpha, b


def lead(W, x, own):
    """A row's own score less its best rival's, and that rival: the first, of equals."""
    scores = [dot(w, x) for w in W]
    rival = max((k for k in range(len(W)) if k != own), key=scores.__getitem__)
    return scores[own] - scores[rival], rival


def loses(s, own, rival, first):
    return s < 0 or (s == 0 and not (first and own < rival))


def class_errors(X, y, W, first=False):
    return sum(
        loses(s, own, rival, first)
        for x, own in zip(appended(X), y, strict=True)
        for s, rival in [lead(W, x, own)]
    )


def argmax(X, y, W, rho, epochs, *, batch=False, decay=False, first=False, margin=0, bias=True):
    """Every set of weights, and each step's row and rival."""
    rows = [[*x[:-1], Fraction(bias)] for x in appended(X)]
    history, steps = [[list(map(exact, w)) for w in W]], []
    for t in range(1, epochs + 1):
        rate, frozen = exact(rho) / (t if decay else 1), history[-1]
        W = frozen
        for i, (x, own) in enumerate(zip(rows, y, strict=True)):
            s, rival = lead(frozen if batch else W, x, own)
            if s <= exact(margin) if margin else loses(s, own, rival, first):
                signs = [int(k == own) - int(k == rival) for k in range(len(W))]
                W = [
                    [a + rate * sign * b for a, b in zip(w, x, strict=True)]
                    for w, sign in zip(W, signs, strict=True)
                ]
                if not batch:
                    history.append(W)
                    steps.append((i, rival))
        if batch and frozen != W:
            history.append(W)
    return history, steps


def standardise(X):
    """Return the standardised rows as fractions. A square root is rounded to 250 digits."""
    columns = []
    for column in zip(*X, strict=True):
        values = list(map(exact, column))
        mean = sum(values) / len(values)
        variance = sum((value - mean) ** 2 for value in values) / len(values) or Fraction(1)
        root = isqrt(variance.numerator * variance.denominator * 10**500)
        deviation = Fraction(root, variance.denominator * 10**250)
        columns.append([(value - mean) / deviation for value in values])
    return [list(row) for row in zip(*columns, strict=True)]


def get_sign(score):
    """A score below 10⁻¹⁵⁰ is the rounding of `standardise`."""
    return 0 if abs(score) < Fraction(1, 10**150) else 1 if score > 0 else -1


def train_dual(products, y, rho, epochs, start_scores, sample_weights, *, batch, decay, on_line):
    """Return the scores of all rows after each visit, and the rows picked.

    A step on row i adds its coefficient times `products[i]` to the scores. These may go on, past
    the training rows, to other rows.
    """
    scores, scores_by_visit, picked = list(start_scores), [], []
    for epoch in range(1, epochs + 1):
        rate, epoch_scores = exact(rho) / (epoch if decay else 1), scores
        for i, label in enumerate(y):
            if wrong(get_sign((epoch_scores if batch else scores)[i]), label, on_line):
                coefficient = rate * label * exact(sample_weights[i])
                scores = [s + coefficient * p for s, p in zip(scores, products[i], strict=True)]
                picked.append(i)
            scores_by_visit.append(scores)
    return scores_by_visit, picked
