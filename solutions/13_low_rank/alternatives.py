"""A correct solution that shares no choice with the reference: other signs, orders and solvers."""

import math

import numpy as np

from shared.arrays import Array, Matrix, Vector


def compact_svd(A: Matrix) -> tuple[Matrix, list[float], list[Vector]]:
    """Start from the left singular vectors, with the solver for general matrices."""
    values, vectors = np.linalg.eig(A @ A.T)
    roots = np.sqrt(np.abs(values))
    kept = [j for j in np.argsort(-roots) if roots[j] > 1e-6 * roots.max()]
    return -vectors[:, kept], list(roots[kept]), [-vectors[:, j] @ A / roots[j] for j in kept]


def truncated_svd(A: Matrix, k: int) -> list[Array]:
    U, s, Vt = np.linalg.svd(A)
    signs = (-1) ** np.arange(k)
    return [U[:, :k] * signs, s[:k], signs[:, None] * Vt[:k]]


def approximation_error(s: Vector, k: int) -> Array:
    return np.array(math.sqrt(np.linalg.norm(s) ** 2 - sum(value**2 for value in s[:k])))


def alternating_least_squares(
    A: Matrix, k: int, steps: int, rng: np.random.Generator
) -> tuple[list[Vector], Matrix]:
    """Solve for C first, and keep its rows orthonormal."""
    B = list(rng.standard_normal((k, len(A))).T)
    for _ in range(steps):
        C = np.linalg.qr(np.linalg.lstsq(B, A)[0].T)[0].T
        B = [C @ row for row in A]
    return B, C


def factor_gradients(A: Matrix, B: Matrix, C: Matrix) -> tuple[Matrix, Matrix]:
    dB, dC = np.zeros(B.shape), np.zeros(C.shape)
    for (i, j), entry in np.ndenumerate(A):
        miss = entry - B[i] @ C[:, j]
        dB[i] -= 2 * miss * C[:, j]
        dC[:, j] -= 2 * miss * B[i]
    return dB, dC


def factor_descent(A: Matrix, B: Matrix, C: Matrix, rate: float, steps: int) -> list[Matrix]:
    factors = [B.copy(), C.copy()]
    while steps:
        for factor, gradient in zip(factors, factor_gradients(A, *factors), strict=True):
            factor -= rate * gradient
        steps -= 1
    return factors


def pca_from_svd(X: Matrix, k: int) -> tuple[list[float], Matrix]:
    U, s, _ = truncated_svd((X - np.average(X, axis=0)).T / math.sqrt(len(X)), k)
    return [value**2 for value in s], -U
