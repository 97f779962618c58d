"""The experiment: `mlcourse demo 09 --out figures` draws these from your functions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.datasets import penguins
from shared.trees import Leaf, Tree

# Quinlan's 14 days (Induction of Decision Trees, 1986), one digit a day.
PLAY = "00111010111110"
WEATHER = {
    "outlook": "00122210020112",  # sunny, overcast, rain
    "temperature": "00012221211101",  # hot, mild, cool
    "humidity": "00001110111010",  # high, normal
    "windy": "01000110001101",  # no, yes
}


def codes(digits: str) -> Any:
    return np.array([int(digit) for digit in digits])


def leaves(node: Tree) -> int:
    return 1 if isinstance(node, Leaf) else leaves(node.left) + leaves(node.right)


def draw_node(
    ax: Axes, node: Tree, start: int, depth: int, features: Sequence[str], labels: Sequence[str]
) -> None:
    """Draw a subtree, whose leaves take the columns from `start` onwards."""
    x = start + leaves(node) / 2
    if isinstance(node, Leaf):
        text, colour = labels[int(node.label)], plots.COLOURS[int(node.label)] + "55"
    else:
        text, colour = f"{features[node.feature]}\n≤ {node.threshold:.4g}?", "white"
        for child, answer in [(node.left, "yes"), (node.right, "no")]:
            to = start + leaves(child) / 2
            ax.plot([x, to], [-depth - 0.1, -depth - 0.88], color=plots.GREY, linewidth=1)
            ax.text((x + to) / 2, -depth - 0.5, answer, ha="center", backgroundcolor="white")
            draw_node(ax, child, start, depth + 1, features, labels)
            start += leaves(child)
    box = {"boxstyle": "round,pad=0.4", "facecolor": colour, "edgecolor": plots.GREY}
    ax.text(x, -depth, text, ha="center", va="center", bbox=box)


@figure("grow_tree", "predict")
def tree(student: Any) -> Figure:
    """Two questions a bird name the species of most penguins."""
    birds = penguins()
    X, features = birds.X[:, [0, 2]], [birds.features[0], birds.features[2]]
    grown = student.grow_tree(X, birds.y, 2)

    fig, (left, right) = plots.panels(2, size=(4.8, 3.9))
    draw_node(left, grown, 0, 0, features, birds.labels)
    left.set(xlim=(0, leaves(grown)), ylim=(-2.3, 0.4), title="The tree, to depth 2")
    left.set_axis_off()
    plots.classes(right, X, birds.y, dict(enumerate(birds.labels)))
    plots.regions(right, lambda points: student.predict(grown, points), labels=(0, 1, 2))
    correct = np.mean(student.predict(grown, X) == birds.y)
    right.set(xlabel=features[0], ylabel=features[1], title=f"Its regions: {correct:.0%} right")
    right.legend(loc="upper left", fontsize=9)
    return fig


@figure("gini", "entropy", "information_gain")
def impurity(student: Any) -> Figure:
    """Both impurities peak at an even mix. Information gain likes attributes with many values."""
    fig, (left, right) = plots.panels(2)
    mixes = [(np.arange(100) < ones).astype(int) for ones in range(101)]
    shares = np.linspace(0, 1, 101)
    left.plot(shares, [student.entropy(y) for y in mixes], label="entropy (bits)")
    left.plot(shares, [student.gini(y) for y in mixes], "--", label="Gini")
    left.plot([0, 0.5, 1], [0, 0.5, 0], ":", color=plots.GREY, label="a leaf's error rate")
    left.set(xlabel="share of class 1", ylabel="impurity", title="Two classes")
    left.legend(loc="lower center", fontsize=8)

    attributes = {name: codes(days) for name, days in WEATHER.items()} | {"date": np.arange(14)}
    gains = [student.information_gain(codes(PLAY), values) for values in attributes.values()]
    bars = right.barh(list(attributes), gains, color=[plots.BLUE] * 4 + [plots.ORANGE])
    right.bar_label(bars, fmt="%.3f", padding=3)
    right.invert_yaxis()
    right.set(xlabel="information gain (bits)", xlim=(0, 1.1), title="14 days of weather")
    return fig


@figure("grow_tree", "predict", "prune")
def depth(student: Any) -> Figure:
    """Deep trees memorise wrong labels. Pruning removes most of the damage, and of the tree."""
    rng = np.random.default_rng(0)
    birds = penguins()
    X, depths, repeats = birds.X[:, [0, 2]], [1, 2, 3, 4, 6, 8, 12], 8
    results = np.zeros((5, len(depths)))
    for _ in range(repeats):
        y = (birds.y + rng.choice(3, len(X), p=[0.8, 0.1, 0.1])) % 3
        train, val, test = np.split(rng.permutation(len(X)), [100, 180])
        for i, limit in enumerate(depths):
            grown = student.grow_tree(X[train], y[train], limit)
            pruned = student.prune(grown, X[train], y[train], X[val], y[val])
            errors = [
                np.mean(student.predict(model, X[rows]) != y[rows])
                for model, rows in [(grown, train), (grown, test), (pruned, test)]
            ]
            results[:, i] += np.array([*errors, leaves(grown), leaves(pruned)]) / repeats

    fig, (left, right) = plots.panels(2)
    left.plot(depths, results[0], "o-", label="training")
    left.plot(depths, results[1], "^-", label="test")
    left.plot(depths, results[2], "s-", label="test, after pruning")
    left.axhline(0.2, color=plots.GREY, linestyle=":", label="share of wrong labels")
    left.set(xlabel="depth limit", ylabel="error rate", xticks=depths, ylim=(-0.02, 0.6))
    left.legend(ncols=2, fontsize=8, loc="upper center")
    right.plot(depths, results[3], "^-", color=plots.ORANGE, label="as grown")
    right.plot(depths, results[4], "s-", color=plots.GREEN, label="after pruning")
    right.set(xlabel="depth limit", ylabel="leaves", xticks=depths, ylim=(0, None))
    right.legend()
    fig.suptitle(f"Penguins with a fifth of their labels changed: means of {repeats} runs")
    return fig
