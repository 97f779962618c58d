"""A correct solution that shares no choice with the reference: loops, 0/1 targets and overflow."""

import math

import numpy as np

from shared.arrays import Array, Matrix, Vector


def sigmoid(s: float | Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-s)))  # warns at −1000, and is right all the same


def predict_proba(w: Vector, X: Matrix) -> list[float]:
    return [(1 + math.tanh(np.dot(w, x) / 2)) / 2 for x in X]


def likelihood(w: Vector, X: Matrix, y: Vector) -> float:
    pairs = zip(predict_proba(w, X), y, strict=True)
    return math.prod(p if label == 1 else 1 - p for p, label in pairs)


def cross_entropy(w: Vector, X: Matrix, y: Vector) -> Array:
    total = 0.0
    for x, label in zip(X, y, strict=True):
        margin = label * np.dot(w, x)
        total += max(-margin, 0) + math.log(1 + math.exp(-abs(margin)))
    return np.array(total / len(X))


def gradient(w: Vector, X: Matrix, y: Vector) -> list[float]:
    misses = np.array(predict_proba(w, X)) - (y + 1) / 2
    return [np.mean(misses * column) for column in X.T]


def hessian(w: Vector, X: Matrix, y: Vector) -> Matrix:
    pairs = zip(predict_proba(w, X), X, strict=True)
    return np.mean([p * (1 - p) * np.outer(x, x) for p, x in pairs], axis=0)
