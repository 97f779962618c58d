"""Power iteration: eigenvectors from nothing but matrix-vector products."""

from collections.abc import Callable

import numpy as np

from shared.arrays import Matrix, Vector


def rayleigh_quotient(A: Matrix, v: Vector) -> float:
    """Return vᵀAv / vᵀv, which is the eigenvalue if v is an eigenvector.

    Banned: eig, eigh, eigvals, eigvalsh, svd, svdvals.

    Args:
        A: symmetric, shape (d, d).
        v: shape (d,). It is not zero, but need not be a unit vector.
    """
    return float(v @ A @ v / (v @ v))


def power_iteration(
    A: Matrix, rng: np.random.Generator, tol: float = 1e-10, max_iter: int = 10_000
) -> tuple[float, Vector, bool]:
    """Find the eigenvalue of largest magnitude, by repeating v ← Av/‖Av‖ from a random start.

    Banned: eig, eigh, eigvals, eigvalsh, svd, svdvals.

    Args:
        A: symmetric and not all zero, shape (d, d).
        rng: the source of the start, which has normal entries.
        tol: stop as soon as ‖Av − λv‖ ≤ tol·|λ|, where λ is v's Rayleigh quotient.
        max_iter: the most steps to take, at least 1.

    Returns:
        (value, vector, converged): λ with its sign, the unit vector v of shape (d,), and True.
        If the steps run out first, the last estimate and False.
    """
    return _iterate(lambda v: A @ v, rng.normal(size=len(A)), tol, max_iter)


def deflate(A: Matrix, value: float, vector: Vector) -> Matrix:
    """Return A − value·vvᵀ, in which v's eigenvalue is 0 and the others are as they were.

    Banned: eig, eigh, eigvals, eigvalsh, svd, svdvals.

    Args:
        A: symmetric, shape (d, d).
        value: any one of its eigenvalues.
        vector: a unit eigenvector v for that value, shape (d,).

    Returns:
        Shape (d, d).
    """
    return A - value * np.outer(vector, vector)


def top_eigenpairs(A: Matrix, k: int, rng: np.random.Generator) -> tuple[Vector, Matrix]:
    """Return the k largest eigenvalues of A, and their eigenvectors.

    Banned: eig, eigh, eigvals, eigvalsh, svd, svdvals.

    Args:
        A: symmetric and positive semidefinite, shape (d, d). Each of its top k eigenvalues is
            positive, and at least 1.1 times the next.
        k: how many to return, from 1 to d.
        rng: the source of every start.

    Returns:
        (values, V): shape (k,), largest first, and shape (d, k), with orthonormal columns.
        Column j goes with values[j], and may have either sign.
    """
    values, vectors = [], []
    for _ in range(k):
        value, vector, _converged = power_iteration(A, rng)
        values.append(value)
        vectors.append(vector)
        A = deflate(A, value, vector)
    return np.array(values), np.column_stack(vectors)


def top_component(X: Matrix, rng: np.random.Generator) -> tuple[float, Vector]:
    """Return the top eigenvalue and eigenvector of X's covariance, without forming a (d, d) matrix.

    The covariance divides by n. Its top eigenvalue is positive, and at least 1.1 times the next.

    Banned: eig, eigh, eigvals, eigvalsh, svd, svdvals.

    Args:
        X: one example a row, not centred, shape (n, d). d may be 50,000.
        rng: the source of the start.

    Returns:
        (variance, v): a number, and a unit vector of either sign, shape (d,).
    """
    n, d = X.shape
    centred = X - X.mean(axis=0)
    start = rng.normal(size=(d,))
    variance, v, _converged = _iterate(lambda v: centred.T @ (centred @ v) / n, start)
    return variance, v


def _iterate(
    times: Callable[[Vector], Vector], start: Vector, tol: float = 1e-10, max_iter: int = 10_000
) -> tuple[float, Vector, bool]:
    """Run power iteration on the matrix A for which `times(v)` is Av."""
    Av = times(start)
    for _ in range(max_iter):
        v = Av / np.linalg.norm(Av)
        Av = times(v)
        value = float(v @ Av)
        if np.linalg.norm(Av - value * v) <= tol * abs(value):
            return value, v, True
    return value, v, False
