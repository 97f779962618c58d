"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import numpy as np
import pytest

from autograder.checks import assert_close
from shared.datasets import penguins
from shared.synthetic import add_bias, correlated_features, orthonormal_columns

# (n, d). In a square X, a transposed formula runs without an error.
SHAPES = [(30, 4), (1, 3), (7, 1), (4, 4), (3, 6)]


def random_problem(n, d, rng, largest=4.0):
    """Return (w, X, y), with mixed labels and the largest score of size `largest`."""
    X, w = correlated_features(n, d, rng), rng.normal(size=d)
    y = rng.permutation(np.resize([-1.0, 1.0, 1.0], n))
    return w * largest / np.max(np.abs(X @ w)), X, y


def far_problem(far_margins, rng):
    """Return (w, X, y): each far margin under both labels, and four margins near 0.

    The far margins come from a long w. X stays small, so that no one row drowns the others.
    """
    margins = np.concatenate([np.repeat(far_margins, 2), rng.uniform(-2, 2, 4)])
    y = np.resize([1.0, -1.0], len(margins))
    X, unit = correlated_features(len(y), 3, rng), orthonormal_columns(3, 1, rng)[:, 0]
    return 500 * unit, X + np.outer(y * margins / 500 - X @ unit, unit), y


def far_problems(rng):
    """Return problems past the points where 1 − θ rounds to 0 (37) and exp overflows (710)."""
    return [far_problem(far, rng) for far in ([1000], [-1000], [-720, -45, -15, 15, 45, 720])]


def some_penguins(rng):
    """Return (w, X, y): a bias, bill length and bill depth of 50 penguins, and who is an Adelie."""
    birds = penguins()
    chosen = rng.permutation(len(birds.y))[:50]
    w = np.array([2.0, -0.4, 0.9]) * rng.uniform(0.9, 1.1, 3)
    return w, add_bias(birds.X[chosen, :2]), np.where(birds.y[chosen] == 0, 1.0, -1.0)


@pytest.mark.task("sigmoid", points=2)
def test_sigmoid_on_any_shape(student, reference, rng):
    """Is right for a single number and for arrays of any shape.

    The result has the shape of s. A number gives a number, and an array of one entry an array.
    """
    for s in (rng.uniform(0.5, 4), -rng.uniform(0.5, 4), 0.0):
        assert_close(student.sigmoid(s), reference.sigmoid(s))
    for shape in [(9,), (1,), (2, 5), (4, 1), (2, 3, 2)]:
        s = rng.normal(scale=3, size=shape)
        assert_close(student.sigmoid(s), reference.sigmoid(s))


@pytest.mark.task("sigmoid", points=1)
def test_sigmoid_far_from_zero(student, reference, rng):
    """Is right all the way from −1000 to 1000.

    Large entries of both signs can share one array.
    """
    sizes = np.array([1000, 720, 45, 16, 12, 1]) * rng.uniform(0.99, 1, 6)
    s = rng.permutation(np.concatenate([sizes, -sizes]))
    assert_close(student.sigmoid(s), reference.sigmoid(s))
    assert_close(student.sigmoid(-1000.0), 0)
    assert_close(student.sigmoid(1000.0), 1)


@pytest.mark.task("predict_proba", points=2)
def test_probabilities_on_random_data(student, reference, rng):
    """Is right on random data of any shape.

    The result has shape (n,), even when n is 1.
    """
    for n, d in SHAPES:
        w, X, _ = random_problem(n, d, rng)
        assert_close(student.predict_proba(w, X), reference.predict_proba(w, X))


@pytest.mark.task("predict_proba", points=1)
def test_probabilities_far_from_the_boundary(student, reference, rng):
    """Is right for scores as large as ±1000.

    Don't keep the probabilities away from 0 and 1.
    """
    for w, X, _ in far_problems(rng):
        assert_close(student.predict_proba(w, X), reference.predict_proba(w, X))


@pytest.mark.task("likelihood", points=2)
def test_likelihood_on_random_data(student, reference, rng):
    """Is right on random data of any shape.

    Each example gives the probability of its own label, whether that is +1 or −1.
    """
    # Few examples and small scores keep the product far above the absolute tolerance.
    for n, d in [(6, 4), *SHAPES[1:]]:
        problem = random_problem(n, d, rng, largest=1.0)
        assert_close(student.likelihood(*problem), reference.likelihood(*problem))


@pytest.mark.task("likelihood", points=1)
def test_likelihood_far_from_the_boundary(student, reference, rng):
    """Is right at margins as large as ±1000.

    A label that is certain changes nothing. One that is all but impossible makes the product 0.
    """
    for problem in far_problems(rng):
        assert_close(student.likelihood(*problem), reference.likelihood(*problem))


@pytest.mark.task("cross_entropy", points=2)
def test_error_on_ordinary_data(student, reference, rng):
    """Is right on random data of any shape, and on real penguins.

    The labels are ±1, the logarithm is natural, and n is the number of rows of X.
    """
    for problem in [*(random_problem(n, d, rng) for n, d in SHAPES), some_penguins(rng)]:
        assert_close(student.cross_entropy(*problem), reference.cross_entropy(*problem))


@pytest.mark.task("cross_entropy", points=2)
def test_error_far_from_the_boundary(student, reference, rng):
    """Is finite and right at margins as large as ±1000.

    A confident wrong answer costs about the size of its margin. Clipping loses that.
    """
    for problem in far_problems(rng):
        assert_close(student.cross_entropy(*problem), reference.cross_entropy(*problem))


@pytest.mark.task("gradient", points=3)
def test_gradient_on_ordinary_data(student, reference, rng):
    """Is right on random data of any shape, and on real penguins.

    Check yours away from w = 0, where several wrong formulas agree with the right one.
    """
    for problem in [*(random_problem(n, d, rng) for n, d in SHAPES), some_penguins(rng)]:
        assert_close(student.gradient(*problem), reference.gradient(*problem))


@pytest.mark.task("gradient", points=2)
def test_gradient_far_from_the_boundary(student, reference, rng):
    """Is finite and right at margins as large as ±1000.

    One exponential divided by another can be infinity over infinity.
    """
    for problem in far_problems(rng):
        assert_close(student.gradient(*problem), reference.gradient(*problem))


@pytest.mark.task("hessian", points=3)
def test_hessian_on_ordinary_data(student, reference, rng):
    """Is right on random data of any shape, and on real penguins.

    The Hessian has shape (d, d), even when d is 1.
    """
    for problem in [*(random_problem(n, d, rng) for n, d in SHAPES), some_penguins(rng)]:
        assert_close(student.hessian(*problem), reference.hessian(*problem))


@pytest.mark.task("hessian", points=2)
def test_hessian_far_from_the_boundary(student, reference, rng):
    """Is finite and right at margins as large as ±1000.

    An example far from the boundary, on either side, adds next to nothing.
    """
    for problem in far_problems(rng):
        assert_close(student.hessian(*problem), reference.hessian(*problem))
