"""A correct solution that shares no choice with the reference: loops, lists and other solvers."""

import numpy as np

from shared.arrays import Array, Matrix, Vector


def squared_error(w: Vector, X: Matrix, y: Vector) -> Array:
    return np.array(
        sum((np.dot(w, x) - target) ** 2 for x, target in zip(X, y, strict=True)) / len(X)
    )


def gradient(w: Vector, X: Matrix, y: Vector) -> list[float]:
    total = np.zeros(len(w))
    for x, target in zip(X, y, strict=True):
        total += 2 * (np.dot(w, x) - target) * x
    return list(total / len(X))


def hessian(X: Matrix) -> Matrix:
    return np.mean([2 * np.outer(x, x) for x in X], axis=0)


def normal_equations(X: Matrix, y: Vector) -> Vector:
    return np.linalg.pinv(X).dot(y)


def hat_matrix(X: Matrix) -> Matrix:
    return np.column_stack([X @ normal_equations(X, unit) for unit in np.eye(len(X))])
