"""A correct solution that shares no choice with the reference: other solvers, start and order."""

import math

import numpy as np

from shared.arrays import Array, Matrix


def observed_rmse(A: Matrix, estimate: Matrix) -> Array:
    misses = [a - e for a, e in zip(A.flat, estimate.flat, strict=True) if not math.isnan(a)]
    return np.array(math.hypot(*misses) / math.sqrt(len(misses)))


def fill_column_means(A: Matrix) -> list[list[float]]:
    known = [[a for a in column if not math.isnan(a)] for column in A.T]
    means = [sum(column) / len(column) for column in known]
    return [[means[j] if math.isnan(a) else a for j, a in enumerate(row)] for row in A]


def fill_and_truncate(A: Matrix, k: int, steps: int) -> Matrix:
    filled, gaps = np.array(fill_column_means(A)), np.isnan(A)
    while steps:
        U = np.linalg.eigh(filled @ filled.T)[1][:, -k:]
        estimate = U @ U.T @ filled
        filled[gaps] = estimate[gaps]
        steps -= 1
    return estimate


def solve_rows(A: Matrix, C: Matrix, lam: float) -> list[list[float]]:
    rows = []
    for row in A:
        X = np.vstack([(C * np.isfinite(row)).T, math.sqrt(lam) * np.eye(len(C))])
        y = np.concatenate([np.where(np.isfinite(row), row, 0), np.zeros(len(C))])
        rows.append(np.linalg.lstsq(X, y)[0].tolist())
    return rows


def als_complete(
    A: Matrix, k: int, lam: float, steps: int, rng: np.random.Generator
) -> list[Matrix]:
    C, B = rng.random((k, A.shape[1])) / 100, rng.random((len(A), k)) / 100
    for _ in range(steps):
        C = np.transpose(solve_rows(A.T, B.T, lam))
        B = np.array(solve_rows(A, C, lam))
    return [B, C]
