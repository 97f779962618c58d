"""Decision trees: measuring impurity, choosing a split, growing, predicting and pruning."""

from itertools import pairwise

import numpy as np

from shared.arrays import Matrix, Vector
from shared.trees import Leaf, Split, Tree


def gini(y: Vector) -> float:
    """Return the Gini impurity of the labels: 1 − Σ p², over the share p of each class.

    Args:
        y: integer labels from 0 up, shape (n,), with n ≥ 1. Some classes may be absent.
    """
    return float(1 - np.sum(_shares(y) ** 2))


def entropy(y: Vector) -> float:
    """Return the entropy of the labels in bits: −Σ p log₂ p, over the share p of each class.

    Args:
        y: integer labels from 0 up, shape (n,), with n ≥ 1. Some classes may be absent.
    """
    p = _shares(y)
    return float(-p @ np.log2(p))


def information_gain(y: Vector, attribute: Vector) -> float:
    """Return the bits of entropy removed by splitting into one group for each value of attribute.

    Args:
        y: integer labels from 0 up, shape (n,).
        attribute: an integer code from 0 up for each example, shape (n,). Some may be absent.
    """
    groups = [y[attribute == value] for value in np.unique(attribute)]
    return entropy(y) - sum(len(group) / len(y) * entropy(group) for group in groups)


def best_split(X: Matrix, y: Vector) -> tuple[int, float] | None:
    """Return a split of lowest size-weighted Gini impurity, even if no lower than that of y.

    An example x goes left if x[feature] <= threshold. Neither side may be empty.

    Args:
        X: one example a row, shape (n, d).
        y: integer labels from 0 up, shape (n,).

    Returns:
        (feature, threshold), or None if every feature is constant. Any of the best will do.
    """

    def impurity(split: tuple[int, float]) -> float:
        feature, threshold = split
        left = X[:, feature] <= threshold
        return sum(len(side) / len(y) * gini(side) for side in (y[left], y[~left]))

    candidates = [
        (feature, float(low + high) / 2)
        for feature, column in enumerate(X.T)
        for low, high in pairwise(np.unique(column))
    ]
    return min(candidates, key=impurity, default=None)


def grow_tree(X: Matrix, y: Vector, max_depth: int) -> Tree:
    """Return a tree in which every Split is a best split of the examples that reach it.

    A node is a Leaf exactly when it is at depth max_depth, its labels are all the same, or it
    has no split. A Leaf holds a most common label of the examples that reach it.

    Args:
        X: one example a row, shape (n, d).
        y: integer labels from 0 up, shape (n,).
        max_depth: 0 or more. The root has depth 0.

    Returns:
        Leaf(label), or Split(feature, threshold, left, right), whose last two parts are trees.
    """
    if max_depth == 0 or len(set(y)) == 1 or (split := best_split(X, y)) is None:
        return _leaf(y)
    feature, threshold = split
    left = X[:, feature] <= threshold
    return Split(
        feature,
        threshold,
        grow_tree(X[left], y[left], max_depth - 1),
        grow_tree(X[~left], y[~left], max_depth - 1),
    )


def predict(tree: Tree, X: Matrix) -> Vector:
    """Return the label of the Leaf that each example reaches.

    Args:
        tree: a Leaf or a Split. An example x goes left if x[feature] <= threshold.
        X: one example a row, shape (n, d).

    Returns:
        Shape (n,).
    """
    return np.array([_label(tree, x) for x in X])


def prune(tree: Tree, X: Matrix, y: Vector, X_val: Matrix, y_val: Vector) -> Tree:
    """Return the tree without the splits that do not lower its validation error.

    At each Split, prune both children first. Then replace the Split by a Leaf if that makes
    no more mistakes on the validation examples that reach it, of which there may be none.
    The new Leaf holds a most common label of the training examples that reach it.

    Args:
        tree: a tree in which each Leaf holds the most common label of its training examples.
        X, y: the training examples, shapes (n, d) and (n,). Some reach every Leaf.
        X_val, y_val: the validation examples, shapes (m, d) and (m,).
    """
    if isinstance(tree, Leaf):
        return tree
    left = X[:, tree.feature] <= tree.threshold
    left_val = X_val[:, tree.feature] <= tree.threshold
    kept = tree._replace(
        left=prune(tree.left, X[left], y[left], X_val[left_val], y_val[left_val]),
        right=prune(tree.right, X[~left], y[~left], X_val[~left_val], y_val[~left_val]),
    )
    leaf = _leaf(y)
    return leaf if _mistakes(leaf, X_val, y_val) <= _mistakes(kept, X_val, y_val) else kept


def _shares(y: Vector) -> Vector:
    return np.unique(y, return_counts=True)[1] / len(y)


def _leaf(y: Vector) -> Leaf:
    return Leaf(int(np.bincount(y).argmax()))


def _label(tree: Tree, x: Vector) -> int:
    while isinstance(tree, Split):
        tree = tree.left if x[tree.feature] <= tree.threshold else tree.right
    return tree.label


def _mistakes(tree: Tree, X: Matrix, y: Vector) -> int:
    return int(np.sum(predict(tree, X) != y))
