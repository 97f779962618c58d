"""A correct solution that shares no choice with the reference: other starts, orders and methods."""

import math

import numpy as np

from shared.arrays import Array, Matrix, Vector


def rayleigh_quotient(A: Matrix, v: Vector) -> Array:
    unit = v / math.hypot(*v)
    return np.array(sum(a * unit[i] * unit[j] for (i, j), a in np.ndenumerate(A)))


def power_iteration(
    A: Matrix, rng: np.random.Generator, tol: float = 1e-10, max_iter: int = 10_000
) -> tuple[float, list[float], np.bool_]:
    """Test before stepping, so that the value returned is one step older than the vector."""
    v = -np.array([rng.standard_normal() for _ in A])[::-1]
    v /= math.hypot(*v)
    for _ in range(max_iter):
        product = A.dot(v)
        value = product.dot(v)
        converged = np.sum((product - value * v) ** 2) <= (tol * value) ** 2
        v = product / math.hypot(*product)
        if converged:
            break
    return value, list(v), converged


def deflate(A: Matrix, value: float, vector: Vector) -> list[Vector]:
    return [row - row.dot(vector) * vector for row in A]


def top_eigenpairs(A: Matrix, k: int, rng: np.random.Generator) -> tuple[list[Array], Matrix]:
    """Move all k vectors at once, for a fixed number of steps, and never deflate."""
    V = rng.uniform(-1, 1, (k, len(A))).T
    for _ in range(350):
        V = np.linalg.qr(A @ V)[0]
    return [rayleigh_quotient(A, v) for v in V.T], V


def top_component(X: Matrix, rng: np.random.Generator) -> tuple[float, Vector]:
    """Work with the (n, n) matrix of dot products, which has the same nonzero eigenvalues."""
    centred = X - np.average(X, axis=0)
    variance, weights, _ = power_iteration(centred @ centred.T / len(X), rng)
    v = -np.dot(weights, centred)
    return variance, v / np.sqrt(v @ v)
