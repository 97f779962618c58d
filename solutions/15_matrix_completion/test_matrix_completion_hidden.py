"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

from copy import deepcopy

import numpy as np
import pytest

from autograder.checks import as_array, as_tuple, assert_close
from shared.synthetic import correlated_features, with_spectrum

# (n, d). In a square A, a transposed formula runs without an error.
EXTREME_SHAPES = [(1, 4), (5, 1), (5, 5), (3, 8)]


def with_gaps(full, rng):
    """Hide about a third of `full`, keeping some of every row and column. One entry becomes 0."""
    n, d = full.shape
    observed = rng.random((n, d)) < 0.6
    observed[0, -1] = False
    diagonal = np.arange(max(n, d))
    observed[diagonal % n, diagonal % d] = True
    A = np.where(observed, full, np.nan)
    A[0, 0] = 0
    return A[rng.permutation(n)][:, rng.permutation(d)]


def ratings(n, d, rng):
    return with_gaps(correlated_features(n, d, rng) + 2, rng)


def barely_observed(n, d, rng):
    """Return A with one full row and one full column, and nothing else."""
    A = correlated_features(n, d, rng) + 2
    A[1:, 1:] = np.nan
    return A[rng.permutation(n)][:, rng.permutation(d)]


def recoverable(rng):
    """Return (truth, A): a 12 × 10 matrix of rank 2, and it with two gaps in each row.

    The factors point evenly round a half circle, so the observed entries pin every gap down.
    """

    def factor(count):
        angles = rng.permutation(count) * np.pi / count
        return np.array([np.cos(angles), np.sin(angles)]) * rng.uniform(1.5, 2.5, count)

    truth = factor(12).T @ factor(10)
    gaps = (np.arange(10) - np.arange(12)[:, None]) % 10 < 2
    return truth, np.where(gaps, np.nan, truth)


def als(student, A, k, lam, steps, rng):
    B, C = as_tuple(student.als_complete(A, k, lam, steps, rng), "B", "C")
    return as_array(B, (len(A), k), "B"), as_array(C, (k, A.shape[1]), "C")


def agree(factor, expected):
    """Compare at the factor's own scale, which depends on the size of the start."""
    return np.abs(factor - expected).max() <= 1e-6 * np.abs(expected).max()


def fits(reference, A, B, C, lam):
    """Return the ridge fit of B to C, and that of C to B."""
    return reference.solve_rows(A, C, lam), reference.solve_rows(A.T, B.T, lam).T


@pytest.mark.task("observed_rmse", points=2)
def test_error_on_random_data(student, reference, rng):
    """Is right on random data, with few gaps or many.

    The mean is over all the observed entries at once. An entry of 0 is observed.
    """
    for A in [ratings(9, 6, rng), barely_observed(5, 7, rng)]:
        estimate = rng.normal(size=A.shape)
        assert_close(student.observed_rmse(A, estimate), reference.observed_rmse(A, estimate))


@pytest.mark.task("observed_rmse", points=1)
def test_error_at_extreme_shapes(student, reference, rng):
    """Is right for one row, one column, and square and wide matrices, with or without gaps."""
    for n, d in EXTREME_SHAPES:
        A, estimate = ratings(n, d, rng), rng.normal(size=(n, d))
        assert_close(student.observed_rmse(A, estimate), reference.observed_rmse(A, estimate))


@pytest.mark.task("fill_column_means", points=2)
def test_means_on_random_data(student, reference, rng):
    """Is right on random data, with few gaps or many.

    Each column's mean is over its observed entries only, and those entries stay as they are.
    """
    for A in [ratings(9, 6, rng), barely_observed(5, 7, rng)]:
        assert_close(student.fill_column_means(A), reference.fill_column_means(A))


@pytest.mark.task("fill_column_means", points=1)
def test_means_at_extreme_shapes(student, reference, rng):
    """Is right for one row, one column, and square and wide matrices, with or without gaps."""
    for n, d in EXTREME_SHAPES:
        A = ratings(n, d, rng)
        assert_close(student.fill_column_means(A), reference.fill_column_means(A))


@pytest.mark.task("fill_and_truncate", points=2)
def test_one_truncation(student, reference, rng):
    """After one step, returns the best rank-k approximation of A filled with column means.

    Nothing is centred. The result is the approximation itself, at the observed entries too.
    """
    for n, d, k in [(9, 6, 2), (5, 8, 3), (6, 6, 1), (7, 3, 3), (1, 4, 1)]:
        A = ratings(n, d, rng)
        assert_close(student.fill_and_truncate(A, k, 1), reference.fill_and_truncate(A, k, 1))


@pytest.mark.task("fill_and_truncate", points=3)
def test_several_truncations(student, reference, rng):
    """Is right after several steps.

    Each step starts from the observed entries of A, with the latest approximation in the gaps.
    """
    for n, d, k, steps in [(10, 7, 2, 2), (6, 9, 3, 5), (7, 7, 2, 30)]:
        A = with_gaps(with_spectrum(n, d, np.geomspace(20, 2, 5), rng) + 2, rng)
        expected = reference.fill_and_truncate(A, k, steps)
        assert_close(student.fill_and_truncate(A, k, steps), expected)


@pytest.mark.task("solve_rows", points=3)
def test_rows_on_random_data(student, reference, rng):
    """Is right on random data, for small and large penalties.

    A gap takes no part in its row's fit, and an entry of 0 does. The errors are summed.
    """
    for n, d, k, lam in [(7, 12, 3, 0.3), (9, 6, 2, 5.0), (4, 4, 4, 0.05)]:
        A, C = ratings(n, d, rng), correlated_features(d, k, rng).T
        assert_close(student.solve_rows(A, C, lam), reference.solve_rows(A, C, lam))


@pytest.mark.task("solve_rows", points=2)
def test_rows_with_little_data(student, reference, rng):
    """Is right for rows with fewer than k observed entries, for one row, and for k = 1.

    The penalty gives every row a single best fit. B keeps both its axes.
    """
    for A, k in [(barely_observed(5, 6, rng), 3), (ratings(1, 4, rng), 2), (ratings(6, 4, rng), 1)]:
        C = correlated_features(A.shape[1], k, rng).T
        assert_close(student.solve_rows(A, C, 0.7), reference.solve_rows(A, C, 0.7))


@pytest.mark.task("als_complete", points=2)
def test_als_ends_on_a_ridge_fit(student, reference, rng):
    """Returns one factor that is the ridge fit to the other, even after one step.

    The second half of a step must use the factor that the first half has just found.
    """
    for n, d, k, lam, steps in [(9, 6, 2, 0.3, 1), (5, 8, 1, 2.0, 2), (6, 6, 3, 0.1, 3)]:
        A = ratings(n, d, rng)
        B, C = als(student, A, k, lam, steps, rng)
        best_B, best_C = fits(reference, A, B, C, lam)
        assert B.any() and C.any()
        assert agree(B, best_B) or agree(C, best_C)


@pytest.mark.task("als_complete", points=2)
def test_als_takes_one_more_step(student, reference, rng):
    """From the same generator, one more step refits both factors once more.

    Draw the start once, from rng alone. Every step fits both factors, with the same penalty.
    """
    A, lam = ratings(9, 7, rng), 0.4
    for steps in (1, 4):
        old_B, old_C = als(student, A, 2, lam, steps, deepcopy(rng))
        B, C = als(student, A, 2, lam, steps + 1, deepcopy(rng))
        first_B, first_C = fits(reference, A, old_B, old_C, lam)
        second_B, second_C = fits(reference, A, B, C, lam)
        assert B.any() and C.any()
        assert (agree(B, first_B) and agree(C, second_C)) or (
            agree(C, first_C) and agree(B, second_B)
        )


@pytest.mark.task("als_complete", points=1)
def test_als_starts_at_random(student, rng):
    """Starts somewhere else when the generator has moved on.

    Draw the start from the rng that you are given, and not from one of your own.
    """
    A = ratings(9, 7, rng)
    first, *others = (als(student, A, 3, 0.4, 1, rng)[0] for _ in range(3))
    assert not all(np.array_equal(first, other) for other in others)


@pytest.mark.task("als_complete", points=2)
def test_als_recovers_the_gaps(student, rng):
    """Recovers the gaps in a matrix of rank 2, from the best of many starts.

    If the start's entries are all equal, its k parts stay equal, and the product has rank 1.
    """
    truth, A = recoverable(rng)
    # Even if half of all starts went astray, 20 in a row would do so less than once in a million.
    starts = (als(student, A, 2, 0.1, 30, rng) for _ in range(20))
    assert any(np.abs(B @ C - truth).max() < 0.4 for B, C in starts)
