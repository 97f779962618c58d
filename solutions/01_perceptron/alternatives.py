"""A correct solution that shares no choice with the reference: loops, other picks, other ties."""

import numpy as np

from shared.arrays import Array, Matrix, Vector


def predict(w: Vector, X: Matrix) -> list[int]:
    return [1 if np.dot(w, x) > 0 else -1 for x in X]


def error_rate(w: Vector, X: Matrix, y: Vector) -> Array:
    right = sum(guess == label for guess, label in zip(predict(w, X), y, strict=True))
    return np.array(1 - right / len(y))


def pla(X: Matrix, y: Vector, max_updates: int) -> list[list[float] | np.int64]:
    w, updates, changed = np.zeros(len(X[0])), 0, True
    while changed:
        changed = False
        for i in reversed(range(len(y))):
            if updates < max_updates and y[i] * np.dot(w, X[i]) <= 0:
                w += y[i] * X[i]
                updates, changed = updates + 1, True
    return [list(w), np.int64(updates)]


def pocket(X: Matrix, y: Vector, max_updates: int, rng: np.random.Generator) -> Vector:
    seen = [np.zeros(len(X[0]))]
    while len(seen) <= max_updates:
        shuffled = (i for i in rng.permutation(len(y)) if y[i] * np.dot(seen[-1], X[i]) <= 0)
        i = next(shuffled, None)
        if i is None:
            break
        seen.append(seen[-1] + y[i] * X[i])
    return min(reversed(seen), key=lambda w: float(error_rate(w, X, y)))


def mistake_bound(w: Vector, X: Matrix, y: Vector) -> float:
    return max(x @ x for x in X) * (w @ w) / min((x @ w) ** 2 for x in X)
