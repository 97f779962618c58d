"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint.

PLA may pick any mistake, so its tests never follow the reference's picks. They use data on which
every order of picks ends alike, or they list all that a correct run can return. Such data is in
whole quarters, where arithmetic is exact and a score of 0 is 0 for everyone.
"""

import numpy as np
import pytest

from autograder.checks import as_array, as_int, as_tuple, assert_close
from shared.datasets import digit_pair
from shared.synthetic import add_bias, separable_classes

# (n, d). In a square X, a transposed formula runs without an error.
SHAPES = [(31, 4), (1, 3), (7, 1), (5, 5), (3, 6)]

# With a bias column, each pair has a mistake bound below DIGIT_UPDATES, and so has any subset.
DIGIT_PAIRS = [(3, 8), (1, 7), (4, 9)]
DIGIT_UPDATES = 1000


def some_digits(pair, rng):
    """Return (X, y): a bias and 64 pixels for each of 60 images of two digits."""
    X, y = digit_pair(*pair)
    chosen = rng.permutation(len(y))[:60]
    return add_bias(X[chosen]), y[chosen]


def quarters(size, rng):
    """Return odd multiples of 1/4: never 0, and never whole."""
    return (2 * rng.integers(-5, 5, size) + 1) / 4


def on_and_near_the_boundary(rng):
    """Return (w, X), where the scores are 0 three times, then tiny, then ordinary."""
    w = np.append(quarters(2, rng), 1.0)
    X = quarters((7, 3), rng)
    X[:, 2] += np.array([0, 0, 0, 2.0**-30, -(2.0**-30), 0.5, -0.5]) - X @ w
    return w, X


def tug_of_war(rng):
    """Return separable (X, y) on which every order of picks ends at the same weights.

    No two of the vectors y·x have a positive dot product, so an update never mends another
    example. It is one chain of three, whose ends both pull against its middle.
    """
    pulls = np.array([[1, 0, 0, 0], [-2, 1, -1, 0], [0, 0, 1, 1]]) * quarters(1, rng)
    order = rng.permutation(3)
    y = np.array([-1.0, 1.0, -1.0])
    return (y[:, None] * pulls)[order][:, rng.permutation(4)], y[order]


def next_weights(w, X, y):
    """Return every w that one update can lead to. Weights are tuples here, to go into sets."""
    return {tuple(row) for row in (w + y[:, None] * X)[y * (X @ w) <= 0].tolist()}


def possible_results(X, y, limit):
    """Return, for each max_updates up to `limit`, every (w, updates) that PLA can return."""
    results = [{((0.0,) * X.shape[1], 0)}]
    for updates in range(1, limit + 1):
        results.append(set())
        for w, made in results[-2]:
            results[-1] |= {(v, updates) for v in next_weights(w, X, y)} or {(w, made)}
    return results


def possible_pockets(X, y, limit, error_rate):
    """Return, for each max_updates up to `limit`, every w that the pocket can hold at the end."""
    start = (0.0,) * X.shape[1]
    errors = {start: error_rate(np.array(start), X, y)}
    states, pockets = {(start, start)}, [{start}]
    for _ in range(limit):
        moves = {w: next_weights(w, X, y) or {w} for w in {w for w, _ in states}}
        errors |= {v: error_rate(np.array(v), X, y) for v in set().union(*moves.values())}
        states = {
            (v, kept)
            for w, best in states
            for v in moves[w]
            for kept in (v, best)
            if errors[kept] == min(errors[v], errors[best])
        }
        pockets.append({best for _, best in states})
    return pockets


def as_weights(value, X):
    """Return the student's weights as a tuple, without any rounding error of their own."""
    return tuple(as_array(value, (X.shape[1],), "w").round(6).tolist())


def run_pla(student, X, y, max_updates):
    w, updates = as_tuple(student.pla(X, y, max_updates), "w", "updates")
    return as_weights(w, X), as_int(updates, "updates")


@pytest.mark.task("predict", points=1)
def test_predict_on_random_data(student, rng):
    """Is right on random data of any shape.

    The result has shape (n,), even when n is 1.
    """
    for n, d in SHAPES:
        X, y, w = separable_classes(n, d, rng)
        assert_close(student.predict(w, X), y)


@pytest.mark.task("predict", points=1)
def test_predict_near_the_boundary(student, rng):
    """Is right on the boundary and just beside it.

    A score of exactly 0 gives −1. Any positive score, however small, gives +1.
    """
    w, X = on_and_near_the_boundary(rng)
    assert_close(student.predict(w, X), [-1, -1, -1, 1, -1, 1, -1])


@pytest.mark.task("predict", points=1)
def test_predict_on_digits(student, reference, rng):
    """Labels real images of handwritten digits.

    X already has its column of ones.
    """
    X, _ = some_digits(DIGIT_PAIRS[0], rng)
    w = rng.normal(size=65)
    w[0] -= np.quantile(X @ w, 0.4)  # between two scores, so that both labels are predicted
    assert_close(student.predict(w, X), reference.predict(w, X))


@pytest.mark.task("error_rate", points=2)
def test_error_rate_on_random_data(student, rng):
    """Is right on random data of any shape.

    It is a share, from 0 to 1, and it is not rounded.
    """
    for n, d in SHAPES:
        X, y, w = separable_classes(n, d, rng)
        wrong = rng.integers(1, n // 2 + 2)
        y[rng.permutation(n)[:wrong]] *= -1
        assert_close(student.error_rate(w, X, y), wrong / n)


@pytest.mark.task("error_rate", points=1)
def test_error_rate_near_the_boundary(student, reference, rng):
    """Is right on the boundary and just beside it.

    An example on the boundary is predicted −1, so it is an error only if its label is +1.
    """
    w, X = on_and_near_the_boundary(rng)
    for y in np.array([[-1.0, -1, 1, 1, -1, -1, -1], [1.0, 1, 1, 1, 1, -1, 1]]):
        assert_close(student.error_rate(w, X, y), reference.error_rate(w, X, y))


@pytest.mark.task("pla", points=2)
def test_pla_when_order_does_not_matter(student, reference, rng):
    """Ends at the right weights and count on data where every order of picks ends alike.

    An update can spoil an example that was right. One that lies on the boundary needs an update,
    whatever its label.
    """
    X, y = tug_of_war(rng)
    w, updates = reference.pla(X, y, 200)
    for max_updates in (200, updates + 1, updates):
        assert run_pla(student, X, y, max_updates) == (tuple(w), updates)


@pytest.mark.task("pla", points=1)
def test_pla_on_inseparable_data(student, rng):
    """Makes exactly max_updates updates when the data cannot be separated.

    The limit may be 0, and it may fall in the middle of a pass over the data.
    """
    X, y = quarters((5, 3), rng), np.array([1.0, -1.0, -1.0, 1.0, -1.0])
    X[-1] = X[0]
    for max_updates, possible in enumerate(possible_results(X, y, 7)):
        assert run_pla(student, X, y, max_updates) in possible


@pytest.mark.task("pla", points=2)
def test_pla_on_random_data(student, rng):
    """Separates random data of any shape within the mistake bound.

    Keep going until one look at all the examples finds no mistake.
    """
    for n, d in SHAPES:
        X, y, _ = separable_classes(n, d, rng, margin=0.5)
        bound = int(np.max(np.sum(X**2, axis=1)) / 0.5**2)
        w, updates = as_tuple(student.pla(X, y, bound + 1), "w", "updates")
        assert_close(np.sign(X @ as_array(w, (d,), "w")), y, "the signs of the scores")
        assert 1 <= as_int(updates, "updates") <= bound


@pytest.mark.task("pla", points=2)
def test_pla_on_digits(student, rng):
    """Learns to tell real handwritten digits apart.

    These images can be separated, so PLA must stop by itself with no mistake left.
    """
    for pair in DIGIT_PAIRS:
        X, y = some_digits(pair, rng)
        w, updates = run_pla(student, X, y, DIGIT_UPDATES)
        assert_close(np.sign(X @ w), y, "the signs of the scores")
        assert updates < DIGIT_UPDATES
        # Each update moves the bias by 1 one way or the other.
        assert abs(w[0]) <= updates and (updates - w[0]) % 2 == 0


@pytest.mark.task("pocket", points=2)
def test_pocket_on_a_seesaw(student, reference, rng):
    """Returns the best weights met so far, wherever the run is stopped.

    Compare each new error rate with the lowest so far. The last weights count too.
    """
    # On one line, w swings from side to side, and one side is better than the other.
    X, y = np.outer([2, 2, 2, -3], quarters(3, rng)), np.ones(4)
    for max_updates, possible in enumerate(possible_pockets(X, y, 12, reference.error_rate)):
        assert as_weights(student.pocket(X, y, max_updates, rng), X) in possible


@pytest.mark.task("pocket", points=1)
def test_pocket_on_inseparable_data(student, reference, rng):
    """Returns weights that a correct run could have kept, on data that cannot be separated.

    w = 0 is a candidate. Judge candidates by their error rate, not by their number of mistakes.
    """
    u, v = np.diag(quarters(2, rng))
    cases = [
        (np.array([u, -u, v, -v]), -np.ones(4)),  # nothing beats w = 0
        (np.array([u, -u, v]), np.ones(3)),  # every update does
        (np.array([u, -u, v, -v, u + v]), np.array([-1.0, -1.0, 1.0, 1.0, 1.0])),
        (np.array([u, u, v, -v, -v]), np.array([1.0, -1.0, 1.0, 1.0, 1.0])),
        (quarters((3, 2), rng)[[0, 1, 2, 0]], np.array([1.0, -1.0, 1.0, -1.0])),
    ]
    for X, y in cases:
        for max_updates, possible in enumerate(possible_pockets(X, y, 4, reference.error_rate)):
            for _ in range(3):
                assert as_weights(student.pocket(X, y, max_updates, rng), X) in possible


@pytest.mark.task("pocket", points=1)
def test_pocket_chooses_with_rng(student, rng):
    """Chooses at random, and makes the same choices from the same seed.

    Every choice must come from rng. Don't use np.random's functions or a generator of your own.
    """
    X, y = np.diag(quarters(3, rng)), np.ones(3)
    seeds = rng.integers(2**32, size=60)

    def run(seed):
        return as_weights(student.pocket(X, y, 2, np.random.default_rng(seed)), X)

    results = [run(seed) for seed in seeds]
    # Two updates leave out one example of three. 60 runs miss a case with probability
    # 3·(2/3)^60, below 1e-10.
    assert set(results) == {tuple(X.sum(axis=0) - x) for x in X}
    assert [run(seed) for seed in seeds[:12]] == results[:12]


@pytest.mark.task("pocket", points=1)
def test_pocket_picks_among_all_mistakes(student, rng):
    """Gives every mistake a chance, even one that is predicted rightly.

    An example labelled −1 that lies on the boundary is a mistake, as it is in pla.
    """
    X, y = np.diag(quarters(2, rng)), np.array([1.0, -1.0])
    results = [as_weights(student.pocket(X, y, 1, rng), X) for _ in range(25)]
    # Picking the second example leaves the first weight at 0, whichever way the tie is settled.
    # 25 fair picks are all alike with probability 6e-8.
    assert {w[0] for w in results} == {X[0, 0], 0}


@pytest.mark.task("pocket", points=2)
def test_pocket_on_separable_data(student, reference, rng):
    """Ends with no error on separable data, real handwritten digits included.

    Updates carry on from the current weights, even when those are worse than the pocket's.
    Stop when no example needs an update.
    """
    for X, y in [tug_of_war(rng), *(some_digits(pair, rng) for pair in DIGIT_PAIRS)]:
        w = as_weights(student.pocket(X, y, DIGIT_UPDATES, rng), X)
        assert reference.error_rate(np.array(w), X, y) == 0


@pytest.mark.task("mistake_bound", points=2)
def test_bound_on_random_data(student, reference, rng):
    """Is right on random data of any shape, for a long or a short w.

    R is the length of the longest row of X. The result is not rounded.
    """
    for (n, d), length in zip(SHAPES, [3.0, 0.2, 50.0, 1e-4, 7.0], strict=True):
        X, y, w = separable_classes(n, d, rng)
        expected = reference.mistake_bound(w, X, y)
        assert_close(student.mistake_bound(length * w, X, y), expected)


@pytest.mark.task("mistake_bound", points=1)
def test_bound_on_digits(student, reference, rng):
    """Is right for weights that separate real handwritten digits.

    The column of ones counts in ‖x‖, and the bias counts in ‖w‖.
    """
    X, y = some_digits(DIGIT_PAIRS[0], rng)
    w, _ = reference.pla(X, y, DIGIT_UPDATES)
    w[0] += 0.5  # Scores were whole numbers, so w still separates, and its bias is not 0.
    assert_close(student.mistake_bound(w, X, y), reference.mistake_bound(w, X, y))
