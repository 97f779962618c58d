"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint.

Every callback is a pure function, so a submission may call it as often as it likes.
"""

from itertools import permutations

import numpy as np
import pytest

from autograder.checks import as_array, as_tuple, assert_close
from shared.synthetic import orthonormal_columns


def random_bowl(d, rng):
    """Return (grad, w0): a tilted bowl of curvatures 2 down to 0.5, and a start 10 from its bottom.

    At any rate up to 0.5, every step shortens the gradient.
    """
    axes = orthonormal_columns(d, d, rng)
    hessian, bottom = axes * np.geomspace(2, 0.5, d) @ axes.T, rng.normal(size=d)
    return lambda w: hessian @ (w - bottom), bottom + 10 * orthonormal_columns(d, 1, rng)[:, 0]


def wavy_slope(d, rng, unit=1.0):
    """Return (f, w): f couples its coordinates and bends over distances of about `unit`.

    No entry of its gradient is near 0, so rounding stays far inside the relative tolerance.
    """
    slopes, waves = rng.uniform(2, 4, d) * rng.choice([-1, 1], d), rng.uniform(0.7, 1.3, d)
    return lambda w: slopes @ w / unit + np.sin(waves @ w / unit), rng.normal(size=d) * unit


def check_stop(student, reference, *arguments):
    w, steps = as_tuple(student.descend_until(*arguments), "w", "steps")
    expected_w, expected_steps = reference.descend_until(*arguments)
    assert_close(steps, expected_steps, "steps")
    assert_close(w, expected_w, "w")


def visiting_orders(student, n, epochs, rng):
    """Return each epoch's order, from a gradient that makes w a queue of the last n visits."""

    def grad_at(w, i):
        return 2 * (w - np.append(w[1:], i))

    path = as_array(student.sgd(grad_at, np.full(n, -1.0), n, 0.5, epochs, rng), (epochs + 1, n))
    orders = path[1:].round()
    assert_close(np.sort(orders), [range(n)] * epochs, "each epoch's visits, sorted")
    return [tuple(order) for order in orders.tolist()]


@pytest.mark.task("numerical_gradient", points=2)
def test_numerical_gradient_with_a_given_step(student, reference, rng):
    """Gives the central difference for the h that it is given, in one dimension or many.

    Move one coordinate at a time, by exactly h, and start from w itself each time.
    """
    for d, h in [(5, 0.5), (1, 0.125), (3, 1e-4)]:
        f, w = wavy_slope(d, rng)
        assert_close(student.numerical_gradient(f, w, h), reference.numerical_gradient(f, w, h))


@pytest.mark.task("numerical_gradient", points=1)
def test_numerical_gradient_with_the_default_step(student, reference, rng):
    """Is right with the default h, on a gentle function and on one that bends sharply.

    Keep the default that the stub gives.
    """
    for unit in (1.0, 1e-6):
        f, w = wavy_slope(4, rng, unit)
        assert_close(student.numerical_gradient(f, w), reference.numerical_gradient(f, w))


@pytest.mark.task("gradient_descent", points=2)
def test_descent_on_random_bowls(student, reference, rng):
    """Follows the right path for any number of steps, in one dimension or many.

    The path has shape (steps + 1, d), even when steps is 0 or d is 1.
    """
    for d, steps in [(4, 12), (1, 5), (3, 2), (5, 1), (2, 0)]:
        arguments = *random_bowl(d, rng), rng.uniform(0.1, 0.4), steps
        assert_close(student.gradient_descent(*arguments), reference.gradient_descent(*arguments))


@pytest.mark.task("gradient_descent", points=2)
def test_descent_never_stops_early(student, reference, rng):
    """Takes every step, whether the path flies apart or has already settled.

    This task has no stopping rule, and never changes its rate.
    """
    grad, w0 = random_bowl(3, rng)
    for arguments in [(grad, w0, 2.5, 12), (grad, w0, 0.8, 60), (np.zeros_like, w0, 0.3, 3)]:
        assert_close(student.gradient_descent(*arguments), reference.gradient_descent(*arguments))


@pytest.mark.task("normalized_descent", points=2)
def test_fixed_steps_on_random_bowls(student, reference, rng):
    """Follows the right path for any number of steps, in one dimension or many.

    A step's length is Euclidean. The path has shape (steps + 1, d), even when steps is 0.
    """
    # The paths stay clear of the bottom, where rounding would decide the direction.
    for d, steps in [(4, 12), (1, 5), (3, 2), (5, 1), (2, 0)]:
        arguments = *random_bowl(d, rng), rng.uniform(0.2, 0.6), steps
        expected = reference.normalized_descent(*arguments)
        assert_close(student.normalized_descent(*arguments), expected)


@pytest.mark.task("normalized_descent", points=1)
def test_fixed_steps_on_a_faint_slope(student, reference, rng):
    """Takes a full step however small the gradient is, unless all of it is exactly zero.

    Use no tolerance, and add nothing to the norm. Some entries of a gradient may be zero.
    """
    grad, w0 = random_bowl(3, rng)
    for faint in (lambda w: 1e-30 * grad(w), lambda w: np.array([0.25, 0.0, -0.25])):
        expected = reference.normalized_descent(faint, w0, 0.5, 4)
        assert_close(student.normalized_descent(faint, w0, 0.5, 4), expected)


@pytest.mark.task("normalized_descent", points=1)
def test_fixed_steps_onto_a_plain(student, reference, rng):
    """Stays put on flat ground, whether it starts there or arrives there.

    The path still has steps + 1 rows.
    """
    uphill, edge = orthonormal_columns(3, 1, rng)[:, 0], rng.normal(size=3)

    def grad(w):
        return max(uphill @ (w - edge), 0) * uphill

    for height in (1.25, -1.0):
        arguments = grad, edge + height * uphill, 0.5, 6
        expected = reference.normalized_descent(*arguments)
        assert_close(student.normalized_descent(*arguments), expected)


@pytest.mark.task("descend_until", points=2)
def test_stopping_on_random_bowls(student, reference, rng):
    """Stops at the first flat point, with the right count.

    Compare tol with the Euclidean length of the gradient, not of the step.
    """
    for d, steps in [(6, 20), (1, 7), (3, 1), (4, 0)]:
        grad, w0 = random_bowl(d, rng)
        rate = rng.uniform(0.1, 0.2)
        # Each step shortens the gradient by 5% or more, so a tol 1% to either side is clear.
        length = np.linalg.norm(grad(reference.gradient_descent(grad, w0, rate, steps)[-1]))
        for tol in (1.01 * length, 0.99 * length):
            check_stop(student, reference, grad, w0, rate, tol, 50)


@pytest.mark.task("descend_until", points=2)
def test_stopping_at_the_limit(student, reference, rng):
    """Takes no more than max_steps steps, and counts them rightly at the limit.

    max_steps may be 0. The ground may turn flat just before the limit, or just at it.
    """
    grad, w0 = random_bowl(3, rng)
    tol = 1.01 * np.linalg.norm(grad(reference.gradient_descent(grad, w0, 0.2, 6)[-1]))
    for max_steps in (4, 5, 6, 7, 1, 0):
        check_stop(student, reference, grad, w0, 0.2, tol, max_steps)
    check_stop(student, reference, grad, w0, 2.5, 1e-9, 12)


@pytest.mark.task("descend_until", points=1)
def test_stopping_on_a_tie(student, reference, rng):
    """Carries on when the gradient's length equals tol.

    The comparison is strict, so with a tol of 0 it never stops early.
    """
    # Whole numbers, halved at each step, so that the tie is exact however the norm is found.
    bottom, size = rng.integers(2, 9, 3).astype(float), float(rng.integers(1, 9))
    w0 = bottom + 8 * size * rng.permutation([2.0, -3.0, 6.0])
    check_stop(student, reference, lambda w: w - bottom, w0, 0.5, 7 * size, 20)
    check_stop(student, reference, lambda w: w - bottom, bottom.copy(), 0.5, 0.0, 4)


@pytest.mark.task("sgd", points=2)
def test_sgd_when_order_does_not_matter(student, reference, rng):
    """Follows the right path on examples whose steps can be taken in any order.

    The path has shape (epochs + 1, d), even when epochs is 0. The rate is not divided by n.
    """
    for n, d, epochs in [(5, 3, 4), (1, 4, 3), (4, 1, 2), (2, 2, 1), (3, 2, 0)]:
        curvatures, bottom = rng.uniform(0.5, 2, (n, d)), rng.normal(size=d)

        def grad_at(w, i, curvatures=curvatures, bottom=bottom):
            return curvatures[i] * (w - bottom)

        arguments = grad_at, bottom + rng.uniform(2, 5, d), n, rng.uniform(0.05, 0.2), epochs, rng
        assert_close(student.sgd(*arguments), reference.sgd(*arguments))


@pytest.mark.task("sgd", points=2)
def test_sgd_shuffles_every_epoch(student, rng):
    """Visits every example once an epoch, in a fresh random order.

    Shuffle again for each epoch, so that any order can come up.
    """
    # 100 fair shuffles of 3 miss an order with probability at most 6·(5/6)^100, below 1e-7.
    assert set(visiting_orders(student, 3, 100, rng)) == set(permutations(range(3)))


@pytest.mark.task("sgd", points=2)
def test_sgd_shuffles_with_rng(student, rng):
    """Repeats its orders from the same seed, and changes them with another.

    Every shuffle must come from rng, and the first epoch needs one too.
    """
    seed = int(rng.integers(2**32))
    first, again, other = (
        visiting_orders(student, 12, 2, np.random.default_rng(s)) for s in (seed, seed, seed + 1)
    )
    assert first == again
    # Two fair shuffles of 12 agree with probability 1/12!, about 2e-9.
    assert first[0] != other[0] and first[1] != other[1]
