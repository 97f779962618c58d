"""Visible tests. Run them with `mlcourse check 09`, or with pytest to use a debugger."""

import numpy as np
import pytest

from autograder.checks import as_int, as_number, as_tuple, assert_close
from shared.trees import Leaf, Split


def six_points():
    """Return the handout's example."""
    X = np.array([[5.0, 1.0], [7.0, 2.0], [5.0, 3.0], [7.0, 4.0], [5.0, 5.0], [7.0, 6.0]])
    return X, np.array([0, 0, 0, 1, 2, 1])


def six_point_tree():
    return Split(1, 3.5, Leaf(0), Split(0, 6.0, Leaf(2), Leaf(1)))


def xor():
    return np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0, 1, 1, 0])


def outline(tree):
    """Return a tree's shape and labels: a label for a Leaf, and [left, right] for a Split."""
    assert isinstance(tree, Leaf | Split), f"Each node must be a Leaf or a Split, not {tree!r}."
    if isinstance(tree, Leaf):
        return as_int(tree.label, "a leaf's label")
    return [outline(tree.left), outline(tree.right)]


def assert_outline(tree, expected):
    got = outline(tree)
    assert got == expected, f"Writing a split as [left, right], expected {expected}, but got {got}."


def assert_split(split, feature, low, high):
    """Check that a split is on that feature, and separates its values `low` and `high`."""
    got, threshold = as_tuple(split, "feature", "threshold")
    assert as_int(got, "feature") == feature, f"Expected a split on feature {feature}, not {got}."
    assert low <= as_number(threshold, "threshold") < high, (
        f"Expected a threshold of at least {low} and below {high}, not {threshold}."
    )


@pytest.mark.task("gini", points=0.5)
def test_gini_by_hand(student):
    """Matches a case worked by hand.

    The shares are 1/2, 1/3 and 1/6.
    """
    assert_close(student.gini(np.array([0, 0, 0, 1, 2, 1])), 11 / 18)


@pytest.mark.task("gini", points=0.5)
def test_gini_of_equal_classes(student):
    """Is 1/2 for two equally common classes, and 0 for one."""
    assert_close(student.gini(np.array([3, 0, 0, 3])), 0.5)
    assert_close(student.gini(np.array([2, 2, 2])), 0)


@pytest.mark.task("entropy", points=0.5)
def test_entropy_by_hand(student):
    """Matches a case worked by hand.

    The shares are 1/2, 1/4 and 1/4, which cost 1, 2 and 2 bits.
    """
    assert_close(student.entropy(np.array([0, 1, 0, 2])), 1.5)


@pytest.mark.task("entropy", points=0.5)
def test_entropy_of_equal_classes(student):
    """Is 1 bit for two equally common classes, and 0 for one.

    A class that does not occur adds nothing.
    """
    assert_close(student.entropy(np.array([3, 0, 0, 3])), 1)
    assert_close(student.entropy(np.array([2, 2, 2])), 0)


@pytest.mark.task("information_gain", points=1)
def test_gain_by_hand(student):
    """Matches a case worked by hand.

    Of 1 bit, the groups keep 0, 1 and 0. The middle group holds half of the examples.
    """
    assert_close(student.information_gain(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 2])), 0.5)


@pytest.mark.task("information_gain", points=1)
def test_gain_at_its_limits(student):
    """Is all of the entropy for an attribute that settles the label, and 0 for a constant one."""
    y = np.array([0, 1, 0, 2])
    assert_close(student.information_gain(y, np.array([4, 0, 4, 1])), 1.5)
    assert_close(student.information_gain(y, np.array([1, 1, 1, 1])), 0)


@pytest.mark.task("best_split", points=1)
def test_split_by_hand(student):
    """Matches cases worked by hand.

    The handout scores the first. In the second, with each side weighted by its size, cutting off
    the first example scores 3/7 and cutting in the middle 3/8.
    """
    assert_split(student.best_split(*six_points()), feature=1, low=3, high=4)
    X = np.array([[1.0], [2.0], [2.0], [2.0], [3.0], [3.0], [3.0], [3.0]])
    y = np.array([0, 0, 0, 1, 1, 1, 1, 0])
    assert_split(student.best_split(X, y), feature=0, low=2, high=3)


@pytest.mark.task("best_split", points=1)
def test_split_with_repeated_values(student):
    """Splits between different values even when nothing is gained, and never between equal ones.

    Return None only if every feature is constant.
    """
    X, y = np.array([[5.0, 2.0], [5.0, 2.0], [5.0, 4.0], [5.0, 4.0]]), np.array([0, 1, 0, 1])
    assert_split(student.best_split(X, y), feature=1, low=2, high=4)
    split = student.best_split(X[:2], y[:2])
    assert split is None, f"Two equal rows cannot be split, so expected None, not {split}."


@pytest.mark.task("grow_tree", points=1)
def test_tree_by_hand(student):
    """Matches a case worked by hand, at each depth.

    Depth 0 is a single leaf. A pure node is a leaf at any depth.
    """
    assert_outline(student.grow_tree(*six_points(), 0), 0)
    assert_outline(student.grow_tree(*six_points(), 1), [0, 1])
    tree = student.grow_tree(*six_points(), 5)
    assert_outline(tree, [0, [2, 1]])
    assert_split(tree[:2], feature=1, low=3, high=4)
    assert_split(tree.right[:2], feature=0, low=5, high=7)


@pytest.mark.task("grow_tree", points=1)
def test_tree_for_xor(student):
    """Learns XOR.

    The first split gains nothing, but the next two make every leaf pure.
    """
    assert_outline(student.grow_tree(*xor(), 2), [[0, 1], [1, 0]])


@pytest.mark.task("predict", points=1)
def test_prediction_by_hand(student):
    """Gives the handout's six points their labels."""
    X, y = six_points()
    assert_close(student.predict(six_point_tree(), X), y)


@pytest.mark.task("predict", points=1)
def test_prediction_on_a_threshold(student):
    """Sends a value that equals the threshold to the left."""
    X = np.array([[9.0, 3.5], [6.0, 9.0], [6.1, 3.6]])
    assert_close(student.predict(six_point_tree(), X), [0, 2, 1])


@pytest.mark.task("prune", points=1)
def test_pruning_by_hand(student):
    """Matches a case worked by hand.

    The lower split makes 1 mistake and a leaf none. The root's split then makes none, and a leaf 2.
    """
    X_val, y_val = np.array([[6.0, 2.0], [5.0, 4.5], [7.0, 5.0]]), np.array([0, 1, 1])
    assert_outline(student.prune(six_point_tree(), *six_points(), X_val, y_val), [0, 1])


@pytest.mark.task("prune", points=1)
def test_pruning_keeps_only_what_helps(student):
    """Keeps a split that saves a mistake, and removes one that makes no difference.

    In the second case the tree and a leaf are both wrong. The leaf's label comes from training.
    """
    tree, (X, y) = six_point_tree(), six_points()
    assert_outline(student.prune(tree, X, y, X.copy(), y.copy()), [0, [2, 1]])
    assert_outline(student.prune(tree, X, y, np.array([[6.0, 2.0]]), np.array([2])), 0)
