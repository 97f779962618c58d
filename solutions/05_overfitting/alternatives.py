"""A correct solution that shares no choice with the reference: loops, lists and other solvers."""

import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from shared.arrays import Matrix, Vector


def polynomial_features(x: Vector, degree: int) -> list[list[float]]:
    rows = [[1.0] for _ in x]
    for row, value in zip(rows, x, strict=True):
        for _ in range(degree):
            row.append(row[-1] * value)
    return rows


def ridge(X: Matrix, y: Vector, lam: float) -> list[float]:
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return list(Vt.T @ (s / (s**2 + lam) * (U.T @ y)))


def fit_errors(
    x: Vector, y: Vector, x_test: Vector, y_test: Vector, degree: int, lam: float
) -> Vector:
    polynomial = np.polynomial.Polynomial(ridge(np.array(polynomial_features(x, degree)), y, lam))
    return np.array(
        [statistics.fmean((b - polynomial(a)) ** 2) for a, b in [(x, y), (x_test, y_test)]]
    )


def bias_variance(predictions: Matrix, target: Vector) -> list[float]:
    variance = statistics.fmean(statistics.pvariance(point) for point in predictions.T.tolist())
    return [np.mean((predictions - target) ** 2) - variance, variance]


def drop_outliers(w: Vector, X: Matrix, y: Vector, threshold: float) -> list[Any]:
    far = [i for i in range(len(y)) if abs(y[i] - np.dot(X[i], w)) > threshold]
    return [np.delete(X, far, axis=0).tolist(), np.delete(y, far).tolist()]


def add_hints(X: Matrix, y: Vector, transform: Callable[[Matrix], Matrix]) -> list[Any]:
    return [[*X, *(transform(x[None, :])[0] for x in X)], 2 * list(y)]
