"""Logistic regression: probabilities from a linear score, and the error that judges them."""

import numpy as np

from shared.arrays import Array, Matrix, Vector


def sigmoid(s: float | Array) -> float | Array:
    """Return θ(s) = 1 / (1 + exp(−s)), entry by entry.

    Args:
        s: a single number, or an array of any shape. Entries may be as large as ±1000.

    Returns:
        The same shape as s. θ(−1000) is 0 and θ(1000) is 1.
    """
    # For negative s, multiply above and below by exp(s). Then no exponent is ever positive.
    return np.exp(np.minimum(s, 0)) / (1 + np.exp(-np.abs(s)))


def predict_proba(w: Vector, X: Matrix) -> Vector:
    """Return each example's probability of the label +1: θ(w·x).

    Args:
        w: weights, shape (d,).
        X: one example a row, shape (n, d).

    Returns:
        Shape (n,).
    """
    return np.asarray(sigmoid(X @ w))


def likelihood(w: Vector, X: Matrix, y: Vector) -> float:
    """Return the probability that w gives to all the labels together: the product of θ(y·w·x).

    Args:
        w: weights, shape (d,).
        X: one example a row, shape (n, d).
        y: labels, each +1 or −1, shape (n,).
    """
    return float(np.prod(sigmoid(y * (X @ w))))


def cross_entropy(w: Vector, X: Matrix, y: Vector) -> float:
    """Return the cross-entropy error: the mean of ln(1 + exp(−y·w·x)).

    It must be finite and right even where a margin y·w·x is ±1000.

    Args:
        w: weights, shape (d,).
        X: one example a row, shape (n, d).
        y: labels, each +1 or −1, shape (n,).
    """
    margins = y * (X @ w)
    return float(np.mean(np.logaddexp(0, -margins)))


def gradient(w: Vector, X: Matrix, y: Vector) -> Vector:
    """Return the gradient of the cross-entropy at w: the mean of −θ(−y·w·x) y x.

    It must be finite and right even where a margin y·w·x is ±1000.

    Args:
        w: weights, shape (d,).
        X: one example a row, shape (n, d).
        y: labels, each +1 or −1, shape (n,).

    Returns:
        Shape (d,).
    """
    margins = y * (X @ w)
    return -X.T @ (y * sigmoid(-margins)) / len(y)


def hessian(w: Vector, X: Matrix, y: Vector) -> Matrix:
    """Return the Hessian of the cross-entropy at w: the mean of θ(m) θ(−m) x xᵀ, with m = y·w·x.

    It must be finite and right even where a margin m is ±1000.

    Args:
        w: weights, shape (d,).
        X: one example a row, shape (n, d).
        y: labels, each +1 or −1, shape (n,).

    Returns:
        Shape (d, d).
    """
    margins = y * (X @ w)
    curvatures = sigmoid(margins) * sigmoid(-margins)
    return (X.T * curvatures) @ X / len(y)
