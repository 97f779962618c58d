"""A correct solution that shares no choice with the reference: other signs, bases and solvers."""

import numpy as np

from shared.arrays import Array, Matrix, Vector


def principal_components(X: Matrix, k: int, center: bool = True) -> tuple[list[complex], Matrix]:
    rows = X - np.average(X, axis=0) if center else X
    # The solver for general matrices: no order, and complex numbers where rounding calls for them.
    values, vectors = np.linalg.eig(sum(np.outer(x, x) for x in rows) / len(X))
    order = sorted(range(len(values)), key=lambda j: values[j].real, reverse=True)[:k]
    columns = [(-1) ** place * vectors[:, j] for place, j in enumerate(order, start=1)]
    return [values[j] for j in order], np.column_stack(columns)


def project(X: Matrix, mean: Vector, V: Matrix) -> list[list[float]]:
    return [[np.dot(x, v) - np.dot(mean, v) for v in V.T] for x in X]


def reconstruct(Z: Matrix, mean: Vector, V: Matrix) -> list[Vector]:
    return [sum((amount * v for amount, v in zip(z, V.T, strict=True)), mean) for z in Z]


def reconstruction_error(X: Matrix, mean: Vector, V: Matrix) -> Array:
    lost = [np.sum((x - mean) ** 2) - np.sum((V.T @ (x - mean)) ** 2) for x in X]
    return np.array(sum(lost) / len(lost))


def variance_accounted(cov: Matrix, W: Matrix) -> float:
    return float(np.sum(cov * (W @ W.T)))


def whiten(X: Matrix) -> Matrix:
    root = np.linalg.cholesky(np.atleast_2d(np.cov(X, rowvar=False, ddof=0)))
    return -np.linalg.solve(root, (X - X.mean(axis=0)).T).T


def pcr(X: Matrix, y: Vector, k: int) -> tuple[list[float], Array]:
    V = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:k].T
    *weights, intercept = np.linalg.lstsq(np.column_stack([X @ V, np.ones(len(X))]), y)[0]
    return list(V @ weights), np.array(intercept)
