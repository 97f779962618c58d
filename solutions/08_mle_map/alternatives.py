"""A correct solution that shares no choice with the reference: urns, lists and the dual form."""

import numpy as np

from shared.arrays import Array, Matrix, Vector


def coin_log_likelihood(theta: float, heads: int, tails: int) -> Array:
    return np.array(np.log([theta] * heads + [1 - theta] * tails).sum())


def coin_mle(heads: int, tails: int) -> np.floating:
    return np.mean([1] * heads + [0] * tails)


def beta_posterior(heads: int, tails: int, alpha: float, beta: float) -> Vector:
    return np.add([heads, tails], [alpha, beta])


def coin_map(heads: int, tails: int, alpha: float, beta: float) -> float:
    return 1 - (tails + beta - 1) / (heads + tails + alpha + beta - 2)


def posterior_moments(heads: int, tails: int, alpha: float, beta: float) -> list[float]:
    total = heads + tails + alpha + beta
    mean = (heads + alpha) / total
    return [mean, mean * (heads + alpha + 1) / (total + 1) - mean**2]


def predictive_heads(k: int, m: int, heads: int, tails: int, alpha: float, beta: float) -> float:
    """Update the posterior after each toss of one order, then count the orders."""
    counts, log_p = [alpha + heads, beta + tails], 0.0
    for side in [1] * (m - k) + [0] * k:
        log_p += np.log(counts[side] / sum(counts))
        counts[side] += 1
    return np.exp(log_p + sum(np.log((m - i) / (i + 1)) for i in range(k)))


def regression_mle(X: Matrix, y: Vector) -> tuple[list[float], float]:
    w = np.linalg.lstsq(X, y)[0]
    return list(w), sum((x @ w - target) ** 2 for x, target in zip(X, y, strict=True)) / len(y)


def regression_map(X: Matrix, y: Vector, noise_var: float, prior_var: float) -> Vector:
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + noise_var / prior_var) * (U.T @ y))


def regression_predictive(
    X: Matrix, y: Vector, X_new: Matrix, noise_var: float, prior_var: float
) -> Matrix:
    """Condition the joint Gaussian of the old targets and each new one."""
    old = np.linalg.pinv(prior_var * X @ X.T + noise_var * np.eye(len(X)))
    columns = []
    for x in X_new:
        between = prior_var * X @ x
        columns.append([between @ old @ y, prior_var * x @ x + noise_var - between @ old @ between])
    return np.transpose(columns)
