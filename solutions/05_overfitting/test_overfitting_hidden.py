"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import numpy as np
import pytest

from autograder.checks import as_tuple, assert_close
from shared.datasets import digit_pair
from shared.synthetic import add_bias, noisy_plane

ERRORS = ("e_in", "e_out")
SPLIT = ("bias_squared", "variance")
DATA = ("X2", "y2")


def assert_same(got, expected, names):
    for part, wanted, name in zip(as_tuple(got, *names), expected, names, strict=True):
        assert_close(part, wanted, name)


def spread_curve(n, rng):
    """Return noisy (x, y), unsorted and off centre.

    The inputs are never close together, so every solver agrees on a polynomial through them.
    """
    x = -0.8 + 2 * (rng.permutation(n) + rng.uniform(0.25, 0.75, n)) / n
    return x, 2 + np.sin(3 * x) + rng.normal(scale=0.5, size=n)


def some_fits(runs, m, rng):
    """Return (predictions, target), with a different bias and spread at each point."""
    target = rng.normal(3, 2, m)
    return target + rng.normal(rng.normal(size=m), rng.uniform(0.5, 2, m), (runs, m)), target


def missed_by(misses, d, rng):
    """Return (w, X, y) with these residuals, shuffled. Whole numbers keep them exact."""
    X = rng.integers(-4, 9, (len(misses), d)).astype(float)
    w = rng.choice([-3.0, -2.0, 2.0, 5.0], d)
    X[:, 0] = rng.permutation(len(misses)) + 2
    return w, X, X @ w - rng.permutation(misses)


@pytest.mark.task("polynomial_features", points=2)
def test_features_on_random_data(student, reference, rng):
    """Is right on random inputs, at low and high degrees.

    The powers rise from left to right, and the rows keep the order of x.
    """
    for n, degree in [(12, 3), (5, 4), (7, 11)]:
        x = rng.uniform(-1.5, 2.5, n)
        assert_close(
            student.polynomial_features(x, degree), reference.polynomial_features(x, degree)
        )


@pytest.mark.task("polynomial_features", points=1)
def test_features_at_the_edges(student, reference, rng):
    """Is right for one input, for degrees 0 and 1, and for inputs that are zero or repeated.

    The result always has two axes, and its first column is all ones.
    """
    a, b = rng.uniform(1.5, 3, 2)
    for x in [np.array([a]), np.array([b, 0, -a, b])]:
        for degree in [0, 1, 2]:
            assert_close(
                student.polynomial_features(x, degree), reference.polynomial_features(x, degree)
            )


@pytest.mark.task("ridge", points=2)
def test_ridge_on_random_data(student, reference, rng):
    """Finds the best weights for small and large penalties, with one feature or many.

    The penalty is added to the sum of the squared misses, not to their mean.
    """
    for n, d, lam in [(30, 4, 0.3), (30, 4, 40), (9, 1, 3)]:
        X, y = noisy_plane(n, d, rng)
        lam *= rng.uniform(0.8, 1.2)
        assert_close(student.ridge(X, y, lam), reference.ridge(X, y, lam))


@pytest.mark.task("ridge", points=1)
def test_ridge_with_a_bias_column(student, reference, rng):
    """Penalises the weight of a column of ones like any other."""
    X, y = noisy_plane(n=20, d=3, rng=rng)
    X, y, lam = add_bias(X), y + 10, rng.uniform(2, 5)
    assert_close(student.ridge(X, y, lam), reference.ridge(X, y, lam))


@pytest.mark.task("ridge", points=1)
def test_ridge_without_full_rank(student, reference, rng):
    """Works with fewer examples than features, and with a repeated feature.

    With a positive penalty, the equations have one solution whatever X is.
    """
    for n, d in [(4, 7), (1, 3), (5, 5)]:
        X, y = noisy_plane(n, d, rng)
        X[:, -1] = X[:, 0]
        lam = rng.uniform(0.2, 0.8)
        assert_close(student.ridge(X, y, lam), reference.ridge(X, y, lam))


@pytest.mark.task("ridge", points=1)
def test_ridge_without_a_penalty(student, reference, rng):
    """Is plain least squares at λ = 0, even when the features are small numbers.

    Use the penalty that you are given, with nothing added for safety.
    """
    X, y = noisy_plane(n=20, d=3, rng=rng)
    assert_close(student.ridge(X / 1000, y, 0.0), reference.ridge(X / 1000, y, 0.0))


@pytest.mark.task("fit_errors", points=2)
def test_errors_without_a_penalty(student, reference, rng):
    """Is right for plain least squares, at several degrees.

    Fit once, on the training data. Each error is a mean over its own set.
    """
    for n, m, degree in [(25, 40, 5), (12, 1, 2), (9, 9, 0), (4, 6, 3)]:
        case = (*spread_curve(n, rng), *spread_curve(m, rng), degree, 0.0)
        assert_same(student.fit_errors(*case), reference.fit_errors(*case), ERRORS)


@pytest.mark.task("fit_errors", points=2)
def test_errors_with_a_penalty(student, reference, rng):
    """Is right with a penalty, even when there are more weights than training points.

    The penalty shapes the fit, but is no part of either error.
    """
    for n, m, degree in [(20, 35, 3), (6, 15, 10), (1, 4, 1)]:
        case = (*spread_curve(n, rng), *spread_curve(m, rng), degree, rng.uniform(0.1, 0.6))
        assert_same(student.fit_errors(*case), reference.fit_errors(*case), ERRORS)


@pytest.mark.task("bias_variance", points=3)
def test_split_on_random_fits(student, reference, rng):
    """Is right on random fits.

    Find the squared bias and the variance at each point, and only then average over the points.
    """
    for runs, m in [(14, 6), (4, 9)]:
        case = some_fits(runs, m, rng)
        assert_same(student.bias_variance(*case), reference.bias_variance(*case), SPLIT)


@pytest.mark.task("bias_variance", points=1)
def test_split_at_extreme_shapes(student, reference, rng):
    """Is right for one run, for one point, and for as many runs as points.

    A row is a run, whatever the shape. The variance divides by the number of runs.
    """
    for runs, m in [(1, 5), (6, 1), (4, 4)]:
        case = some_fits(runs, m, rng)
        assert_same(student.bias_variance(*case), reference.bias_variance(*case), SPLIT)


@pytest.mark.task("drop_outliers", points=2)
def test_cleaning_on_random_data(student, reference, rng):
    """Keeps the examples that are close enough, in their original order.

    Judge by the weights that you are given, and by the size of the miss, not its square.
    """
    for threshold in [rng.uniform(0.2, 0.5), rng.uniform(3, 6)]:
        sizes = np.concatenate([np.linspace(0.1, 0.99, 7), np.linspace(1.01, 4, 5)]) * threshold
        case = (*missed_by(np.concatenate([sizes, -sizes]), 3, rng), threshold)
        assert_same(student.drop_outliers(*case), reference.drop_outliers(*case), DATA)


@pytest.mark.task("drop_outliers", points=1)
def test_cleaning_at_the_edges(student, reference, rng):
    """Is right when a miss equals the threshold, and when one example or every example is kept.

    A miss of exactly the threshold is kept. X2 has two axes even if it has one row or one column.
    """
    for misses, d, threshold in [
        ([2, -2, 3, -3, 0], 2, 2.0),
        ([0, 1, -1, 5], 3, 0.0),
        ([1, -4, 2], 1, 9.0),
    ]:
        case = (*missed_by(misses, d, rng), threshold)
        assert_same(student.drop_outliers(*case), reference.drop_outliers(*case), DATA)


@pytest.mark.task("add_hints", points=2)
def test_hints_on_real_digits(student, reference, rng):
    """Adds handwritten digits moved one pixel to the side, with their labels.

    All the originals come first, then all the transformed copies in the same order.
    """
    X, y = digit_pair(3, 8)
    chosen = np.concatenate([rng.choice(np.flatnonzero(y == s), 3) for s in (1, -1)])

    def shift(pictures):
        pictures = np.asarray(pictures)
        return np.roll(pictures.reshape(-1, 8, 8), 1, axis=2).reshape(pictures.shape)

    case = (X[chosen], y[chosen], shift)
    assert_same(student.add_hints(*case), reference.add_hints(*case), DATA)


@pytest.mark.task("add_hints", points=1)
def test_hints_at_extreme_shapes(student, reference, rng):
    """Is right for real-valued targets, one example, one feature, and copies that are unchanged.

    There are always twice as many examples afterwards.
    """
    for n, d in [(1, 3), (5, 1), (4, 4)]:
        X, y = noisy_plane(n, d, rng)
        for transform in [np.tanh, np.copy]:
            case = (X, y, transform)
            assert_same(student.add_hints(*case), reference.add_hints(*case), DATA)
