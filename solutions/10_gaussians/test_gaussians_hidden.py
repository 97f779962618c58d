"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import math
from itertools import combinations
from statistics import NormalDist

import numpy as np
import pytest

from autograder.checks import as_array, as_tuple, assert_close
from shared.datasets import penguins
from shared.synthetic import correlated_features, orthonormal_columns

# Each bound in `assert_standard_normal` fails right code with probability at most 2·exp(−RARITY),
# which is 4.2e-9. No test checks more than 30 of them, so none fails more than once in 10⁶ seeds.
RARITY = 20


def gaussian(d, rng):
    """Return (mean, cov): uncentred and correlated, with a condition number of at most 16."""
    Q = orthonormal_columns(d, d, rng)
    cov = (Q * np.geomspace(8, 0.5, d)) @ Q.T
    return rng.uniform(1, 3, d) * rng.choice([-1, 1], d), (cov + cov.T) / 2


def strongly_correlated(rng):
    """Return (mean, cov) in three dimensions, for which any wrong square root is far out."""
    deviations = rng.uniform(2, 3) * rng.permutation([1.0, -2.0, 3.0])
    return rng.uniform(5, 9, 3), np.outer(deviations, deviations) * (0.8 + 0.2 * np.eye(3))


def shuffled_indices(d, k, rng):
    """Return k of the d indices. If k > 2, they are neither in rising nor in falling order."""
    return np.roll(np.sort(rng.choice(d, k, replace=False)), 1)


def assert_gaussian(got, expected):
    for part, wanted, name in zip(
        as_tuple(got, "mean", "cov"), expected, ["mean", "cov"], strict=True
    ):
        assert_close(part, wanted, name)


def standardised_sample(student, mean, cov, n, rng):
    """Return the student's draws, mapped so that right ones are independent N(0, 1) numbers."""
    X = as_array(student.sample(mean, cov, n, rng), shape=(n, len(mean)))
    return np.linalg.solve(np.linalg.cholesky(cov), (X - mean).T).T


def assert_standard_normal(z):
    """Check three bounds: on the mean, on the mean square and on the distribution function."""
    slack = RARITY / len(z)
    assert abs(z.mean()) <= math.sqrt(2 * slack)  # Chernoff
    assert abs(np.mean(z**2) - 1) <= 2 * math.sqrt(slack) + 2 * slack  # Laurent and Massart
    for t in np.linspace(-2.5, 2.5, 21):  # Dvoretzky, Kiefer and Wolfowitz: all t at once
        assert abs(np.mean(z <= t) - NormalDist().cdf(t)) <= math.sqrt(slack / 2)


def value_codes(column):
    """Number a column's distinct values. Those that differ only by rounding count as one."""
    values, codes = np.unique(column, return_inverse=True)
    return np.cumsum(np.diff(values, prepend=values[0]) > 1e-6)[codes]


def are_independent(X):
    """Return whether each row's probability is the product of those of its coordinates."""
    m, d = X.shape
    codes = np.column_stack([value_codes(column) for column in X.T])
    marginals = [np.bincount(column).tolist() for column in codes.T]
    rows, counts = np.unique(codes, axis=0, return_counts=True)
    return all(
        count * m ** (d - 1) == math.prod(marginals[j][row[j]] for j in range(d))
        for row, count in zip(rows, counts.tolist(), strict=True)
    )


def assert_isotropic_dependent(result, d):
    X = as_array(result, shape=(None, d))
    assert 1 <= len(X) <= 1000
    assert_close(X.mean(axis=0), np.zeros(d), "the outcomes' mean", atol=1e-6)
    assert_close(X.T @ X / len(X), np.eye(d), "the outcomes' covariance", atol=1e-6)
    assert not are_independent(X)


@pytest.mark.task("estimate", points=2)
def test_estimate_of_random_and_real_data(student, reference, rng):
    """Is right on random data and on penguins.

    Centre each column by its own mean, and divide by n.
    """
    for X in [correlated_features(30, 4, rng), rng.permutation(penguins().X)[:50]]:
        assert_gaussian(student.estimate(X), reference.estimate(X))


@pytest.mark.task("estimate", points=1)
def test_estimate_at_extreme_shapes(student, reference, rng):
    """Is right for one example, one feature, and as many features as examples or more.

    The shapes are always (d,) and (d, d). The covariance may be singular: add nothing to it.
    """
    for n, d in [(1, 3), (7, 1), (4, 4), (3, 6)]:
        X = correlated_features(n, d, rng)
        assert_gaussian(student.estimate(X), reference.estimate(X))


@pytest.mark.task("affine", points=2)
def test_affine_of_other_sizes(student, reference, rng):
    """Is right for fewer outputs than inputs, and for more.

    The shapes are (k,) and (k, k), even when k is 1.
    """
    for d, k in [(5, 3), (2, 4), (3, 1), (1, 2)]:
        args = *gaussian(d, rng), rng.normal(size=(d, k)), rng.normal(size=k)
        assert_gaussian(student.affine(*args), reference.affine(*args))


@pytest.mark.task("affine", points=1)
def test_affine_of_a_square_matrix(student, reference, rng):
    """Is right when A is square.

    The map uses the transpose of A. With a square A, no shape error warns you of a slip.
    """
    args = *gaussian(4, rng), rng.normal(size=(4, 4)), rng.normal(size=4)
    assert_gaussian(student.affine(*args), reference.affine(*args))


@pytest.mark.task("sample", points=3)
def test_sample_is_gaussian_in_every_direction(student, rng):
    """Has the right mean, variance and bell shape in many directions.

    Your square root times its transpose must give the covariance, in the order that you use it.
    """
    Z = standardised_sample(student, *strongly_correlated(rng), 10_000, rng)
    for z in Z.T:
        assert_standard_normal(z)
    for a, b in combinations(Z.T, 2):
        assert_standard_normal((a + b) / math.sqrt(2))
        assert_standard_normal((a - b) / math.sqrt(2))


@pytest.mark.task("sample", points=1)
def test_sample_of_one_coordinate(student, rng):
    """Gives independent Gaussian draws of a single coordinate with a small variance.

    The shape is (n, 1). Every row needs fresh random numbers, and the covariance needs no padding.
    """
    cov = np.array([[rng.uniform(1e-7, 2e-7)]])
    z = standardised_sample(student, rng.normal(size=1), cov, 10_000, rng)[:, 0]
    assert_standard_normal(z)
    assert_standard_normal((z[::2] + z[1::2]) / math.sqrt(2))
    assert_standard_normal((z[:5000] + z[5000:]) / math.sqrt(2))


@pytest.mark.task("sample", points=1)
def test_sample_draws_only_from_its_generator(student, rng):
    """Repeats for the same seed and differs from call to call, even for a single draw.

    Draw from rng only. One draw has shape (1, d).
    """
    mean, cov = gaussian(4, rng)
    for n in [1, 4]:
        seed = rng.integers(2**32)
        one, twin = np.random.default_rng(seed), np.random.default_rng(seed)
        first, following, again = (
            as_array(student.sample(mean, cov, n, source), shape=(n, 4))
            for source in [one, one, twin]
        )
        assert_close(again, first, "a second call with the same seed")
        assert not np.array_equal(first, following)


@pytest.mark.task("log_density", points=2)
def test_density_of_random_points(student, reference, rng):
    """Is right for correlated coordinates, with one point or many, in one dimension or many.

    Each row gets one number, so the shape is (n,).
    """
    for n, d in [(12, 4), (3, 3), (1, 5), (6, 1)]:
        args = correlated_features(n, d, rng), *gaussian(d, rng)
        assert_close(student.log_density(*args), reference.log_density(*args))


@pytest.mark.task("log_density", points=2)
def test_density_with_extreme_determinants(student, reference, rng):
    """Is right where the determinant overflows or underflows.

    Find its log as a sum of logs, never as the log of a product. Add nothing to the covariance.
    """
    for scale in [1e-7, 1e7]:
        mean, cov = gaussian(50, rng)
        args = scale * correlated_features(3, 50, rng), scale * mean, scale**2 * cov
        assert_close(student.log_density(*args), reference.log_density(*args))


@pytest.mark.task("log_density", points=1)
def test_density_far_from_the_mean(student, reference, rng):
    """Is right far from the mean.

    The density rounds to 0 there, so never form it.
    """
    args = rng.uniform(200, 400, (4, 3)), *gaussian(3, rng)
    assert_close(student.log_density(*args), reference.log_density(*args))


@pytest.mark.task("marginal", points=1)
def test_marginal_in_any_order(student, reference, rng):
    """Is right for some or all of the coordinates, in any order.

    The rows and the columns of the covariance both follow the order of keep.
    """
    for d, k in [(7, 3), (4, 4), (5, 2)]:
        args = *gaussian(d, rng), shuffled_indices(d, k, rng)
        assert_gaussian(student.marginal(*args), reference.marginal(*args))


@pytest.mark.task("marginal", points=1)
def test_marginal_of_one_coordinate(student, reference, rng):
    """Is right for a single coordinate.

    The shapes are (1,) and (1, 1).
    """
    for d, index in [(4, 2), (3, 0), (1, 0)]:
        args = *gaussian(d, rng), np.array([index])
        assert_gaussian(student.marginal(*args), reference.marginal(*args))


@pytest.mark.task("condition", points=2)
def test_conditional_of_random_gaussians(student, reference, rng):
    """Is right with one, half, or all but one of the coordinates observed.

    Invert the block of the observed coordinates. The result is a vector and a matrix at any size.
    """
    for d, k in [(5, 1), (6, 3), (4, 3), (2, 1)]:
        args = *gaussian(d, rng), np.sort(shuffled_indices(d, k, rng)), rng.normal(size=k)
        assert_gaussian(student.condition(*args), reference.condition(*args))


@pytest.mark.task("condition", points=2)
def test_conditional_in_any_order(student, reference, rng):
    """Is right when the observed coordinates come in any order.

    Each value belongs to the index in the same position of observed.
    """
    for d, k in [(7, 3), (6, 4), (4, 2)]:
        args = *gaussian(d, rng), shuffled_indices(d, k, rng), rng.normal(size=k)
        assert_gaussian(student.condition(*args), reference.condition(*args))


@pytest.mark.task("condition", points=1)
def test_conditional_lists_the_others_in_order(student, reference, rng):
    """Lists the other coordinates in increasing order, in many dimensions.

    A Python set does not keep its numbers in order.
    """
    observed = rng.permutation(np.delete(np.arange(12), [rng.integers(4, 8), rng.integers(8, 12)]))
    args = *gaussian(12, rng), observed, rng.normal(size=10)
    assert_gaussian(student.condition(*args), reference.condition(*args))


@pytest.mark.task("isotropic_dependent", points=1.5)
def test_dependent_in_few_dimensions(student):
    """Is isotropic, with dependent coordinates, in few dimensions.

    If every combination of the coordinates' values is equally likely, they are independent.
    """
    for d in [2, 3]:
        assert_isotropic_dependent(student.isotropic_dependent(d), d)


@pytest.mark.task("isotropic_dependent", points=1)
def test_dependent_in_more_dimensions(student):
    """Is isotropic, with dependent coordinates, in more dimensions.

    Every coordinate needs mean 0 and variance 1, whatever d is. List at most 1,000 outcomes.
    """
    for d in [4, 5, 6]:
        assert_isotropic_dependent(student.isotropic_dependent(d), d)
