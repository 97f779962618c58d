"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import pytest

from autograder.checks import as_array, assert_close
from shared.datasets import penguins
from shared.synthetic import add_bias, correlated_features, noisy_plane

# (n, d). In a square X, a transposed formula runs without an error.
EXTREME_SHAPES = [(1, 3), (7, 1), (4, 4), (3, 6)]


def some_penguins(rng):
    """Return (X, y): a bias, bill length and bill depth of 60 penguins, and their body mass."""
    birds = rng.permutation(penguins().X)[:60]
    return add_bias(birds[:, :2]), birds[:, 3]


@pytest.mark.task("squared_error", points=2)
def test_error_on_random_data(student, reference, rng):
    """Is right on random data."""
    X, y = noisy_plane(n=30, d=4, rng=rng)
    w = rng.normal(size=4)
    assert_close(student.squared_error(w, X, y), reference.squared_error(w, X, y))


@pytest.mark.task("squared_error", points=1)
def test_error_at_extreme_shapes(student, reference, rng):
    """Is right for one example, one feature, and as many features as examples or more.

    n is the number of rows of X, whatever its shape.
    """
    for n, d in EXTREME_SHAPES:
        X, y = noisy_plane(n, d, rng)
        w = rng.normal(size=d)
        assert_close(student.squared_error(w, X, y), reference.squared_error(w, X, y))


@pytest.mark.task("gradient", points=2)
def test_gradient_on_random_data(student, reference, rng):
    """Is right on random data."""
    X, y = noisy_plane(n=30, d=4, rng=rng)
    w = rng.normal(size=4)
    assert_close(student.gradient(w, X, y), reference.gradient(w, X, y))


@pytest.mark.task("gradient", points=2)
def test_gradient_at_extreme_shapes(student, reference, rng):
    """Is right for one example, one feature, and as many features as examples or more.

    The gradient has shape (d,), even when d is 1.
    """
    for n, d in EXTREME_SHAPES:
        X, y = noisy_plane(n, d, rng)
        w = rng.normal(size=d)
        assert_close(student.gradient(w, X, y), reference.gradient(w, X, y))


@pytest.mark.task("hessian", points=2)
def test_hessian_on_random_data(student, reference, rng):
    """Is right on random data.

    The features are not centred, and the Hessian does not centre them.
    """
    X = correlated_features(n=30, d=4, rng=rng)
    assert_close(student.hessian(X), reference.hessian(X))


@pytest.mark.task("hessian", points=1)
def test_hessian_at_extreme_shapes(student, reference, rng):
    """Is right for one example, one feature, and as many features as examples or more.

    The Hessian has shape (d, d), even when d is 1.
    """
    for n, d in EXTREME_SHAPES:
        X = correlated_features(n, d, rng)
        assert_close(student.hessian(X), reference.hessian(X))


@pytest.mark.task("normal_equations", points=2)
def test_fit_on_random_data(student, reference, rng):
    """Finds the best weights on random data, with one feature or many.

    No column of ones is given here, and none should be added.
    """
    for n, d in [(40, 5), (9, 1)]:
        X, y = noisy_plane(n, d, rng)
        assert_close(student.normal_equations(X, y), reference.normal_equations(X, y))


@pytest.mark.task("normal_equations", points=1)
def test_fit_in_small_units(student, reference, rng):
    """Finds the best weights when the features are small numbers.

    X has full column rank, so there is no need to add anything to XᵀX before you solve.
    """
    X, y = noisy_plane(n=20, d=3, rng=rng)
    assert_close(student.normal_equations(X / 1000, y), reference.normal_equations(X / 1000, y))


@pytest.mark.task("normal_equations", points=2)
def test_fit_on_real_data(student, reference, rng):
    """Predicts penguins' body mass from their bills as well as any weights can.

    Here X already has its column of ones.
    """
    X, y = some_penguins(rng)
    w = as_array(student.normal_equations(X, y), shape=(3,))
    # Fitted values, since a weight that is nearly 0 has few digits on which solvers agree.
    assert_close(X @ w, X @ reference.normal_equations(X, y), "the fitted values")


@pytest.mark.task("hat_matrix", points=2)
def test_hat_matrix_on_random_data(student, reference, rng):
    """Is right on random data, with one feature or many, in large units or small.

    X has full column rank, so there is no need to add anything to XᵀX.
    """
    for n, d, scale in [(15, 4, 1), (6, 1, 1), (20, 3, 1e-4)]:
        X = scale * correlated_features(n, d, rng)
        assert_close(student.hat_matrix(X), reference.hat_matrix(X))


@pytest.mark.task("hat_matrix", points=2)
def test_hat_matrix_on_real_data(student, reference, rng):
    """Turns penguins' body masses into their fitted values.

    Hy must equal Xw, for the w that solves the normal equations.
    """
    X, y = some_penguins(rng)
    H = as_array(student.hat_matrix(X), shape=(60, 60))
    assert_close(H @ y, X @ reference.normal_equations(X, y), "Hy")
