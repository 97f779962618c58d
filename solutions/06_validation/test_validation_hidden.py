"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import numpy as np
import pytest

from autograder.checks import as_array, as_int, as_tuple, assert_close
from shared.synthetic import add_bias, noisy_plane


def partition(parts, n):
    """Return the parts as sets, once it is known that they hold each index just once."""
    assert isinstance(parts, list | tuple | np.ndarray)
    arrays = [as_array(part, (None,), "each index array", dtype=int) for part in parts]
    assert sorted(i for array in arrays for i in array) == list(range(n))
    assert all(np.asarray(part).dtype.kind in "iu" for part in parts)
    return [frozenset(array.tolist()) for array in arrays]


def held_out(student, n, n_val, rng):
    _, val = partition(as_tuple(student.holdout_split(n, n_val, rng), "train", "val"), n)
    assert len(val) == n_val
    return val


def even_folds(student, n, k, rng):
    folds = partition(student.kfold_indices(n, k, rng), n)
    sizes = [len(fold) for fold in folds]
    assert len(folds) == k and max(sizes) - min(sizes) <= 1
    return frozenset(folds)


def random_folds(sizes, rng):
    return np.split(rng.permutation(sum(sizes)), np.cumsum(sizes)[:-1])


def checked(predict, d):
    """Return `predict` as a learner that takes lists too, and names an argument of wrong shape."""

    def learner(X_train, y_train, X_new):
        X_train = as_array(X_train, (None, d), "the X_train that you gave the learner")
        y_train = as_array(y_train, (len(X_train),), "the y_train that you gave the learner")
        X_new = as_array(X_new, (None, d), "the X_new that you gave the learner")
        return predict(X_train, y_train, X_new)

    return learner


def smoother(X_train, y_train, X_new):
    """Predict a mean of the targets, to which every training row matters, in whatever order."""
    closeness = 1 / (0.1 + ((X_new[:, None] - X_train) ** 2).sum(axis=2))
    return closeness @ y_train / closeness.sum(axis=1)


def with_repeats(n, d, rng):
    """Return (X, y) in which some rows, some targets and some whole examples appear twice."""
    X, y = noisy_plane(n, d, rng)
    X[:2], y[1:3] = X[-2:], y[[-1, -3]]
    return X, y


class Contest:
    """Data and folds, with learners whose misses are chosen, so that the winner is never close."""

    def __init__(self, sizes, rng):
        self.folds = random_folds(sizes, rng)
        self.y = rng.normal(5, 2, sum(sizes))
        self.X = np.column_stack([np.arange(len(self.y)), rng.normal(size=len(self.y))])

    def learner(self, misses, leaks=False):
        """Miss each fold by that much. If it `leaks`, be perfect on a fold seen even in part."""

        def predict(X_train, _, X_new):
            predictions = self.y.copy()
            for fold, miss in zip(
                self.folds, np.broadcast_to(misses, len(self.folds)), strict=True
            ):
                if not (leaks and np.isin(fold, X_train[:, 0]).any()):
                    predictions[fold] += miss
            return predictions[X_new[:, 0].astype(int)]

        return checked(predict, 2)

    def choice(self, student, learners):
        return as_int(student.select_model(learners, self.X, self.y, self.folds))


@pytest.mark.task("holdout_split", points=2)
def test_split_at_many_sizes(student, rng):
    """Puts each index in just one of two integer arrays of the right sizes.

    The training indices come first. Either set may have only one.
    """
    for n, n_val in [(int(rng.integers(40, 60)), 29), (49, 1), (7, 6), (2, 1), (100, 57)]:
        held_out(student, n, n_val, rng)


@pytest.mark.task("holdout_split", points=1)
def test_split_is_random(student, rng):
    """Can hold out any set of indices, and takes its randomness from `rng` alone.

    A block of neighbours is not a random set. The same seed must give the same split.
    """
    # A fair split leaves out one of the 6 sets with probability at most 6 (5/6)^90 < 1e-6.
    seen = set()
    for _ in range(90):
        seen.add(held_out(student, 4, 2, rng))
        if len(seen) == 6:
            break
    assert len(seen) == 6
    seed = rng.integers(2**32)
    assert len({held_out(student, 50, 20, np.random.default_rng(seed)) for _ in range(2)}) == 1


@pytest.mark.task("kfold_indices", points=3)
def test_folds_at_many_sizes(student, rng):
    """Puts each index in just one of k integer arrays, whose sizes differ by at most one.

    When k does not divide n, the indices left over go to different folds. k may equal n.
    """
    for n, k in [(7 * int(rng.integers(3, 9)) + 4, 7), (13, 6), (9, 8), (20, 5), (6, 6), (3, 2)]:
        even_folds(student, n, k, rng)


@pytest.mark.task("kfold_indices", points=1)
def test_folds_are_random(student, rng):
    """Can put any indices together, and takes its randomness from `rng` alone.

    Shuffle before you divide, not within each fold. The same seed must give the same folds.
    """
    # A fair shuffle misses one of the 10 divisions with probability at most 10 (0.9)^160 < 1e-6.
    seen = set()
    for _ in range(160):
        seen.add(even_folds(student, 5, 2, rng))
        if len(seen) == 10:
            break
    assert len(seen) == 10
    seed = rng.integers(2**32)
    assert len({even_folds(student, 50, 4, np.random.default_rng(seed)) for _ in range(2)}) == 1


@pytest.mark.task("cross_validation_error", points=2)
def test_cross_validation_on_equal_folds(student, reference, rng):
    """Is right on shuffled folds of equal size.

    Train on every example outside the fold, and keep each row with its target.
    """
    case = (checked(smoother, 3), *noisy_plane(20, 3, rng), random_folds([5, 5, 5, 5], rng))
    assert_close(student.cross_validation_error(*case), reference.cross_validation_error(*case))


@pytest.mark.task("cross_validation_error", points=3)
def test_cross_validation_on_unequal_folds(student, reference, rng):
    """Is right on folds of unequal size, and on data with repeated examples.

    Every example counts equally, so a large fold counts for more. Hold out by index, not by value.
    """
    for sizes, d in [([2, 9, 1, 5], 2), ([1, 7], 1)]:
        case = (checked(smoother, d), *with_repeats(sum(sizes), d, rng), random_folds(sizes, rng))
        assert_close(student.cross_validation_error(*case), reference.cross_validation_error(*case))


@pytest.mark.task("loocv_error", points=2)
def test_leave_one_out_on_random_data(student, reference, rng):
    """Is right on random data.

    Every example is left out once, the first and the last included.
    """
    case = (checked(smoother, 3), *noisy_plane(13, 3, rng))
    assert_close(student.loocv_error(*case), reference.loocv_error(*case))


@pytest.mark.task("loocv_error", points=1)
def test_leave_one_out_at_the_edges(student, reference, rng):
    """Is right for two examples, for one feature, and when examples are repeated.

    Leave out one index at a time: a copy of the example elsewhere stays in.
    """
    for X, y in [noisy_plane(2, 3, rng), with_repeats(7, 1, rng)]:
        case = (checked(smoother, X.shape[1]), X, y)
        assert_close(student.loocv_error(*case), reference.loocv_error(*case))


@pytest.mark.task("loocv_ridge", points=2)
def test_shortcut_on_random_data(student, reference, rng):
    """Is right on random data, with a bias column or without.

    Each example has its own leverage. Every weight is penalised, in the fit and the hat matrix.
    """
    X, y = noisy_plane(n=25, d=4, rng=rng)
    for case in [(X, y, rng.uniform(0.3, 0.7)), (add_bias(X), y + 10, rng.uniform(3, 9))]:
        assert_close(student.loocv_ridge(*case), reference.loocv_ridge(*case))


@pytest.mark.task("loocv_ridge", points=1)
def test_shortcut_at_the_edges(student, reference, rng):
    """Is right without a penalty, for one feature, and for as many features as examples or more.

    Use the penalty that you are given, with nothing added for safety.
    """
    for n, d, scale, lam in [(20, 3, 1e-3, 0.0), (2, 1, 1, 0.5), (4, 4, 1, 2.0), (5, 8, 1, 1.5)]:
        X, y = noisy_plane(n, d, rng)
        case = (X * scale, y, lam)
        assert_close(student.loocv_ridge(*case), reference.loocv_ridge(*case))


@pytest.mark.task("loocv_ridge", points=2)
def test_shortcut_on_large_data(student, reference, rng):
    """Is right, and in time, at the size that the handout gives.

    One fit is enough. Fitting again for each example takes far too long here.
    """
    case = (*noisy_plane(n=6000, d=120, rng=rng), rng.uniform(2, 9))
    assert_close(student.loocv_ridge(*case), reference.loocv_ridge(*case))


@pytest.mark.task("select_model", points=2)
def test_selection_wherever_the_best_is(student, rng):
    """Finds the best learner wherever it is in the list, and the first of them on a tie.

    Try every learner: the errors need not fall and then rise, and even the lowest may be large.
    """
    contest = Contest([3, 4], rng)
    middle = int(rng.integers(2, 5))
    for count, best, scale in [(7, [middle, 5], 1e-3), (4, [3], 1e6), (3, [0], 1), (1, [0], 1)]:
        misses = np.resize([2.0, -3.0], count)
        misses[best] = 1.5
        assert contest.choice(student, [contest.learner(scale * m) for m in misses]) == best[0]


@pytest.mark.task("select_model", points=2)
def test_selection_by_the_right_score(student, rng):
    """Judges by the cross-validation error on the given folds, and by nothing else.

    Training error, other folds, a mean of fold means or unsquared misses would pick another.
    """
    contest = Contest([2, 8, 2], rng)
    rivals = [
        contest.learner(3, leaks=True),  # best on the training data, and on any other folds
        contest.learner([0, 1.4, 0]),  # best by a mean of fold means, and on the outer folds
        contest.learner([3, 0, 0]),  # best by absolute error, and on the largest fold
    ]
    learners = [rivals[i] for i in rng.permutation(3)]
    best = int(rng.integers(2, 4))
    learners.insert(best, contest.learner(1))
    assert contest.choice(student, learners) == best
