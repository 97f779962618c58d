"""The two kinds of node in a decision tree."""

from typing import NamedTuple, TypeAlias


class Leaf(NamedTuple):
    """Predicts `label` for every example that reaches it."""

    label: int


class Split(NamedTuple):
    """Sends an example x to `left` if `x[feature] <= threshold`, and otherwise to `right`."""

    feature: int
    threshold: float
    left: "Tree"
    right: "Tree"


Tree: TypeAlias = Leaf | Split
