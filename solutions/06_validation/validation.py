"""Validation: estimating the test error from the training data, and choosing a model by it."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from shared.arrays import Matrix, Vector

Learner: TypeAlias = Callable[[Matrix, Vector, Matrix], Vector]


def holdout_split(n: int, n_val: int, rng: np.random.Generator) -> tuple[Vector, Vector]:
    """Split the indices 0 to n − 1 at random into a training set and a validation set.

    Args:
        n: the number of examples.
        n_val: how many to hold out, from 1 to n − 1. Every set of that size is equally likely.
        rng: the only source of randomness.

    Returns:
        (train, val): integer arrays of shapes (n − n_val,) and (n_val,), each in any order.
    """
    order = rng.permutation(n)
    return order[n_val:], order[:n_val]


def kfold_indices(n: int, k: int, rng: np.random.Generator) -> list[Vector]:
    """Shuffle the indices 0 to n − 1, and share them among k folds as evenly as possible.

    Args:
        n: the number of examples.
        k: the number of folds, from 2 to n.
        rng: the only source of randomness.

    Returns:
        A list of k integer arrays, whose sizes differ by at most one. Each index is in just one.
    """
    return np.array_split(rng.permutation(n), k)


def cross_validation_error(learner: Learner, X: Matrix, y: Vector, folds: list[Vector]) -> float:
    """Predict each fold from the others, and return the mean squared error of all n predictions.

    Args:
        learner: `learner(X_train, y_train, X_new)` returns shape (m,) for X_new of shape (m, d).
        X: one example a row, shape (n, d).
        y: targets, shape (n,).
        folds: two or more integer arrays, of any sizes but 0. Each index is in just one.
    """
    predictions = np.empty(len(y))
    for fold in folds:
        train = np.delete(np.arange(len(y)), fold)
        predictions[fold] = learner(X[train], y[train], X[fold])
    return float(np.mean((predictions - y) ** 2))


def loocv_error(learner: Learner, X: Matrix, y: Vector) -> float:
    """Predict each example from all the others, and return the mean squared error.

    Args:
        learner: `learner(X_train, y_train, X_new)` returns shape (m,) for X_new of shape (m, d).
        X: one example a row, shape (n, d), with n at least 2.
        y: targets, shape (n,).
    """
    return cross_validation_error(learner, X, y, [np.array([i]) for i in range(len(y))])


def loocv_ridge(X: Matrix, y: Vector, lam: float) -> float:
    """Return ridge regression's leave-one-out error, from one fit and the hat matrix's diagonal.

    Ridge minimises ‖Xw − y‖² + λ‖w‖². This is tested at n = 6,000 and d = 120, where n fits
    would take too long.

    Args:
        X: one example a row, shape (n, d), with n at least 2. If `lam` is 0, it has full column
            rank whichever row is left out.
        y: targets, shape (n,).
        lam: the penalty λ, 0 or more.
    """
    _, d = X.shape
    to_weights = np.linalg.solve(X.T @ X + lam * np.eye(d), X.T)
    residual = X @ (to_weights @ y) - y
    leverage = np.sum(X * to_weights.T, axis=1)  # the diagonal of H = X @ to_weights
    return float(np.mean((residual / (1 - leverage)) ** 2))


def select_model(learners: list[Learner], X: Matrix, y: Vector, folds: list[Vector]) -> int:
    """Return the index of the learner with the lowest cross-validation error, the first on a tie.

    Args:
        learners: one or more learners.
        X: one example a row, shape (n, d).
        y: targets, shape (n,).
        folds: as for `cross_validation_error`. Every learner is judged on these same folds.
    """
    return int(np.argmin([cross_validation_error(learner, X, y, folds) for learner in learners]))
