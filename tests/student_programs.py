"""Model-written perceptron homework in student styles, made without reading the checker.

Each program takes (X, y, rho, start, rng), with 0/1 labels and start = [w1, ..., wd, b].
It returns (text, vectors): what it prints, and the weights in it, ordered and rounded as printed.
On some data a fault never shows, so compare a pair's vectors before expecting a complaint.
"""

from functools import partial

import numpy as np

EPOCHS = 60
UPDATES = 600


class Output:
    def __init__(self):
        self.lines = []
        self.vectors = []

    def say(self, line, weights=None, digits=None):
        self.lines.append(line)
        if weights is not None:
            values = [float(v) for v in weights]
            self.vectors.append(values if digits is None else rounded(values, digits))

    def result(self):
        return "\n".join(self.lines) + "\n", self.vectors


def rounded(values, digits):
    return [round(float(v), digits) for v in values]


def shown(array):
    # NumPy rounds as it prints, so read the numbers back.
    return [float(v) for v in str(array).strip("[]").split()]


def dot(a, b):
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def signs(y):
    return [1 if label == 1 else -1 for label in y]


def lists_per_update(X, y, rho, start, rng, fault=None):
    """Separate bias, last; zero is a mistake; prints the start."""
    out = Output()
    w, b = list(start[:-1]), start[-1]
    labels = y if fault == "labels_01_as_y" else signs(y)
    out.say(f"Start: w = {w}, b = {b}", [*w, b])
    updates = 0
    for _ in range(EPOCHS):
        before = updates
        for x, t in zip(X, labels, strict=True):
            if t * (dot(w, x) + b) <= 0 and updates < UPDATES:
                for j in range(len(w)):
                    w[j] += rho * t * x[j]
                if fault != "bias_not_updated":
                    b += rho * t
                updates += 1
                out.say(f"Update {updates}: w = {w}, b = {b}", [*w, b])
        if updates == before:
            break
    return out.result()


def numpy_bias_first(X, y, rho, start, rng, fault=None):
    """Augmented; zero is a mistake; bare arrays per update, with the start."""
    out = Output()
    data = np.hstack([np.ones((len(X), 1)), np.array(X)])
    w = np.array([start[-1], *start[:-1]], dtype=float)
    out.say(str(w), shown(w))
    updates = 0
    for _ in range(EPOCHS):
        before = updates
        for x, t in zip(data, signs(y), strict=True):
            if t * (w @ x) <= 0 and updates < UPDATES:
                w = w - rho * t * x if fault == "flipped_sign" else w + rho * t * x
                updates += 1
                out.say(str(w), shown(w))
        if updates == before:
            break
    return out.result()


def step_per_epoch(X, y, rho, start, rng, fault=None):
    """0/1 error form; zero is positive; 4 decimals, without the start."""
    out = Output()
    w, b = list(start[:-1]), start[-1]
    rate = 1 if fault == "rate_left_out" else rho
    for epoch in range(1, EPOCHS + 1):
        errors = 0
        for x, target in zip(X, y, strict=True):
            error = target - (1 if dot(w, x) + b >= 0 else 0)
            w = [w[j] + rate * error * x[j] for j in range(len(w))]
            b += rate * error
            errors += abs(error)
        out.say(f"Epoch {epoch}: w = {rounded(w, 4)}, b = {b:.4f}", [*w, b], 4)
        if errors == 0:
            out.say(f"Converged after {epoch} epochs")
            break
        if fault == "stops_after_one_epoch":
            break
    return out.result()


def class_double_step(X, y, rho, start, rng):
    """±1 error form, a step of 2·rho; bias first; zero is positive; per epoch."""
    out = Output()

    class Perceptron:
        def __init__(self, eta):
            self.eta = eta
            self.w_ = np.array([start[-1], *start[:-1]], dtype=float)

        def predict(self, x):
            return np.where(np.dot(x, self.w_[1:]) + self.w_[0] >= 0.0, 1, -1)

        def fit(self, data, targets):
            for epoch in range(EPOCHS):
                errors = 0
                for xi, target in zip(data, targets, strict=True):
                    update = self.eta * (target - self.predict(xi))
                    self.w_[1:] += update * xi
                    self.w_[0] += update
                    errors += int(update != 0)
                out.say(f"epoch {epoch} weights: {self.w_} errors: {errors}", shown(self.w_))
                if errors == 0:
                    break

    Perceptron(rho).fit(np.array(X), signs(y))
    return out.result()


def table_per_visit(X, y, rho, start, rng, fault=None):
    """0/1 error form; bias last; zero is negative; 3 decimals."""
    out = Output()
    w = list(start)
    names = [f"w{j}" for j in range(1, len(w))]
    out.say("\t".join(["epoch", "row", *names, "b"]))
    updates = 0
    for epoch in range(1, EPOCHS + 1):
        before = updates
        for i in range(len(X)):
            x = [*X[i], 1.0]
            error = y[i] - (1 if dot(w, x) > 0 else 0)
            for j in range(len(w)):
                rate = 1 if fault == "bias_without_rate" and j == len(w) - 1 else rho
                w[j] += rate * error * x[j]
            updates += abs(error)
            out.say(f"{epoch}\t{i + 1}\t" + "\t".join(f"{v:.3f}" for v in w), w, 3)
            if updates == UPDATES:
                return out.result()
        if updates == before:
            break
    return out.result()


def no_bias_tuples(X, y, rho, start, rng, fault=None):
    """Through the origin; zero is a mistake; per update, without the start."""
    out = Output()
    w = tuple(start[:-1])
    updates = 0
    for _ in range(EPOCHS):
        done = True
        for x, t in zip(X, signs(y), strict=True):
            wrong = t * dot(w, x) <= 0
            if (wrong or fault == "updates_correct_points_too") and updates < UPDATES:
                w = tuple(w[j] + rho * t * x[j] for j in range(len(w)))
                updates += 1
                out.say(str(w), w)
                done = done and not wrong
        if done:
            break
    out.say(f"Number of updates: {updates}")
    return out.result()


def threshold_unit(X, y, rho, start, rng, fault=None):
    """theta = -b; fires at the threshold; per update, with the start."""
    out = Output()
    w, theta = list(start[:-1]), 0.0 - start[-1]
    out.say(f"weights = {rounded(w, 4)}  theta = {theta:.4f}", [*w, theta], 4)
    updates = 0
    for _ in range(EPOCHS):
        before = updates
        for x, target in zip(X, y, strict=True):
            error = target - int(dot(w, x) >= theta)
            if error != 0 and updates < UPDATES:
                w = [w[j] + rho * error * x[j] for j in range(len(w))]
                theta += rho * error if fault == "threshold_moved_like_bias" else -rho * error
                updates += 1
                out.say(f"weights = {rounded(w, 4)}  theta = {theta:.4f}", [*w, theta], 4)
        if updates == before:
            break
    return out.result()


def restart_from_top(X, y, rho, start, rng):
    """Negates class 0; bias last; zero is a mistake; back to row one after an update."""
    out = Output()
    rows = [[t * v for v in [*x, 1.0]] for x, t in zip(X, signs(y), strict=True)]
    w = list(start)
    i = k = 0
    out.say(f"w(0) = {w}", w)
    while i < len(rows) and k < UPDATES:
        if dot(w, rows[i]) > 0:
            i += 1
        else:
            w = [w[j] + rho * rows[i][j] for j in range(len(w))]
            i, k = 0, k + 1
            out.say(f"w({k}) = {w}", w)
    return out.result()


def random_mistake(X, y, rho, start, rng):
    """Any misclassified point; bias first; zero is a mistake; without the start."""
    out = Output()
    data = np.array([[1.0, *x] for x in X])
    t = np.array(signs(y))
    w = np.array([start[-1], *start[:-1]], dtype=float)
    for step in range(1, UPDATES + 1):
        wrong = np.flatnonzero(np.sign(data @ w) != t).tolist()
        if not wrong:
            out.say("No misclassified points left.")
            break
        i = rng.choice(wrong)
        w += rho * t[i] * data[i]
        out.say(f"iter {step}: picked point {i}, w = {w}", shown(w))
    return out.result()


def shuffled_order(X, y, rho, start, rng):
    """A new order each epoch; bias last; zero is negative; per update, with the start."""
    out = Output()
    w = list(start)
    t = signs(y)
    order = list(range(len(X)))
    out.say(f"Initial weights: {rounded(w, 4)}", w, 4)
    updates = 0
    for epoch in range(1, EPOCHS + 1):
        out.say(f"--- Epoch {epoch} ---")
        rng.shuffle(order)
        before = updates
        for i in order:
            x = [*X[i], 1.0]
            if (1 if dot(w, x) > 0 else -1) != t[i] and updates < UPDATES:
                w = [w[j] + rho * t[i] * x[j] for j in range(len(w))]
                updates += 1
                out.say(f"New weights: {rounded(w, 4)}", w, 4)
        if updates == before:
            break
    return out.result()


def batch_numpy(X, y, rho, start, rng):
    """Sums over the mistakes; bias last; zero is a mistake; with the start."""
    out = Output()
    data = np.c_[np.array(X), np.ones(len(X))]
    t = np.array(signs(y))
    w = np.array(start, dtype=float)
    out.say(f"t=0 w={w}", shown(w))
    for step in range(1, EPOCHS + 1):
        wrong = t * (data @ w) <= 0
        if not wrong.any():
            break
        w = w + rho * (t[wrong] @ data[wrong])
        out.say(f"t={step} w={w}", shown(w))
    return out.result()


def batch_csv(X, y, rho, start, rng, fault=None):
    """Batch 0/1 error form; bias first; zero is positive; without the start."""
    out = Output()
    w = [start[-1], *start[:-1]]
    out.say("epoch," + ",".join(f"w{j}" for j in range(len(w))) + ",errors")
    delta = [0.0] * len(w)
    for epoch in range(1, EPOCHS + 1):
        if fault != "batch_sum_not_reset":
            delta = [0.0] * len(w)
        errors = 0
        for row, target in zip(X, y, strict=True):
            x = [1.0, *row]
            error = target - int(dot(w, x) >= 0)
            delta = [delta[j] + error * x[j] for j in range(len(w))]
            errors += abs(error)
        w = [w[j] + rho * delta[j] for j in range(len(w))]
        out.say(f"{epoch}," + ",".join(f"{v:.4f}" for v in w) + f",{errors}", w, 4)
        if errors == 0:
            break
    return out.result()


def final_only(X, y, rho, start, rng):
    """A fixed number of epochs; zero is negative; the bias on its own line."""
    out = Output()
    w, b = np.array(start[:-1], dtype=float), start[-1]
    for _ in range(EPOCHS):
        for x, target in zip(np.array(X), y, strict=True):
            error = target - int(np.dot(w, x) + b > 0)
            w += rho * error * x
            b += rho * error
    out.say(f"Final weights: {w}\nFinal bias: {b}", [*shown(w), b])
    correct = sum(int(np.dot(w, X[i]) + b > 0) == y[i] for i in range(len(X)))
    out.say(f"Accuracy: {100 * correct / len(X):.1f}%")
    return out.result()


def named_weights(X, y, rho, start, rng, fault=None):
    """Add or subtract by class; bias first; zero is a mistake; per epoch, with the start."""
    out = Output()
    w, b = list(start[:-1]), start[-1]

    def report(epoch):
        parts = ", ".join(f"w{j + 1}={v:.3f}" for j, v in enumerate(w))
        out.say(f"After epoch {epoch}: bias={b:.3f}, {parts}", [b, *w], 3)

    report(0)
    for epoch in range(1, EPOCHS + 1):
        changed = False
        for i in range(len(X) - 1 if fault == "last_row_skipped" else len(X)):
            score = dot(w, X[i]) + (0 if fault == "bias_left_out_of_score" else b)
            if y[i] == 1 and score <= 0:
                w = [w[j] + rho * X[i][j] for j in range(len(w))]
                b += rho
                changed = True
            elif y[i] == 0 and score >= 0:
                w = [w[j] - rho * X[i][j] for j in range(len(w))]
                b -= rho
                changed = True
        report(epoch)
        if not changed:
            out.say("Done!")
            break
    return out.result()


def pair(program, fault):
    faulty, mended = partial(program, fault=fault), partial(program)
    faulty.__name__ = fault
    mended.__name__ = f"{fault}_mended"
    return faulty, mended


RIGHT = [
    lists_per_update,
    numpy_bias_first,
    step_per_epoch,
    class_double_step,
    table_per_visit,
    no_bias_tuples,
    threshold_unit,
    restart_from_top,
    random_mistake,
    shuffled_order,
    batch_numpy,
    batch_csv,
    final_only,
    named_weights,
]

FAULTY = [
    pair(lists_per_update, "bias_not_updated"),
    pair(numpy_bias_first, "flipped_sign"),
    pair(step_per_epoch, "rate_left_out"),
    pair(no_bias_tuples, "updates_correct_points_too"),
    pair(lists_per_update, "labels_01_as_y"),
    pair(step_per_epoch, "stops_after_one_epoch"),
    pair(table_per_visit, "bias_without_rate"),
    pair(threshold_unit, "threshold_moved_like_bias"),
    pair(batch_csv, "batch_sum_not_reset"),
    pair(named_weights, "last_row_skipped"),
    pair(named_weights, "bias_left_out_of_score"),
]
