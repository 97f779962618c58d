"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import numpy as np
import pytest

from autograder.checks import as_array, as_int, assert_close
from shared.synthetic import correlated_features, noisy_plane, rings, with_spectrum

# (n, m, d). Where sizes are equal, a transposed formula runs without an error.
EXTREME_SHAPES = [(1, 4, 3), (5, 1, 2), (3, 6, 1), (4, 4, 4)]


def two_samples(n, m, d, rng):
    return np.split(correlated_features(n + m, d, rng), [n])


def check_features(student, reference, n, m, d, rng):
    """Expand X and Z in separate calls, as training and test data would be."""
    X, Z = two_samples(n, m, d, rng)
    size = reference.expansion_size(d, 2)
    of_X = as_array(student.quadratic_features(X), (n, size))
    of_Z = as_array(student.quadratic_features(Z), (m, size))
    assert_close(of_X @ of_Z.T, reference.polynomial_kernel(X, Z, 2), "the dot products", atol=1e-6)


def check_perceptron(student, reference, K, y, epochs):
    expected = reference.kernel_perceptron(K, y, epochs)
    assert_close(student.kernel_perceptron(K, y, epochs), expected)


@pytest.mark.task("expansion_size", points=2)
def test_small_sizes(student, reference, rng):
    """Is right for small expansions, down to degree 0.

    Count every degree up to the one given, and the constant. ab and ba are one monomial.
    """
    for d, degree in [(1, 0), (5, 0), (1, 1), *rng.integers(2, 7, (6, 2)).tolist()]:
        assert as_int(student.expansion_size(d, degree)) == reference.expansion_size(d, degree)


@pytest.mark.task("expansion_size", points=1)
def test_huge_sizes(student, reference, rng):
    """Is exact for expansions far too large to list.

    Dividing with / gives a float, which keeps only about 16 digits. NumPy's integers overflow.
    """
    for d, degree in zip(rng.integers(500, 800, 3).tolist(), [10, 13, 16], strict=True):
        assert as_int(student.expansion_size(d, degree)) == reference.expansion_size(d, degree)


@pytest.mark.task("quadratic_features", points=3)
def test_features_on_random_data(student, reference, rng):
    """Gives the right dot products between two sets of examples.

    Each pair of different coordinates has one column, and the order is the same in every call.
    """
    for d in (2, 3, 6):
        check_features(student, reference, 9, 7, d, rng)


@pytest.mark.task("quadratic_features", points=1)
def test_features_at_extreme_shapes(student, reference, rng):
    """Is right for one example, one feature, and as many features as examples."""
    for n, m, d in EXTREME_SHAPES:
        check_features(student, reference, n, m, d, rng)


@pytest.mark.task("polynomial_kernel", points=2)
def test_polynomial_kernel_on_random_data(student, reference, rng):
    """Is right at degrees from 0 up, for any numbers of examples.

    The rows of the result belong to X, and its columns to Z.
    """
    for n, m, d in EXTREME_SHAPES:
        X, Z = two_samples(n, m, d, rng)
        for degree in (0, 1, 2, 5):
            expected = reference.polynomial_kernel(X, Z, degree)
            assert_close(student.polynomial_kernel(X, Z, degree), expected)


@pytest.mark.task("polynomial_kernel", points=1)
def test_polynomial_kernel_in_many_dimensions(student, reference, rng):
    """Is right where the expansion is far too large to build."""
    X, Z = (sample / 10 for sample in two_samples(4, 3, 60, rng))
    assert_close(student.polynomial_kernel(X, Z, 9), reference.polynomial_kernel(X, Z, 9))


@pytest.mark.task("gaussian_kernel", points=2)
def test_gaussian_kernel_on_random_data(student, reference, rng):
    """Is right at narrow and wide widths, for any numbers of examples.

    The rows of the result belong to X, and its columns to Z.
    """
    for n, m, d in [(8, 5, 3), *EXTREME_SHAPES]:
        X, Z = two_samples(n, m, d, rng)
        for sigma in (0.7, 3.0):
            expected = reference.gaussian_kernel(X, Z, sigma)
            assert_close(student.gaussian_kernel(X, Z, sigma), expected)


@pytest.mark.task("gaussian_kernel", points=2)
def test_gaussian_kernel_with_repeated_points(student, reference, rng):
    """Is right when X and Z have points in common.

    Rounding can make a squared distance slightly negative, so do not take its root.
    """
    X = correlated_features(n=30, d=5, rng=rng)
    for Z in (X, rng.permutation(X)[:20]):
        assert_close(student.gaussian_kernel(X, Z, 2.5), reference.gaussian_kernel(X, Z, 2.5))


@pytest.mark.task("span_coefficients", points=2)
def test_span_on_random_data(student, reference, rng):
    """Is right for a w outside the span, when the rows are neither unit nor at right angles."""
    for n, d in [(4, 9), (6, 7)]:
        X, w = with_spectrum(n, d, np.geomspace(5, 0.5, n), rng), rng.normal(size=d)
        assert_close(student.span_coefficients(X, w), reference.span_coefficients(X, w))


@pytest.mark.task("span_coefficients", points=2)
def test_span_at_extremes(student, reference, rng):
    """Is right for one row, for a square X, and for rows of small numbers.

    The rows are independent, so there is no need to add anything before you solve.
    """
    for n, d, scale in [(1, 4, 3.0), (4, 4, 3.0), (3, 5, 0.003)]:
        X, w = with_spectrum(n, d, scale * np.geomspace(1, 0.2, n), rng), rng.normal(size=d)
        assert_close(student.span_coefficients(X, w), reference.span_coefficients(X, w))


@pytest.mark.task("kernel_ridge", points=2)
def test_ridge_on_random_data(student, reference, rng):
    """Is right for small and large penalties, and for one example or many.

    The penalty is λ as given, whatever the number of examples.
    """
    for n, lam in [(12, 0.02), (7, 4.0), (1, 0.5)]:
        X, y = noisy_plane(n, 3, rng)
        K = reference.gaussian_kernel(X, X, 2.0)
        assert_close(student.kernel_ridge(K, y, lam), reference.kernel_ridge(K, y, lam))


@pytest.mark.task("kernel_ridge", points=2)
def test_ridge_with_a_singular_kernel(student, reference, rng):
    """Is right when there are more examples than features, so that K has no inverse.

    Many α then give the same predictions. Return the one that solves the equations.
    """
    X, y = noisy_plane(n=15, d=3, rng=rng)
    K = reference.polynomial_kernel(X, X, 1)
    assert_close(student.kernel_ridge(K, y, 3.0), reference.kernel_ridge(K, y, 3.0), atol=1e-7)


@pytest.mark.task("kernel_perceptron", points=2)
def test_perceptron_on_rings(student, reference, rng):
    """Finds the right coefficients for two rings, with a Gaussian kernel.

    Visit the examples in order. An update counts at once, for the very next example's score.
    """
    X, y = rings(24, rng)
    for epochs in (1, 30):
        check_perceptron(student, reference, reference.gaussian_kernel(X, X, 1.0), y, epochs)


@pytest.mark.task("kernel_perceptron", points=2)
def test_perceptron_that_never_settles(student, reference, rng):
    """Runs exactly max_epochs epochs, even 0, on examples that cannot be separated."""
    # Updates on a repeated point cancel, and only whole numbers then leave a score of exactly 0.
    points = rng.integers(-4, 5, (6, 2)).astype(float)
    order = rng.permutation(12)
    X, y = np.tile(points, (2, 1))[order], np.repeat([1.0, -1.0], 6)[order]
    for epochs in (0, 1, 2, 9):
        check_perceptron(student, reference, reference.polynomial_kernel(X, X, 1), y, epochs)


@pytest.mark.task("kernel_perceptron", points=2)
def test_perceptron_at_tiny_scores(student, reference, rng):
    """Counts a score of 0 as a mistake for either label, and a tiny score by its sign."""
    # Whole numbers times a power of 2 add up exactly, in any order.
    X = np.vstack([np.eye(4), rng.integers(-2, 3, (10, 4))])
    y = np.concatenate([[-1.0, 1.0, -1.0, 1.0], rng.choice([-1.0, 1.0], 10)])
    for scale in (1, 2**-50):
        check_perceptron(student, reference, scale * X @ X.T, y, 5)
    check_perceptron(student, reference, np.array([[2.0]]), np.array([-1.0]), 3)
