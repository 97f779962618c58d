"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import numpy as np
import pytest

from autograder.checks import as_array, as_tuple, assert_close, assert_close_up_to_sign
from shared.datasets import iris
from shared.synthetic import (
    add_bias,
    correlated_features,
    orthonormal_columns,
    with_spectrum,
    with_variances,
)

# (n, d, k). In a square V, a transposed formula runs without an error.
ORDINARY_SHAPES = [(20, 6, 3), (9, 5, 2)]
EXTREME_SHAPES = [(1, 4, 2), (6, 3, 1), (4, 4, 4), (3, 7, 3), (5, 1, 1)]


def cloud(n, d, rng):
    """Return uncentred data whose nonzero variances are each at least 1.5 times the next."""
    return with_variances(n, d, 9 * np.cumprod(rng.uniform(0.35, 0.65, min(n - 1, d))), rng)


def some_flowers(rng):
    """Return 140 of the 150 irises: so many that their four variances stay well apart."""
    return rng.permutation(iris().X)[:140]


def any_subspace(d, k, rng):
    """Return (mean, V) that have nothing to do with any data."""
    return rng.normal(size=d), orthonormal_columns(d, k, rng)


def check_components(student, reference, *arguments):
    variances, V = as_tuple(student.principal_components(*arguments), "variances", "V")
    expected, components = reference.principal_components(*arguments)
    assert_close(variances, expected, "variances")
    assert_close_up_to_sign(V, components, "V")


def check_whitened(student, X):
    n, d = X.shape
    Z = as_array(student.whiten(X), shape=(n, d))
    assert_close(Z.mean(axis=0), np.zeros(d), "the mean", atol=1e-6)
    assert_close(Z.T @ Z / n, np.eye(d), "the covariance", atol=1e-6)
    basis = np.linalg.qr(add_bias(X))[0]
    assert_close(Z, basis @ (basis.T @ Z), "that one affine map gives every row", atol=1e-6)


def check_regression(student, reference, X, y, k):
    w, intercept = as_tuple(student.pcr(X, y, k), "w", "intercept")
    expected_w, expected_intercept = reference.pcr(X, y, k)
    assert_close(w, expected_w, "w")
    assert_close(intercept, expected_intercept, "the intercept")


@pytest.mark.task("principal_components", points=2)
def test_components_of_random_and_real_data(student, reference, rng):
    """Finds the top components of random data and of iris flowers.

    Centre each feature but do not rescale it, divide by n, and put the largest variance first.
    """
    check_components(student, reference, cloud(25, 6, rng), 3)
    check_components(student, reference, cloud(12, 5, rng), 2, True)
    check_components(student, reference, some_flowers(rng), 2)


@pytest.mark.task("principal_components", points=2)
def test_components_at_extreme_shapes(student, reference, rng):
    """Is right for one component, all components, one feature, and more features than examples.

    V has shape (d, k) and the variances have shape (k,), even when k or d is 1.
    """
    for n, d, k in [(10, 4, 1), (10, 4, 4), (6, 1, 1), (5, 5, 3), (4, 9, 3)]:
        check_components(student, reference, cloud(n, d, rng), k)


@pytest.mark.task("principal_components", points=1)
def test_components_of_uncentred_data(student, reference, rng):
    """Uses XᵀX/n when center is False.

    A library's covariance function subtracts the mean whether you want it to or not.
    """
    for n, d, k in [(15, 4, 3), (3, 6, 3), (1, 3, 1)]:
        values = 9 * np.cumprod(rng.uniform(0.6, 0.8, min(n, d)))
        check_components(student, reference, with_spectrum(n, d, values, rng), k, False)


@pytest.mark.task("project", points=2)
def test_projection_of_random_data(student, reference, rng):
    """Is right on random data.

    Subtract the mean that you are given, which is not the mean of this X.
    """
    for n, d, k in ORDINARY_SHAPES:
        arguments = correlated_features(n, d, rng), *any_subspace(d, k, rng)
        assert_close(student.project(*arguments), reference.project(*arguments))


@pytest.mark.task("project", points=1)
def test_projection_at_extreme_shapes(student, reference, rng):
    """Is right for one example, one component, one feature, and a square V.

    The result has shape (n, k), even when n or k is 1.
    """
    for n, d, k in EXTREME_SHAPES:
        arguments = correlated_features(n, d, rng), *any_subspace(d, k, rng)
        assert_close(student.project(*arguments), reference.project(*arguments))


@pytest.mark.task("reconstruct", points=2)
def test_reconstruction_of_random_data(student, reference, rng):
    """Is right on random data."""
    for n, d, k in ORDINARY_SHAPES:
        arguments = correlated_features(n, k, rng), *any_subspace(d, k, rng)
        assert_close(student.reconstruct(*arguments), reference.reconstruct(*arguments))


@pytest.mark.task("reconstruct", points=1)
def test_reconstruction_at_extreme_shapes(student, reference, rng):
    """Is right for one example, one component, one feature, and a square V.

    The result has shape (n, d), even when n or d is 1.
    """
    for n, d, k in EXTREME_SHAPES:
        arguments = correlated_features(n, k, rng), *any_subspace(d, k, rng)
        assert_close(student.reconstruct(*arguments), reference.reconstruct(*arguments))


@pytest.mark.task("reconstruction_error", points=2)
def test_error_on_random_data(student, reference, rng):
    """Is right for any mean and any orthonormal columns.

    Add the squares over the features, and average over the examples.
    """
    for n, d, k in ORDINARY_SHAPES:
        arguments = correlated_features(n, d, rng), *any_subspace(d, k, rng)
        expected = reference.reconstruction_error(*arguments)
        assert_close(student.reconstruction_error(*arguments), expected)


@pytest.mark.task("reconstruction_error", points=1)
def test_error_at_extreme_shapes(student, reference, rng):
    """Is right for one example or one component, and is 0 when V spans the whole space."""
    for n, d, k in EXTREME_SHAPES:
        arguments = correlated_features(n, d, rng), *any_subspace(d, k, rng)
        expected = reference.reconstruction_error(*arguments)
        assert_close(student.reconstruction_error(*arguments), expected)


@pytest.mark.task("variance_accounted", points=2)
def test_variance_in_any_subspace(student, reference, rng):
    """Is right for directions that are not eigenvectors.

    Add one variance for each column of W. Covariances between columns do not count.
    """
    for d, k in [(6, 3), (5, 2)]:
        cov, W = np.cov(cloud(20, d, rng).T), orthonormal_columns(d, k, rng)
        assert_close(student.variance_accounted(cov, W), reference.variance_accounted(cov, W))


@pytest.mark.task("variance_accounted", points=1)
def test_variance_at_extreme_shapes(student, reference, rng):
    """Is right for one direction, for the whole space, and for a covariance with no inverse."""
    for n, d, k in [(9, 4, 1), (9, 4, 4), (9, 1, 1), (3, 5, 3)]:
        cov, W = np.cov(cloud(n, d, rng).T).reshape(d, d), orthonormal_columns(d, k, rng)
        assert_close(student.variance_accounted(cov, W), reference.variance_accounted(cov, W))


@pytest.mark.task("whiten", points=2)
def test_whitening_random_and_real_data(student, rng):
    """Maps random data and iris flowers to mean 0 and covariance I.

    The features are correlated, so rescaling each is not enough. Keep the rows in their order.
    """
    check_whitened(student, cloud(25, 5, rng))
    check_whitened(student, some_flowers(rng))


@pytest.mark.task("whiten", points=1)
def test_whitening_at_extreme_shapes(student, rng):
    """Is right for one feature, and for only one more example than features.

    The result has the shape of X. The covariance divides by n.
    """
    check_whitened(student, cloud(7, 1, rng))
    check_whitened(student, cloud(4, 3, rng))


@pytest.mark.task("whiten", points=1)
def test_whitening_in_small_units(student, rng):
    """Is right when the features are small numbers.

    The covariance is invertible, so there is no need to add anything to a variance.
    """
    check_whitened(student, cloud(15, 3, rng) / 1000)


@pytest.mark.task("pcr", points=3)
def test_regression_on_random_and_real_data(student, reference, rng):
    """Is right on random data, and predicts irises' petal width from their other measurements.

    w and the intercept apply to X as it is given, not to centred or projected data.
    """
    for n, d, k in ORDINARY_SHAPES:
        X = cloud(n, d, rng)
        check_regression(student, reference, X, X @ rng.normal(size=d) + rng.normal(3, 1, n), k)
    flowers = some_flowers(rng)
    check_regression(student, reference, flowers[:, :3], flowers[:, 3], 2)


@pytest.mark.task("pcr", points=2)
def test_regression_at_extreme_shapes(student, reference, rng):
    """Is right for one component, all components, one feature, and more features than examples.

    With more features than examples XᵀX has no inverse, but the fit on k coordinates is unique.
    """
    for n, d, k in [(10, 4, 1), (10, 4, 4), (6, 1, 1), (5, 9, 2)]:
        check_regression(student, reference, cloud(n, d, rng), rng.normal(3, 1, n), k)
