"""Visible tests. Run them with `mlcourse check 12`, or with pytest to use a debugger."""

import numpy as np
import pytest

from autograder.checks import (
    as_array,
    as_bool,
    as_tuple,
    assert_close,
    assert_close_up_to_sign,
)


def example():
    """Return the handout's matrix. It stretches (0.6, 0.8) by 50, and (−0.8, 0.6) by 25."""
    return np.array([[34.0, 12.0], [12.0, 41.0]])


@pytest.mark.task("rayleigh_quotient", points=1)
def test_quotient_by_hand(student):
    """Matches a case worked by hand.

    Av is (46, 53), so the top of the fraction is 99. The bottom is 2.
    """
    assert_close(student.rayleigh_quotient(example(), np.array([1.0, 1.0])), 49.5)


@pytest.mark.task("rayleigh_quotient", points=1)
def test_quotient_of_an_eigenvector(student):
    """Gives an eigenvector's eigenvalue, whatever the vector's length."""
    assert_close(student.rayleigh_quotient(example(), np.array([0.6, 0.8])), 50)
    assert_close(student.rayleigh_quotient(example(), np.array([-8.0, 6.0])), 25)


@pytest.mark.task("power_iteration", points=1)
def test_iteration_by_hand(student, rng):
    """Finds the top eigenvalue and eigenvector of the handout's matrix."""
    result = student.power_iteration(example(), rng)
    value, vector, converged = as_tuple(result, "value", "vector", "converged")
    assert_close(value, 50, "the value")
    assert_close_up_to_sign(vector, [0.6, 0.8], "the vector")
    assert as_bool(converged, "converged"), "The answer is right, so converged should be True."


@pytest.mark.task("power_iteration", points=1)
def test_iteration_with_a_negative_eigenvalue(student, rng):
    """Finds −3, not 3 or 1, when the eigenvalues are −3 and 1.

    The eigenvector for −3 is along (1, −1), and the one for 1 is along (1, 1).
    """
    result = student.power_iteration(np.array([[-1.0, 2.0], [2.0, -1.0]]), rng)
    value, vector, converged = as_tuple(result, "value", "vector", "converged")
    assert_close(value, -3, "the value")
    assert_close_up_to_sign(vector, np.array([1, -1]) / np.sqrt(2), "the vector")
    assert as_bool(converged, "converged"), "The answer is right, so converged should be True."


@pytest.mark.task("power_iteration", points=1)
def test_iteration_gives_up_on_a_tie(student, rng):
    """Gives up, with a unit vector and False, when the eigenvalues are 2 and −2."""
    result = student.power_iteration(np.diag([2.0, -2.0]), rng, 1e-10, 20)
    _, vector, converged = as_tuple(result, "value", "vector", "converged")
    assert_close(np.linalg.norm(as_array(vector, (2,), "the vector")), 1, "the vector's length")
    assert not as_bool(converged, "converged"), "The vector never settles: converged must be False."


@pytest.mark.task("deflate", points=1)
def test_deflation_by_hand(student):
    """Matches a case worked by hand.

    The part to take away has rows (18, 24) and (24, 32).
    """
    assert_close(student.deflate(example(), 50.0, np.array([0.6, 0.8])), [[16, -12], [-12, 9]])


@pytest.mark.task("deflate", points=1)
def test_deflation_of_a_diagonal_matrix(student):
    """Turns one eigenvalue of a diagonal matrix into 0, and keeps the others."""
    A = np.diag([5.0, -3.0, 2.0])
    assert_close(student.deflate(A, -3.0, np.array([0.0, 1.0, 0.0])), np.diag([5, 0, 2]))


@pytest.mark.task("top_eigenpairs", points=1)
def test_eigenpairs_by_hand(student, rng):
    """Finds both eigenvalues and eigenvectors of the handout's matrix."""
    values, V = as_tuple(student.top_eigenpairs(example(), 2, rng), "values", "V")
    assert_close(values, [50, 25], "values", rtol=1e-5)
    assert_close_up_to_sign(V, [[0.6, -0.8], [0.8, 0.6]], "V", atol=1e-5)


@pytest.mark.task("top_eigenpairs", points=1)
def test_eigenpairs_of_a_diagonal_matrix(student, rng):
    """Picks the three largest entries of a diagonal matrix, with their axes as columns."""
    A = np.diag([2.0, 8.0, 1.0, 4.0])
    values, V = as_tuple(student.top_eigenpairs(A, 3, rng), "values", "V")
    assert_close(values, [8, 4, 2], "values", rtol=1e-5)
    assert_close_up_to_sign(V, np.eye(4)[:, [1, 3, 0]], "V", atol=1e-5)


@pytest.mark.task("top_component", points=1)
def test_component_by_hand(student, rng):
    """Matches a case worked by hand.

    The mean is (1, 2). Two points lie 10 from it along (0.6, 0.8), and two lie 5 from it across.
    """
    X = np.array([[7.0, 10.0], [-5.0, -6.0], [-3.0, 5.0], [5.0, -1.0]])
    variance, v = as_tuple(student.top_component(X, rng), "variance", "v")
    assert_close(variance, 50, "the variance", rtol=1e-5)
    assert_close_up_to_sign(v, [0.6, 0.8], "v", atol=1e-5)


@pytest.mark.task("top_component", points=1)
def test_component_of_two_points(student, rng):
    """Finds the line through two points, with more features than examples.

    The points lie 7 away from their mean, in the direction (2, 3, 6)/7.
    """
    X = np.array([[3.0, 3.0, 6.0], [-1.0, -3.0, -6.0]])
    variance, v = as_tuple(student.top_component(X, rng), "variance", "v")
    assert_close(variance, 49, "the variance", rtol=1e-5)
    assert_close_up_to_sign(v, np.array([2, 3, 6]) / 7, "v", atol=1e-5)
