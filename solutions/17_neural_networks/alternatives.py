"""A correct solution that shares no choice with the reference: loops, lists and other draws."""

import math
from typing import Any

import numpy as np

from shared.arrays import Array, Matrix, Vector


def _units(params: Any, x: Vector) -> list[float]:
    W1, b1 = np.asarray(params[0]), params[1]
    return [math.tanh(np.dot(x, W1[:, j]) + b1[j]) for j in range(len(b1))]


def forward(params: Any, X: Matrix) -> list[float]:
    return [np.dot(_units(params, x), params[2]) + params[3] for x in X]


def xor_network() -> list[Any]:
    # One unit for each of the two inputs that differ, and one that does nothing.
    return [[[5, -5, 0], [-5, 5, 0]], [-5, -5, 0], [2, 2, 7], 2]


def loss(params: Any, X: Matrix, y: Vector) -> Array:
    margins = y * forward(params, X)
    return np.array(sum(max(-m, 0) + math.log1p(math.exp(-abs(m))) for m in margins) / len(X))


def backprop(params: Any, X: Matrix, y: Vector) -> list[Array]:
    totals = [np.zeros(np.shape(part)) for part in params]
    for x, label, score in zip(X, y, forward(params, X), strict=True):
        slope = (math.tanh(score / 2) - label) / 2
        inner = slope * params[2] / np.cosh(x @ params[0] + params[1]) ** 2
        parts = np.outer(x, inner), inner, slope * np.array(_units(params, x)), slope
        for total, part in zip(totals, parts, strict=True):
            total += part / len(X)
    return totals


def train(
    X: Matrix, y: Vector, hidden: int, rate: float, steps: int, rng: np.random.Generator
) -> list[Array]:
    d = len(X[0])
    w2 = np.array([rng.normal(0, hidden**-0.5) for _ in range(hidden)])
    params = [rng.standard_normal((hidden, d)).T * d**-0.5, np.zeros(hidden), w2, np.array(0.0)]
    for _ in range(steps):
        for part, slope in zip(params, backprop(params, X, y), strict=True):
            part -= rate * slope
    return params
