"""A correct solution that shares no choice with the reference.

It sweeps sorted values, puts a threshold on a data value, and breaks every tie the other way.
"""

import math
from collections import Counter

import numpy as np

from shared.arrays import Array, Matrix, Vector
from shared.trees import Leaf, Split, Tree


def gini(y: Vector) -> Array:
    return np.array(sum(a != b for a in y for b in y) / len(y) ** 2)


def entropy(y: Vector) -> float:
    return sum(count * math.log(len(y) / count, 2) for count in Counter(y).values()) / len(y)


def information_gain(y: Vector, attribute: Vector) -> float:
    pairs = attribute * (y.max() + 1) + y
    return entropy(y) + entropy(attribute) - entropy(pairs)


def best_split(X: Matrix, y: Vector) -> list[float] | None:
    best, most = None, 0.0
    for feature in range(X.shape[1]):
        rows = sorted(zip(X[:, feature], y, strict=True))
        left: Counter[int] = Counter()
        right = Counter(y)
        for (value, label), (following, _) in zip(rows, rows[1:], strict=False):
            left[label] += 1
            right[label] -= 1
            purity = sum(c * c / side.total() for side in (left, right) for c in side.values())
            if value < following and purity >= most - 1e-12:
                best, most = [feature, value], purity
    return best


def grow_tree(X: Matrix, y: Vector, max_depth: int) -> Tree:
    def grow(rows: list[int], depth: int) -> Tree:
        split = best_split(X[rows], y[rows])
        if depth >= max_depth or split is None or gini(y[rows]) == 0:
            return Leaf(label=_commonest(y[rows]))
        j, threshold = int(split[0]), split[1]
        right = grow([i for i in rows if X[i, j] > threshold], depth + 1)
        return Split(
            j, threshold, grow([i for i in rows if X[i, j] <= threshold], depth + 1), right
        )

    return grow(list(range(len(y))), 0)


def predict(tree: Tree, X: Matrix) -> list[float]:
    if isinstance(tree, Leaf):
        return [float(tree.label)] * len(X)
    j, threshold, left, right = tree
    return np.where(X[:, j] > threshold, predict(right, X), predict(left, X)).tolist()


def prune(tree: Tree, X: Matrix, y: Vector, X_val: Matrix, y_val: Vector) -> Tree:
    def visit(node: Tree, train: Vector, val: Vector) -> tuple[Tree, int]:
        """Return the pruned node, and how many validation examples it gets right."""
        leaf = Leaf(_commonest(y[train]))
        hits = np.count_nonzero(y_val[val] == leaf.label)
        if isinstance(node, Split):
            j, t = node.feature, node.threshold
            right, right_hits = visit(node.right, train & (X[:, j] > t), val & (X_val[:, j] > t))
            left, left_hits = visit(node.left, train & (X[:, j] <= t), val & (X_val[:, j] <= t))
            if left_hits + right_hits > hits:
                return Split(j, t, left, right), left_hits + right_hits
        return leaf, int(hits)

    return visit(tree, np.ones(len(y), bool), np.ones(len(y_val), bool))[0]


def _commonest(y: Vector) -> int:
    return max(y, key=lambda label: (np.sum(y == label), label))
