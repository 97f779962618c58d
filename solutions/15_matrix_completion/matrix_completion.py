"""Matrix completion: filling the gaps in a matrix from a low-rank fit to what is observed.

A missing entry of A is nan. Every row and every column has at least one observed entry.
"""

import numpy as np

from shared.arrays import Matrix


def observed_rmse(A: Matrix, estimate: Matrix) -> float:
    """Return the root of the mean squared error of the estimate, over the observed entries of A.

    Args:
        A: shape (n, d), with nan in its gaps.
        estimate: shape (n, d), with no gaps.
    """
    observed = ~np.isnan(A)
    return float(np.sqrt(np.mean((A - estimate)[observed] ** 2)))


def fill_column_means(A: Matrix) -> Matrix:
    """Return a copy of A in which each gap holds the mean of its column's observed entries.

    Args:
        A: shape (n, d), with nan in its gaps.

    Returns:
        Shape (n, d).
    """
    return np.where(np.isnan(A), np.nanmean(A, axis=0), A)


def fill_and_truncate(A: Matrix, k: int, steps: int) -> Matrix:
    """Return the last rank-k approximation made by alternately truncating and refilling.

    Start with column means in the gaps. Each step takes the best rank-k approximation of the
    filled matrix, and puts that approximation's values in the gaps.

    Args:
        A: shape (n, d), with nan in its gaps.
        k: from 1 to the smaller of n and d.
        steps: at least 1.

    Returns:
        Shape (n, d), of rank at most k.
    """
    filled = fill_column_means(A)
    for _ in range(steps):
        U, s, Vt = np.linalg.svd(filled, full_matrices=False)
        estimate = U[:, :k] * s[:k] @ Vt[:k]
        filled = np.where(np.isnan(A), estimate, A)
    return estimate


def solve_rows(A: Matrix, C: Matrix, lam: float) -> Matrix:
    """Return the B whose row i minimises Σⱼ (b·cⱼ − Aᵢⱼ)² + lam·‖b‖², over the j observed in row i.

    Args:
        A: shape (n, d), with nan in its gaps.
        C: shape (k, d). Its columns are the cⱼ.
        lam: above 0.

    Returns:
        Shape (n, k).
    """
    B = []
    for row in A:
        observed = ~np.isnan(row)
        X, y = C[:, observed].T, row[observed]
        B.append(np.linalg.solve(X.T @ X + lam * np.eye(len(C)), X.T @ y))
    return np.array(B)


def als_complete(
    A: Matrix, k: int, lam: float, steps: int, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    """Return factors (B, C) whose product completes A, by alternating least squares.

    From a random start, each step replaces one factor by its ridge fit to the observed entries,
    and then the other. Either may go first.

    Args:
        A: shape (n, d), with nan in its gaps.
        k: from 1 to the smaller of n and d.
        lam: the penalty on both factors, above 0.
        steps: at least 1.
        rng: the only source of randomness. The start must not depend on `steps`.

    Returns:
        Shapes (n, k) and (k, d).
    """
    C = rng.normal(size=(k, A.shape[1]))
    for _ in range(steps):
        B = solve_rows(A, C, lam)
        C = solve_rows(A.T, B.T, lam).T
    return B, C
