"""The experiment: `mlcourse demo 03 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Matrix, Vector
from shared.datasets import digits, penguins
from shared.synthetic import add_bias, overlapping_classes


def fit(student: Any, X: Matrix, y: Vector) -> Vector:
    """Newton's method: ten times over, jump to the bottom of the bowl that fits the error at w."""
    w = np.zeros(X.shape[1])
    for _ in range(10):
        w = w - np.linalg.pinv(student.hessian(w, X, y)) @ student.gradient(w, X, y)
    return w


@figure("sigmoid", "predict_proba", "gradient", "hessian")
def probabilities(student: Any) -> Figure:
    """The sigmoid turns each penguin's score into the probability that it is a Chinstrap."""
    birds = penguins()
    points = birds.X[birds.y < 2][:, [0, 2]]
    X, y = add_bias(points), np.where(birds.y[birds.y < 2] == 1, 1.0, -1.0)
    w = fit(student, X, y)

    fig, (left, right) = plots.panels(2, size=(4.4, 3.9))
    plots.classes(left, points, y, {-1: "Adelie, y = −1", 1: "Chinstrap, y = +1"})
    grid = np.meshgrid(np.linspace(*left.get_xlim(), 200), np.linspace(*left.get_ylim(), 60))
    p = student.predict_proba(w, add_bias(np.reshape(grid, (2, -1)).T))
    levels, styles = [0.01, 0.5, 0.99], [":", "-", "--"]
    lines = left.contour(*grid, np.reshape(p, (60, 200)), levels, colors="k", linestyles=styles)
    left.set(xlabel="bill length (mm)", ylabel="flipper length (mm)", title="P(Chinstrap)")
    scores = np.linspace(np.min(X @ w), np.max(X @ w), 200)
    plots.classes(right, np.column_stack([X @ w, y > 0]), y)
    right.plot(scores, student.sigmoid(scores), color="black")
    right.set(xlabel="score, w·x", ylabel="P(Chinstrap)", title="The same birds, by score")
    marks, names = left.get_legend_handles_labels()
    marks += lines.legend_elements()[0]
    fig.legend(marks, names + [f"P = {p}" for p in levels], loc="outside lower center", ncols=5)
    return fig


@figure("predict_proba", "likelihood", "cross_entropy", "gradient", "hessian")
def convexity(student: Any) -> Figure:
    """Along every line the cross-entropy bends upwards. The squared error flattens out instead."""
    rng = np.random.default_rng(1)
    X, y = overlapping_classes(n=30, d=3, rng=rng, noise=3)
    best, distances = fit(student, X, y), np.linspace(-3, 3, 151)

    fig, axes = plots.panels(3, size=(3.2, 3.4))
    for direction, style in zip(rng.normal(size=(3, 3)), ["-", "--", "-."], strict=True):
        line = best + np.outer(distances, direction / np.linalg.norm(direction))
        curves = [
            [student.likelihood(w, X, y) for w in line],
            [student.cross_entropy(w, X, y) for w in line],
            [np.mean(np.subtract(student.predict_proba(w, X), y > 0) ** 2) for w in line],
        ]
        for ax, curve in zip(axes, curves, strict=True):
            ax.plot(distances, curve, style)
    titles = ["One peak", "Convex", "Not convex"]
    names = ["likelihood", "cross-entropy", "squared error"]
    for ax, title, name in zip(axes, titles, names, strict=True):
        ax.set(xlabel="distance from the best w", ylabel=name, title=title)
    axes[0].ticklabel_format(axis="y", scilimits=(-2, 2))
    fig.legend(["line 1", "line 2", "line 3"], loc="outside lower center", ncols=3)
    return fig


@figure("predict_proba", "cross_entropy", "gradient", "hessian")
def calibration(student: Any) -> Figure:
    """Is a digit odd? With enough data the probabilities come true. With little, they boast."""
    pixels, digit, _, _ = digits()
    order = np.random.default_rng(0).permutation(len(digit))
    blocks = pixels[order].reshape(-1, 4, 2, 4, 2).mean(axis=(2, 4)).reshape(-1, 16)
    X, y = add_bias(blocks), np.where(digit[order] % 2, 1.0, -1.0)
    X_new, y_new = X[800:], y[800:]

    fig, axes = plots.panels(2, size=(4.4, 4.2))
    for ax, n in zip(axes, [800, 50], strict=True):
        w = fit(student, X[:n], y[:n])
        p = np.asarray(student.predict_proba(w, X_new))
        groups = np.array_split(np.argsort(p), 10)
        said, happened = np.array([[p[g].mean(), np.mean(y_new[g] > 0)] for g in groups]).T
        ax.plot([0, 1], [0, 1], ":", color=plots.GREY, label="perfect calibration")
        ax.plot(said, happened, "o-", label="a tenth of the new images")
        seen, unseen = (
            student.cross_entropy(w, X[:n], y[:n]),
            student.cross_entropy(w, X_new, y_new),
        )
        ax.set(xlabel="predicted probability of an odd digit", ylabel="share that are odd")
        ax.set_title(
            f"Fitted to {n} images\ncross-entropy {seen:.2f} on those, {unseen:.2f} on new"
        )
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return fig
