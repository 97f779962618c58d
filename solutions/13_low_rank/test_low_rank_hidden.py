"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import copy

import numpy as np
import pytest

from autograder.checks import as_array, as_tuple, assert_close, assert_close_up_to_sign
from shared.datasets import iris
from shared.synthetic import orthonormal_columns, with_spectrum, with_variances

# (n, d, k). With square factors, a transposed formula runs without an error.
ORDINARY_SHAPES = [(7, 5, 3), (4, 6, 2)]
EXTREME_SHAPES = [(4, 4, 4), (5, 3, 1), (1, 4, 1), (4, 1, 1)]


def falling(count, rng):
    """Return positive numbers, each at least 1.4 times the next."""
    return 9 * np.cumprod(rng.uniform(0.5, 0.7, count))


def check_svd(factorise, n, d, values, k, rng):
    """Check that `factorise` returns the top k terms of a matrix with these singular values."""
    left, right = (orthonormal_columns(size, len(values), rng) for size in (n, d))
    U, s, Vt = as_tuple(factorise((left * values) @ right.T), "U", "s", "Vt")
    assert_close(s, values[:k], "s", atol=0)
    U, Vt = as_array(U, (n, k), "U"), as_array(Vt, (k, d), "Vt")
    assert_close_up_to_sign(Vt.T, right[:, :k], "the rows of Vt")
    signs = np.sign(np.diag(Vt @ right))
    assert_close(U, left[:, :k] * signs, "U, given the signs of Vt", atol=1e-6)


def fitted(student, A, k, steps, rng):
    """Return the product of the factors that alternating_least_squares finds."""
    B, C = as_tuple(student.alternating_least_squares(A, k, steps, rng), "B", "C")
    return as_array(B, (len(A), k), "B") @ as_array(C, (k, A.shape[1]), "C")


def check_best_fit(student, n, d, k, rng, unit=1.0):
    # After 25 steps the error has shrunk by 0.25²⁵ = 1e-15 at least. A start would have to be
    # within 1e-8 of a right angle to the answer to fail: less than once in a million runs.
    values = falling(min(n, d), rng)
    values[k:] *= 0.7
    A = with_spectrum(n, d, values, rng)
    U, s, Vt = np.linalg.svd(A)
    best = (U[:, :k] * s[:k]) @ Vt[:k]
    assert_close(fitted(student, unit * A, k, 25, rng) / unit, best, "BC", atol=1e-6)


def one_step_on(A, product, k):
    """Return the next product if B is solved for first. Only the span of C's rows matters."""
    rows = np.linalg.svd(product)[2][:k]
    columns = np.linalg.qr(A @ rows.T)[0]
    return columns @ columns.T @ A


def any_factors(n, d, k, rng):
    return rng.normal(1, 1, (n, d)), rng.normal(size=(n, k)), rng.normal(size=(k, d))


def check_pair(student, reference, task, names, *arguments):
    parts = as_tuple(getattr(student, task)(*arguments), *names)
    for got, expected, name in zip(parts, getattr(reference, task)(*arguments), names, strict=True):
        assert_close(got, expected, name)


def check_pca(student, reference, X, k):
    variances, V = as_tuple(student.pca_from_svd(X, k), "variances", "V")
    expected, components = reference.pca_from_svd(X, k)
    assert_close(variances, expected, "variances")
    assert_close_up_to_sign(V, components, "V")


@pytest.mark.task("compact_svd", points=3)
def test_svd_of_full_rank_matrices(student, rng):
    """Factors tall, wide and square matrices, and a single row or column.

    The signs of U's columns must match those of Vt's rows, or the product is not A.
    """
    for n, d in [(9, 5), (4, 7), (6, 6), (1, 4), (4, 1)]:
        check_svd(student.compact_svd, n, d, falling(min(n, d), rng), min(n, d), rng)


@pytest.mark.task("compact_svd", points=2)
def test_svd_of_low_rank_matrices(student, rng):
    """Drops the singular values that are 0, whatever the scale of A.

    Rounding leaves tiny eigenvalues of either sign. The cut-off is relative to the largest.
    """
    for n, d, rank, scale in [(9, 7, 3, 1), (6, 8, 2, 1e8), (7, 7, 3, 1e-9), (5, 6, 1, 1)]:
        check_svd(student.compact_svd, n, d, scale * falling(rank, rng), rank, rng)


@pytest.mark.task("compact_svd", points=1)
def test_svd_keeps_small_singular_values(student, rng):
    """Keeps a singular value that is small, but above the cut-off.

    The cut-off is for the singular values, and the eigenvalues are their squares.
    """
    for n, d in [(6, 4), (4, 6)]:
        values = rng.uniform(1, 9) * np.array([1, 0.05, 3e-4])
        check_svd(student.compact_svd, n, d, values, 3, rng)


@pytest.mark.task("truncated_svd", points=2)
def test_truncation_of_random_matrices(student, rng):
    """Keeps the top k terms of tall and wide matrices.

    A term is a column of U, an entry of s and a row of Vt.
    """
    for n, d, k in ORDINARY_SHAPES:
        values = falling(min(n, d), rng)
        check_svd(lambda A, k=k: student.truncated_svd(A, k), n, d, values, k, rng)


@pytest.mark.task("truncated_svd", points=1)
def test_truncation_at_extreme_shapes(student, rng):
    """Is right for one term, for as many as the rank, and for a single row or column.

    U and Vt keep both of their axes when k is 1.
    """
    for n, d, rank, k in [(4, 4, 4, 4), (5, 3, 3, 1), (6, 5, 2, 2), (1, 4, 1, 1), (4, 1, 1, 1)]:
        check_svd(lambda A, k=k: student.truncated_svd(A, k), n, d, falling(rank, rng), k, rng)


@pytest.mark.task("approximation_error", points=2)
def test_error_at_every_rank(student, reference, rng):
    """Is right at every rank from 0 up.

    It is a norm, not a squared norm, and not a share of the whole.
    """
    s = falling(6, rng)
    for k in range(6):
        assert_close(student.approximation_error(s, k), reference.approximation_error(s, k))


@pytest.mark.task("approximation_error", points=1)
def test_error_with_ties_and_at_full_rank(student, rng):
    """Counts equal singular values once each, and is 0 when nothing is dropped."""
    # Whole numbers whose norm is whole, so that subtracting from the total is exact too.
    unit = float(rng.integers(2, 100))
    s = unit * np.array([4, 2, 2, 1])
    for k, expected in [(1, 3), (2, 5**0.5), (3, 1), (4, 0)]:
        assert_close(student.approximation_error(s, k), unit * expected)


@pytest.mark.task("alternating_least_squares", points=2)
def test_alternation_reaches_the_best_fit(student, rng):
    """Tends to the best rank-k approximation of tall and wide matrices.

    The second half of a step uses the factor that the first half has just found.
    """
    for n, d, k in [*ORDINARY_SHAPES, (5, 5, 2), (5, 3, 1), (1, 4, 1), (4, 1, 1)]:
        check_best_fit(student, n, d, k, rng)


@pytest.mark.task("alternating_least_squares", points=1)
def test_alternation_in_small_units(student, rng):
    """Tends to the best rank-k approximation when the entries are small numbers.

    k is at most the rank, so there is no need to add anything to a matrix before you solve.
    """
    check_best_fit(student, 6, 5, 2, rng, unit=1e-4)


@pytest.mark.task("alternating_least_squares", points=1)
def test_alternation_step_by_step(student, rng):
    """Solves once for each factor in every step.

    One step fits a matrix of rank 1 exactly. One more step carries the same start one step further.
    """
    A = with_spectrum(5, 4, falling(1, rng), rng)
    assert_close(fitted(student, A, 1, 1, rng), A, "BC", atol=1e-6)

    A = with_spectrum(9, 7, np.linspace(6, 3, 7), rng)
    # Runs from one start, since a test cannot know how the start was drawn.
    first, second, third = (fitted(student, A, 2, n, copy.deepcopy(rng)) for n in (1, 2, 3))
    for before, after in [(first, second), (second, third)]:
        orders = one_step_on(A, before, 2), one_step_on(A.T, before.T, 2).T
        assert any(np.allclose(after, expected, atol=1e-6) for expected in orders)
    assert not np.allclose(first, second)


@pytest.mark.task("alternating_least_squares", points=1)
def test_alternation_takes_no_extra_step(student, rng):
    """Gets as far in one step as two solves take a random start, and no further.

    Solve nothing before the loop or after it, and go round it exactly `steps` times.
    """
    # One step ends about 1e-3·|t| from the best fit, and each further solve gains another 1e-3.
    # The singular vectors are random, so t is a Cauchy variable, whatever the start. Its size is
    # below 0.03 in 2% of runs, and above 100 in 0.6%: in 6 runs of 11, under once in ten million.
    distances = []
    for _ in range(11):
        left, right = orthonormal_columns(5, 2, rng), orthonormal_columns(4, 2, rng)
        product = fitted(student, (left * [1, 1e-3]) @ right.T, 1, 1, rng)
        distances.append(np.linalg.norm(product - np.outer(left[:, 0], right[:, 0])))
    assert 3e-5 < np.median(distances) < 0.1


@pytest.mark.task("alternating_least_squares", points=1)
def test_alternation_draws_only_from_rng(student, rng):
    """Takes the same start for equal generators, and another for a different one.

    Draw from the rng that you are given, not from np.random or a generator of your own.
    """
    A = with_spectrum(9, 7, np.linspace(6, 3, 7), rng)
    twin = copy.deepcopy(rng)
    first, again, other = (fitted(student, A, 2, 1, r) for r in (rng, twin, rng))
    assert_close(again, first, "BC from an equal generator")
    assert not np.allclose(other, first)


@pytest.mark.task("factor_gradients", points=2)
def test_gradients_on_random_data(student, reference, rng):
    """Is right on random data.

    The loss is a sum of squares: not a mean, not halved, and with no square root.
    """
    for shape in ORDINARY_SHAPES:
        check_pair(student, reference, "factor_gradients", ("dB", "dC"), *any_factors(*shape, rng))


@pytest.mark.task("factor_gradients", points=1)
def test_gradients_at_extreme_shapes(student, reference, rng):
    """Is right for square factors, for rank 1, and for a single row or column."""
    for shape in EXTREME_SHAPES:
        check_pair(student, reference, "factor_gradients", ("dB", "dC"), *any_factors(*shape, rng))


@pytest.mark.task("factor_descent", points=2)
def test_descent_on_random_data(student, reference, rng):
    """Is right after several steps on random data.

    Each step takes both gradients afresh, at the same point, before either factor moves.
    """
    for shape, steps in zip(ORDINARY_SHAPES, [4, 9], strict=True):
        arguments = *any_factors(*shape, rng), rng.uniform(0.002, 0.004), steps
        check_pair(student, reference, "factor_descent", ("B", "C"), *arguments)


@pytest.mark.task("factor_descent", points=1)
def test_descent_at_extreme_shapes(student, reference, rng):
    """Returns the start after 0 steps, and is right for square factors and for rank 1."""
    for shape in EXTREME_SHAPES:
        for steps in [0, 2]:
            arguments = *any_factors(*shape, rng), rng.uniform(0.002, 0.004), steps
            check_pair(student, reference, "factor_descent", ("B", "C"), *arguments)


@pytest.mark.task("pca_from_svd", points=2)
def test_pca_of_random_and_real_data(student, reference, rng):
    """Finds the top components of random data and of iris flowers.

    Centre each feature first. A singular value is not yet a variance.
    """
    check_pca(student, reference, with_variances(20, 6, falling(6, rng), rng), 3)
    check_pca(student, reference, rng.permutation(iris().X)[:140], 2)


@pytest.mark.task("pca_from_svd", points=1)
def test_pca_at_extreme_shapes(student, reference, rng):
    """Is right for one component, all components, one feature, and more features than examples.

    The components are the columns of V, which has shape (d, k).
    """
    for n, d, k in [(10, 4, 1), (10, 4, 4), (6, 1, 1), (4, 9, 3)]:
        check_pca(student, reference, with_variances(n, d, falling(min(n - 1, d), rng), rng), k)
