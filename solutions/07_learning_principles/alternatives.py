"""A correct solution that shares no choice with the reference: loops, lists and whole numbers."""

import math
import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from shared.arrays import Matrix, Vector


def description_bits(hypotheses: int) -> float:
    bits = 0
    while 2**bits < hypotheses:
        bits += 1
    return float(bits)


def count_dichotomies(predictions: Matrix) -> Any:
    return np.int64(len({tuple(row) for row in predictions}))


def perceptron_growth(n: int, d: int) -> int:
    total, term = 0, 2
    for i in range(d + 1):
        total += term
        term = term * (n - 1 - i) // (i + 1)
    return total


def share_fitted(fits: Callable[..., bool], X: Matrix, trials: int, rng: Any) -> float:
    count = 0
    for _ in range(trials):
        if fits(X.tolist(), [1 if rng.random() < 0.5 else -1 for _ in X]):
            count += 1
    return count / trials


def vc_bound(n: int, d_vc: int, delta: float) -> float:
    return (8 * (math.log(4 * ((2 * n) ** d_vc + 1)) - math.log(delta)) / n) ** 0.5


def sample_complexity(d_vc: int, epsilon: float, delta: float) -> int:
    n = 1
    while vc_bound(n, d_vc, delta) > epsilon:
        n += 1
    return n


def reweighted_mean(values: Vector, groups: Vector, shares: Vector) -> Any:
    return np.array(np.average(values, weights=(shares / np.bincount(groups))[groups]))


def standardize(X_train: Matrix, X_test: Matrix) -> list[Any]:
    # The statistics module works in exact fractions, so here a constant's deviation is 0.
    scales = [(statistics.mean(c), statistics.pstdev(c) or 1) for c in X_train.T.tolist()]
    return [
        [
            [(x - mean) / deviation for x, (mean, deviation) in zip(row, scales, strict=True)]
            for row in X
        ]
        for X in (X_train, X_test)
    ]


def reuse_bound(n: int, models: int, delta: float) -> float:
    return np.sqrt((np.log(models) - np.log(delta / 2)) / n / 2)
