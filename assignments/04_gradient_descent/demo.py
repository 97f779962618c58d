"""The experiment: `mlcourse demo 04 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Array, Vector
from shared.datasets import penguins
from shared.synthetic import add_bias

START = (8.0, 2.0)


def bowl_gradient(w: Vector) -> Vector:
    """The gradient of a narrow bowl, E(a, b) = a² + 10b²."""
    return np.array([2 * w[0], 20 * w[1]])


def draw_bowl(ax: Axes) -> None:
    ax.set(xlim=(-3, 10), ylim=(-6, 6), xlabel="a", ylabel="b", aspect="equal")
    plots.contours(ax, lambda W: W**2 @ [1, 10], [4, 25, 64, 121, 196, 289], steps=100)
    ax.plot(0, 0, "*", color=plots.RED, markersize=13, label="the minimum")
    ax.plot(*START, "s", color="black", label="the start", zorder=3)


@figure("gradient_descent")
def rates(student: Any) -> Figure:
    """Fifteen steps at three rates: one crawls, one arrives, and one climbs out of the bowl."""
    fig, axes = plots.panels(3, size=(3.2, 3.5))
    verdicts = {0.01: "too small", 0.085: "about right", 0.103: "too large"}
    for ax, (rate, verdict) in zip(axes, verdicts.items(), strict=True):
        draw_bowl(ax)
        path = np.asarray(student.gradient_descent(bowl_gradient, np.array(START), rate, 15))
        ax.plot(*path.T, "o-", markersize=4, linewidth=1.2, label="the path")
        ax.set_title(f"Rate {rate}: {verdict}")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return fig


@figure("gradient_descent", "normalized_descent", "descend_until")
def arriving(student: Any) -> Figure:
    """Steps of fixed length never settle. A fixed rate does, and fastest just short of failing."""
    fig, (left, right) = plots.panels(2, size=(4.4, 3.7))
    for name, method, size, style in [
        ("fixed length 1", student.normalized_descent, 1.0, "^-"),
        ("fixed rate 0.085", student.gradient_descent, 0.085, "o-"),
    ]:
        path = method(bowl_gradient, np.array(START), size, 35)
        left.semilogy(np.linalg.norm(path, axis=1), style, markersize=4, label=name)
    left.set(xlabel="steps", ylabel="distance from the minimum", title="Two kinds of step")
    left.legend()

    tried = np.linspace(0.018, 0.111, 32)
    steps = [student.descend_until(bowl_gradient, np.array(START), r, 1e-3, 300)[1] for r in tried]
    right.plot(tried, steps, "o-", color=plots.ORANGE, markersize=4)
    right.axvline(2 / 20, color=plots.GREY, linestyle=":", label="2 / greatest curvature")
    right.set(xlabel="rate", ylabel="steps taken, at most 300", title="Until ‖gradient‖ < 0.001")
    right.legend(loc=(0.15, 0.85))
    return fig


@figure("gradient_descent", "sgd")
def race(student: Any) -> Figure:
    """Logistic regression on penguins. SGD gets close in a few epochs, and then jitters."""
    birds = penguins()
    bills, species = birds.X[birds.y < 2, :1], birds.y[birds.y < 2]
    X = add_bias((bills - bills.mean()) / bills.std())
    pulls = np.where(species[:, None] == 1, X, -X)

    def loss(margin: Array) -> Array:
        return np.log(1 + np.exp(-margin))

    def slope(w: Vector, rows: Array) -> Vector:
        # A numerical gradient from an imaginary nudge, which leaves assignment 03 for you to solve.
        return loss((w + 1e-20j * np.eye(2)) @ rows.T).mean(axis=1).imag / 1e-20

    epochs, start = 25, np.zeros(2)
    paths = {"GD, rate 8": student.gradient_descent(lambda w: slope(w, pulls), start, 8.0, epochs)}
    for rate in (1.0, 0.2):
        paths[f"SGD, rate {rate:g}"] = student.sgd(
            lambda w, i: slope(w, pulls[[i]]), start, len(X), rate, epochs, np.random.default_rng(0)
        )

    fig, (left, right) = plots.panels(2, size=(4.4, 3.9))
    left.set(xlim=(-5.5, 0.5), ylim=(-0.5, 8.5), xlabel="bias", ylabel="weight of bill length")
    plots.contours(left, lambda W: loss(W @ pulls.T).mean(axis=1), [0.13, 0.15, 0.2, 0.3, 0.5, 1])
    for (name, path), style in zip(paths.items(), ["o-", "^-", "s-"], strict=True):
        left.plot(*np.transpose(path), style, markersize=3.5, linewidth=1, label=name)
        right.plot(loss(path @ pulls.T).mean(axis=1), style, markersize=3.5, linewidth=1)
    left.set_title("One mark an epoch")
    right.set(xlabel="epochs", ylabel="cross-entropy", ylim=(0.11, 0.22), title="For equal work")
    fig.legend(loc="outside lower center", ncols=3)
    return fig


@figure("numerical_gradient")
def differences(student: Any) -> Figure:
    """A smaller h gives a better gradient, until rounding takes over."""
    w, sizes = np.linspace(0.1, 1.5, 8), np.geomspace(1e-14, 1, 57)
    estimates = [student.numerical_gradient(lambda v: np.sin(v).sum(), w, h) for h in sizes]

    fig, (ax,) = plots.panels(size=(6, 3.8))
    ax.loglog(sizes, np.linalg.norm(estimates - np.cos(w), axis=1), "o", ms=4, label="measured")
    ax.loglog(sizes[30:], sizes[30:] ** 2, color=plots.ORANGE, label="h², from the curve's bending")
    ax.loglog(
        sizes[:42], 1e-15 / sizes[:42], "--", color=plots.GREEN, label="10⁻¹⁵/h, from rounding"
    )
    ax.set(xlabel="h", ylabel="distance from the true gradient", title="A sum of eight sines")
    ax.legend(loc="upper center")
    return fig
