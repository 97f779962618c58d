"""Maximum likelihood, maximum a posteriori and Bayesian prediction, for a coin and for a line."""

import math

import numpy as np

from shared.arrays import Matrix, Vector


def coin_log_likelihood(theta: float, heads: int, tails: int) -> float:
    """Return the natural log of the probability of one sequence of tosses with these counts.

    There is no binomial coefficient. Take 0·ln 0 as 0, and return −∞ for impossible data.
    The result must be right at thousands of tosses.

    Args:
        theta: the probability of heads, from 0 to 1, both included.
        heads, tails: the counts, each 0 or more.
    """
    return _log_power(theta, heads) + _log_power(1 - theta, tails)


def coin_mle(heads: int, tails: int) -> float:
    """Return the probability of heads that makes the tosses most likely.

    Args:
        heads, tails: the counts, with at least one toss in all.
    """
    return heads / (heads + tails)


def beta_posterior(heads: int, tails: int, alpha: float, beta: float) -> tuple[float, float]:
    """Return the parameters of the Beta posterior that follows these tosses.

    Args:
        heads, tails: the counts, each 0 or more.
        alpha, beta: the prior's parameters, each above 0.

    Returns:
        The posterior's (alpha, beta).
    """
    return alpha + heads, beta + tails


def coin_map(heads: int, tails: int, alpha: float, beta: float) -> float:
    """Return the probability of heads at which the posterior peaks.

    Args:
        heads, tails: the counts, with at least one toss in all.
        alpha, beta: the prior's parameters, each at least 1.
    """
    a, b = beta_posterior(heads, tails, alpha, beta)
    return (a - 1) / (a + b - 2)


def posterior_moments(heads: int, tails: int, alpha: float, beta: float) -> tuple[float, float]:
    """Return the mean and the variance of the probability of heads, under the posterior.

    Args:
        heads, tails: the counts, each 0 or more.
        alpha, beta: the prior's parameters, each above 0.

    Returns:
        (mean, variance).
    """
    a, b = beta_posterior(heads, tails, alpha, beta)
    return a / (a + b), a * b / ((a + b) ** 2 * (a + b + 1))


def predictive_heads(k: int, m: int, heads: int, tails: int, alpha: float, beta: float) -> float:
    """Return the posterior probability of exactly k heads, in any order, in m more tosses.

    The result must be right at thousands of tosses, past or future.

    Args:
        k, m: whole numbers with 0 ≤ k ≤ m.
        heads, tails: the counts so far, each 0 or more.
        alpha, beta: the prior's parameters, each above 0.
    """
    a, b = beta_posterior(heads, tails, alpha, beta)
    return math.exp(math.log(math.comb(m, k)) + _log_beta(a + k, b + m - k) - _log_beta(a, b))


def regression_mle(X: Matrix, y: Vector) -> tuple[Vector, float]:
    """Return the weights and the variance of Gaussian noise that make y most likely.

    Args:
        X: one example a row, shape (n, d), of full column rank.
        y: targets, shape (n,).

    Returns:
        (w, noise_var): w has shape (d,), and noise_var is ‖Xw − y‖² / n.
    """
    w = np.linalg.solve(X.T @ X, X.T @ y)
    return w, float(np.mean((X @ w - y) ** 2))


def regression_map(X: Matrix, y: Vector, noise_var: float, prior_var: float) -> Vector:
    """Return the weights at which the posterior peaks, under the prior N(0, prior_var·I).

    Args:
        X: one example a row, shape (n, d), of any rank.
        y: targets, shape (n,).
        noise_var, prior_var: variances, each above 0.

    Returns:
        Shape (d,).
    """
    return np.linalg.solve(_precision(X, noise_var, prior_var), X.T @ y / noise_var)


def regression_predictive(
    X: Matrix, y: Vector, X_new: Matrix, noise_var: float, prior_var: float
) -> tuple[Vector, Vector]:
    """Return the mean and the variance of a new target at each row of X_new.

    Args:
        X: one example a row, shape (n, d), of any rank.
        y: targets, shape (n,).
        X_new: the inputs to predict at, shape (m, d).
        noise_var, prior_var: variances, each above 0. The prior is N(0, prior_var·I).

    Returns:
        (mean, var), each of shape (m,). var includes the noise.
    """
    S = np.linalg.inv(_precision(X, noise_var, prior_var))
    mean = X_new @ regression_map(X, y, noise_var, prior_var)
    return mean, np.array([x @ S @ x + noise_var for x in X_new])


def _log_power(p: float, count: int) -> float:
    """Return ln(p ** count), without forming the power."""
    if count == 0:
        return 0.0
    return count * math.log(p) if p > 0 else -math.inf


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _precision(X: Matrix, noise_var: float, prior_var: float) -> Matrix:
    """Return the inverse of the weights' posterior covariance."""
    return X.T @ X / noise_var + np.eye(X.shape[1]) / prior_var
