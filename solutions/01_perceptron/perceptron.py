"""The perceptron: a linear classifier that learns by correcting one mistake at a time."""

import numpy as np

from shared.arrays import Matrix, Vector


def predict(w: Vector, X: Matrix) -> Vector:
    """Return each example's predicted label: +1 where w·x > 0, and otherwise −1.

    Args:
        w: weights, shape (d,).
        X: one example a row, shape (n, d).

    Returns:
        Shape (n,). A score of exactly 0 gives −1.
    """
    return np.where(X @ w > 0, 1.0, -1.0)


def error_rate(w: Vector, X: Matrix, y: Vector) -> float:
    """Return the share of examples whose prediction is not their label, from 0 to 1.

    Args:
        w: weights, shape (d,).
        X: one example a row, shape (n, d).
        y: labels, each +1 or −1, shape (n,).
    """
    return float(np.mean(predict(w, X) != y))


def pla(X: Matrix, y: Vector, max_updates: int) -> tuple[Vector, int]:
    """Run the perceptron learning algorithm from w = 0.

    An update adds y·x to w, for any one example with y·(w·x) ≤ 0. Stop when there is no such
    example, or after `max_updates` updates.

    Args:
        X: one example a row, shape (n, d).
        y: labels, each +1 or −1, shape (n,).
        max_updates: the most updates to make, 0 or more.

    Returns:
        (w, updates): the last weights, shape (d,), and the number of updates made.
    """
    w = np.zeros(X.shape[1])
    for updates in range(max_updates):
        mistakes = _mistakes(w, X, y)
        if len(mistakes) == 0:
            return w, updates
        i = mistakes[0]
        w = w + y[i] * X[i]
    return w, max_updates


def pocket(X: Matrix, y: Vector, max_updates: int, rng: np.random.Generator) -> Vector:
    """Run PLA with random choices, and return the weights of lowest error rate that it meets.

    Start, update and stop as `pla` does, but let `rng` choose among the examples with
    y·(w·x) ≤ 0. Every w on the way is a candidate, the first (w = 0) and the last included.

    Args:
        X: one example a row, shape (n, d).
        y: labels, each +1 or −1, shape (n,).
        max_updates: the most updates to make, 0 or more.
        rng: the only source of randomness.

    Returns:
        Shape (d,). If several candidates tie, any one of them.
    """
    w = np.zeros(X.shape[1])
    best, least_error = w, error_rate(w, X, y)
    for _ in range(max_updates):
        mistakes = _mistakes(w, X, y)
        if len(mistakes) == 0:
            break
        i = rng.choice(mistakes)
        w = w + y[i] * X[i]
        error = error_rate(w, X, y)
        if error < least_error:
            best, least_error = w, error
    return best


def mistake_bound(w: Vector, X: Matrix, y: Vector) -> float:
    """Return (R/ρ)², a limit on the number of updates that PLA can make on this data.

    R is the largest ‖x‖, and the margin ρ is the smallest y·(w·x) / ‖w‖. Do not round.

    Args:
        w: weights of any length that separate the data, shape (d,): every y·(w·x) > 0.
        X: one example a row, shape (n, d).
        y: labels, each +1 or −1, shape (n,).
    """
    radius = np.max(np.linalg.norm(X, axis=1))
    margin = np.min(y * (X @ w)) / np.linalg.norm(w)
    return float((radius / margin) ** 2)


def _mistakes(w: Vector, X: Matrix, y: Vector) -> Vector:
    """Return the indices of the examples that lie on the boundary or on its wrong side."""
    return np.flatnonzero(y * (X @ w) <= 0)
