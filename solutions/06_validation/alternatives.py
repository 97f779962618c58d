"""A correct solution that shares no choice with the reference: loops, lists and other draws."""

from collections.abc import Callable
from typing import Any

import numpy as np

from shared.arrays import Matrix, Vector


def holdout_split(n: int, n_val: int, rng: np.random.Generator) -> list[list[int]]:
    train = list(range(n))
    val = [train.pop(rng.integers(len(train))) for _ in range(n_val)]
    return [train, sorted(val)]


def kfold_indices(n: int, k: int, rng: np.random.Generator) -> tuple[list[int], ...]:
    order = np.argsort(rng.random(n)).tolist()
    return tuple(sorted(order[start::k]) for start in reversed(range(k)))


def cross_validation_error(learner: Callable[..., Vector], X: Matrix, y: Vector, folds: Any) -> Any:
    total = 0.0
    for fold in reversed(folds):
        train = [i for i in reversed(range(len(y))) if i not in fold]
        everywhere = learner([X[i] for i in train], [y[i] for i in train], X)
        total += sum((y[i] - everywhere[i]) ** 2 for i in fold)
    return np.array(total / len(y))


def loocv_error(learner: Callable[..., Vector], X: Matrix, y: Vector) -> float:
    total = 0.0
    for i in range(len(y)):
        rows, targets = np.roll(X, -i, axis=0), np.roll(y, -i)
        total += (learner(rows[1:], targets[1:], rows[:1])[0] - targets[0]) ** 2
    return total / len(y)


def loocv_ridge(X: Matrix, y: Vector, lam: float) -> float:
    values, V = np.linalg.eigh(X.T @ X)
    Z = X @ V / np.sqrt(values + lam)
    weights = y @ Z
    misses = [(t - z @ weights) / (1 - z @ z) for z, t in zip(Z, y, strict=True)]
    return sum(miss**2 for miss in misses) / len(y)


def select_model(learners: list[Callable[..., Vector]], X: Matrix, y: Vector, folds: Any) -> Any:
    best, lowest = None, np.inf
    for i in reversed(range(len(learners))):
        error = cross_validation_error(learners[i], X, y, folds)
        if error <= lowest:
            best, lowest = np.int64(i), error
    return best
