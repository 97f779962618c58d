"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import numpy as np
import pytest

from autograder.checks import as_array, as_int, as_tuple, assert_close
from shared.datasets import penguins
from shared.synthetic import correlated_features


def between(low, high, rng):
    """Return a Python int, which cannot overflow as NumPy's would."""
    return int(rng.integers(low, high))


def near_copies(count, n, rng):
    """Return `count` different labellings of n points, with repeats, shuffled.

    They are the opposite of one labelling, and versions of it with one label changed each.
    """
    rows = np.tile(rng.choice([-1.0, 1.0], n), (count, 1))
    changed = [0, n - 1, *rng.permutation(np.arange(1, n - 1))][: count - 1]
    rows[np.arange(1, count), changed] *= -1
    rows[0] = -rows[-1]
    return rng.permutation(np.repeat(rows, np.resize([2, 1, 3], count), axis=0))


def watched_share(student, X, trials, rng):
    """Check the share against the model's own answers, and return the labellings that it saw."""
    seen, answers = [], []

    def fits(points, y):
        assert_close(points, X, "the X that you gave `fits`")
        seen.append(as_array(y, (len(X),), "the y that you gave `fits`"))
        answers.append(bool(seen[-1][0] > 0 or seen[-1][-1] > 0))
        return answers[-1]

    share = student.share_fitted(fits, X, trials, rng)
    assert len(seen) == trials and np.isin(seen, [-1, 1]).all()
    assert_close(share, np.mean(answers))
    return np.array(seen)


def assert_complexity(student, reference, n, d_vc, rng):
    """Ask for a gap that n examples achieve and n − 1 do not, clear of rounding in either bound."""
    delta = rng.uniform(0.01, 0.2)
    enough = reference.vc_bound(n, d_vc, delta)
    too_few = reference.vc_bound(n - 1, d_vc, delta) if n > 1 else 2 * enough
    for part in (0.02, 0.98) if n < 1000 else (rng.uniform(0.1, 0.9),):
        epsilon = enough + part * (too_few - enough)
        assert as_int(student.sample_complexity(d_vc, epsilon, delta)) == n


def poll(sizes, rng):
    """Return (values, groups, shares). The groups first appear in falling order."""
    count = len(sizes)
    rest = rng.permutation(np.repeat(np.arange(count), np.array(sizes) - 1))
    groups = np.concatenate([np.arange(count)[::-1], rest])
    return rng.normal(5 + 3 * groups), groups, rng.dirichlet(np.full(count, 3))


def assert_standardizes(student, reference, X_train, X_test):
    Z_train, Z_test = as_tuple(student.standardize(X_train, X_test), "Z_train", "Z_test")
    train, test = reference.standardize(X_train, X_test)
    assert_close(Z_train, train, "Z_train")
    assert_close(Z_test, test, "Z_test")


@pytest.mark.task("description_bits", points=1)
def test_bits_of_small_models(student, rng):
    """Is right for small counts: at a power of two, and on either side of it.

    One hypothesis needs no bits at all.
    """
    b = between(4, 20, rng)
    for count, bits in [(1, 0), (2, 1), (3, 2), (2**b - 1, b), (2**b, b), (2**b + 1, b + 1)]:
        assert as_int(student.description_bits(count)) == bits


@pytest.mark.task("description_bits", points=1)
def test_bits_of_huge_models(student, rng):
    """Is exact for counts with dozens or hundreds of digits.

    Floats round such numbers. Python's integers do not.
    """
    for b in [between(70, 200, rng), between(1100, 1500, rng)]:
        for count, bits in [(2**b - 1, b), (2**b, b), (2**b + 1, b + 1)]:
            assert as_int(student.description_bits(count)) == bits


@pytest.mark.task("count_dichotomies", points=2)
def test_dichotomies_with_repeats(student, rng):
    """Counts each labelling once, on few points or many.

    Equal rows need not be neighbours. Rows that differ in one label, or in all, are different.
    """
    for count, n in [(between(5, 8, rng), 9), (between(30, 60, rng), 90)]:
        assert as_int(student.count_dichotomies(near_copies(count, n, rng))) == count


@pytest.mark.task("count_dichotomies", points=1)
def test_dichotomies_at_the_edges(student, rng):
    """Is right for one hypothesis, for one point, and when all the rows are equal or different."""
    row, n = rng.permutation([1.0, 1.0, -1.0, -1.0, 1.0]), between(3, 9, rng)
    for rows, count in [(row[None], 1), (row[:, None], 2), ([row] * 4, 1), (2 * np.eye(n) - 1, n)]:
        assert as_int(student.count_dichotomies(np.array(rows))) == count


@pytest.mark.task("perceptron_growth", points=2)
def test_growth_of_small_sets(student, reference, rng):
    """Is right on a line, in more dimensions, and with no more points than dimensions.

    d does not count the bias. Up to d + 1 points can be labelled in every way.
    """
    d = between(3, 7, rng)
    for case in [(between(10, 18, rng), d), (d + 5, 1), (d + 2, d), (d + 1, d), (3, d + 2), (1, d)]:
        assert as_int(student.perceptron_growth(*case)) == reference.perceptron_growth(*case)


@pytest.mark.task("perceptron_growth", points=1)
def test_growth_of_large_sets(student, reference, rng):
    """Is exact when the count has dozens or hundreds of digits.

    Floats round such numbers, and NumPy's integers overflow. Python's integers do neither.
    """
    for case in [(between(200, 300, rng), 30), (between(1200, 1300, rng), 400)]:
        assert as_int(student.perceptron_growth(*case)) == reference.perceptron_growth(*case)


@pytest.mark.task("share_fitted", points=2)
def test_share_counts_the_answers(student, rng):
    """Asks once in each trial, with X and n labels of ±1, and returns the share of yeses.

    Randomness comes from `rng` alone: the same seed must give the same labellings.
    """
    X, seed = correlated_features(n=50, d=2, rng=rng), rng.integers(2**32)
    first, again = (watched_share(student, X, 13, np.random.default_rng(seed)) for _ in range(2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, watched_share(student, X, 13, rng))
    watched_share(student, X[:1], 1, rng)


@pytest.mark.task("share_fitted", points=2)
def test_share_tosses_fair_coins(student, rng):
    """Gives every label in every trial its own toss of a fair coin.

    Shuffling one set of labels is not the same: the number of +1s must be free to vary.
    """
    labels = watched_share(student, correlated_features(n=401, d=1, rng=rng), 25, rng)
    # Each of these is a mean of at least 9,600 fair signs. By Hoeffding's inequality, it is 0.06
    # from 0 with probability at most 2 exp(−9600 × 0.06² / 2) < 1e-7.
    for signs in [labels, labels[1:] * labels[:-1], labels[:, 1:] * labels[:, :-1]]:
        assert abs(signs.mean()) < 0.06
    # No total has a chance above 0.04, so 25 of them take under 5 values with probability
    # at most C(25, 4) × 0.16^21 < 1e-12.
    assert len(set(labels.sum(axis=1))) >= 5


@pytest.mark.task("vc_bound", points=2)
def test_vc_bound_of_small_models(student, reference, rng):
    """Is right for few examples and for many.

    The logarithm is natural, and with few examples the + 1 inside it matters.
    """
    for n, d_vc in [(1, 1), (between(3, 9, rng), 2), (2, 5), (between(500, 5000, rng), 4)]:
        case = (n, d_vc, rng.uniform(0.01, 0.4))
        assert_close(student.vc_bound(*case), reference.vc_bound(*case))


@pytest.mark.task("vc_bound", points=1)
def test_vc_bound_of_large_models(student, reference, rng):
    """Is right when the power is too large for a NumPy integer, or for a float.

    Only the power's logarithm is needed.
    """
    for n, d_vc in [(between(10**4, 10**5, rng), 20), (10**6, between(900, 1001, rng))]:
        case = (n, d_vc, rng.uniform(0.01, 0.4))
        assert_close(student.vc_bound(*case), reference.vc_bound(*case))


# The answers are small enough to reach by counting up, even when each step is a call to the
# reference's vc_bound in another process.
@pytest.mark.task("sample_complexity", points=2)
def test_complexity_of_small_samples(student, reference, rng):
    """Returns exactly the first n that is enough, even when that is very small.

    The bound at your n must be at most ε, and the bound at n − 1 above it.
    """
    for n, d_vc in [(1, 3), (2, 2), (3, 1), (64, 1), (65, 4), (between(200, 400, rng), 2)]:
        assert_complexity(student, reference, n, d_vc, rng)


@pytest.mark.task("sample_complexity", points=1)
def test_complexity_of_large_models(student, reference, rng):
    """Is exact for thousands of examples, and a power too large for a float."""
    assert_complexity(student, reference, between(4000, 5000, rng), between(90, 110, rng), rng)


@pytest.mark.task("reweighted_mean", points=2)
def test_reweighting_on_random_data(student, reference, rng):
    """Is right for groups of unequal size, mixed together.

    A share belongs to the group with that number, wherever the group first appears.
    """
    for sizes in [[12, 3, 25, 7], [4, 9]]:
        case = poll(sizes, rng)
        assert_close(student.reweighted_mean(*case), reference.reweighted_mean(*case))


@pytest.mark.task("reweighted_mean", points=1)
def test_reweighting_at_the_edges(student, reference, rng):
    """Is right for one group, for groups of one, and for a group with no share."""
    values, groups, _ = poll([3, 5, 2], rng)
    for case in [poll([6], rng), poll([1] * 12, rng), (values, groups, np.array([0.3, 0, 0.7]))]:
        assert_close(student.reweighted_mean(*case), reference.reweighted_mean(*case))


@pytest.mark.task("standardize", points=2)
def test_standardizing_real_data(student, reference, rng):
    """Scales penguins' measurements by the training set alone, for many test examples or one.

    Each column has its own mean and deviation, and the deviation divides by n.
    """
    birds = rng.permutation(penguins().X)
    for n, m in [(40, 15), (20, 1), (4, 4)]:
        assert_standardizes(student, reference, birds[:n], birds[-m:])


@pytest.mark.task("standardize", points=2)
def test_standardizing_constant_columns(student, reference, rng):
    """Only centres a column whose training values are all equal, and still scales the others.

    Its test values may vary, and are centred too. Its computed deviation need not be 0.
    """
    for n in [7, 30, 1]:
        X_train, X_test = correlated_features(n, 7, rng), correlated_features(3, 7, rng)
        X_train[:, [0, 2, 3, 5]] = [0.1, 0, -4, rng.uniform(10, 90)]
        X_train[1:, 6] = X_train[-1, 6]  # constant but for one example
        assert_standardizes(student, reference, X_train, X_test)


@pytest.mark.task("standardize", points=1)
def test_standardizing_small_units(student, reference, rng):
    """Scales a column whose values differ, even if only by billionths.

    Small is not the same as constant. Add nothing to the deviation for safety.
    """
    X = correlated_features(n=25, d=3, rng=rng) * [1, 1e-9, 1e-4]
    assert_standardizes(student, reference, X[:20], X[20:])


@pytest.mark.task("reuse_bound", points=1)
def test_reuse_at_ordinary_sizes(student, reference, rng):
    """Is right for one model and for many.

    The logarithm is natural, and the bound covers a gap in either direction.
    """
    for models in [1, between(2, 500, rng)]:
        case = (between(50, 5000, rng), models, rng.uniform(0.01, 0.4))
        assert_close(student.reuse_bound(*case), reference.reuse_bound(*case))


@pytest.mark.task("reuse_bound", points=1)
def test_reuse_at_extreme_sizes(student, reference, rng):
    """Is right for one example, and for a huge number of models.

    Return the formula's value even when it is above 1.
    """
    for n, models in [(1, between(5, 50, rng)), (10**6, between(10**14, 10**15, rng))]:
        case = (n, models, rng.uniform(0.001, 0.01))
        assert_close(student.reuse_bound(*case), reference.reuse_bound(*case))
