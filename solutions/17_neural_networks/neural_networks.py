"""Neural networks: one hidden layer of learned features, and the gradient that trains it.

`params` is the tuple (W1, b1, w2, b2): arrays of shapes (d, h), (h,) and (h,), and a number.
"""

from typing import TypeAlias

import numpy as np

from shared.arrays import Matrix, Vector

Params: TypeAlias = tuple[Matrix, Vector, Vector, float]


def forward(params: Params, X: Matrix) -> Vector:
    """Return each example's score: tanh(X·W1 + b1)·w2 + b2.

    Args:
        params: (W1, b1, w2, b2).
        X: one example a row, shape (n, d).

    Returns:
        Shape (n,).
    """
    W1, b1, w2, b2 = params
    return np.tanh(X @ W1 + b1) @ w2 + b2


def xor_network() -> Params:
    """Return a network, chosen by hand, that tells whether its two inputs differ.

    Each input is −1 or +1. The score is positive where they differ, and negative where they don't.

    Returns:
        (W1, b1, w2, b2), with d = 2 and any number h of hidden units.
    """
    # The first unit is on if either input is +1, and the second only if both are.
    return np.ones((2, 2)), np.array([1.0, -1.0]), np.array([1.0, -1.0]), -1.0


def loss(params: Params, X: Matrix, y: Vector) -> float:
    """Return the cross-entropy: the mean of ln(1 + exp(−y·score)).

    It is finite and right even at scores of ±1000.

    Args:
        params: (W1, b1, w2, b2).
        X: one example a row, shape (n, d).
        y: labels ±1, shape (n,).
    """
    return float(np.mean(np.logaddexp(0, -y * forward(params, X))))


def backprop(params: Params, X: Matrix, y: Vector) -> Params:
    """Return the gradient of the loss in each part of params, by the chain rule.

    It is finite and right even at scores of ±1000.

    Args:
        params: (W1, b1, w2, b2).
        X: one example a row, shape (n, d).
        y: labels ±1, shape (n,).

    Returns:
        (dW1, db1, dw2, db2), shaped like params.
    """
    W1, b1, w2, b2 = params
    H = np.tanh(X @ W1 + b1)
    scores = H @ w2 + b2
    delta = -y / len(y) * np.exp(-np.logaddexp(0, y * scores))
    Delta = np.outer(delta, w2) * (1 - H**2)
    return X.T @ Delta, Delta.sum(axis=0), H.T @ delta, float(delta.sum())


def train(
    X: Matrix, y: Vector, hidden: int, rate: float, steps: int, rng: np.random.Generator
) -> Params:
    """Return a network after `steps` steps of gradient descent on the loss over all of X.

    Weights start as independent Gaussians of mean 0 and variance 1/(inputs to their layer), and
    biases as 0. Each step moves all four parts by −rate times their gradient.

    Args:
        X: one example a row, shape (n, d).
        y: labels ±1, shape (n,).
        hidden: the number h of hidden units, at least 1.
        rate: the learning rate.
        steps: at least 0. With 0 steps, return the start.
        rng: the only source of randomness. The start must not depend on `steps`.

    Returns:
        (W1, b1, w2, b2).
    """
    d = X.shape[1]
    W1, b1 = rng.normal(size=(d, hidden)) / np.sqrt(d), np.zeros(hidden)
    w2, b2 = rng.normal(size=hidden) / np.sqrt(hidden), 0.0
    for _ in range(steps):
        dW1, db1, dw2, db2 = backprop((W1, b1, w2, b2), X, y)
        W1, b1, w2, b2 = W1 - rate * dW1, b1 - rate * db1, w2 - rate * dw2, b2 - rate * db2
    return W1, b1, w2, b2
