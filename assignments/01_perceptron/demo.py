"""The experiment: `mlcourse demo 01 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.datasets import digit_pair
from shared.synthetic import add_bias, separable_classes


@figure("predict", "pla")
def updates(student: Any) -> Figure:
    """Each update turns the boundary on account of one example, until none is on the wrong side."""
    rng = np.random.default_rng(7)
    points = rng.uniform(-2, 2, size=(40, 2))
    height = points[:, 1] - 0.6 * points[:, 0] - 0.5
    points, y = points[np.abs(height) > 0.3], np.sign(height[np.abs(height) > 0.3])
    X = add_bias(points)
    _, total = student.pla(X, y, 1000)
    shown = np.unique(np.linspace(1, max(total, 1), 6).round().astype(int))

    fig, axes = plots.panels(3, 2, size=(2.9, 2.9))
    for ax, t in zip(axes, shown.tolist(), strict=False):
        before, after = (np.asarray(student.pla(X, y, limit)[0]) for limit in (t - 1, t))
        ax.set(xlim=(-2.2, 2.2), ylim=(-2.2, 2.2), xlabel="x₁", ylabel="x₂", aspect="equal")
        plots.classes(ax, points, y, {1: "y = +1", -1: "y = −1"}, size=40)
        plots.regions(ax, lambda grid: student.predict(after, add_bias(grid)))  # noqa: B023
        plots.boundary(ax, before, plots.GREY, "--", "before")
        plots.boundary(ax, after, label="after")
        used = points[np.isclose(np.abs(X), np.abs(after - before)).all(axis=1)]
        ax.plot(*used.T, "o", color=plots.RED, fillstyle="none", ms=13, mew=2, label="example used")
        ax.set_title(f"Update {t} of {total}")
    for ax in axes[len(shown) :]:
        ax.set_axis_off()
    handles = axes[len(shown) - 1].get_legend_handles_labels()
    fig.legend(*handles, loc="outside lower center", ncols=5)
    return fig


@figure("pla", "mistake_bound")
def bound(student: Any) -> Figure:
    """A narrow margin takes more updates, but never more than the bound."""
    rng = np.random.default_rng(0)
    bounds, made = [], []
    for margin in np.geomspace(0.03, 5, 80):
        X, y, w = separable_classes(n=100, d=5, rng=rng, margin=margin)
        bounds.append(student.mistake_bound(w, X, y))
        made.append(student.pla(X, y, 2000)[1])

    fig, (ax,) = plots.panels(size=(6, 3.8))
    ax.loglog(bounds, made, "o", markersize=4, label="one data set of 100 examples")
    ax.loglog([1, max(bounds)], [1, max(bounds)], color=plots.RED, label="updates = bound")
    ax.set(xlabel="the bound, (R/ρ)²", ylabel="updates that PLA made")
    ax.legend()
    return fig


@figure("error_rate", "pla", "pocket")
def pocket(student: Any) -> Figure:
    """No line separates 3s from 8s by two features. PLA never settles, but the pocket does."""
    pixels, y = digit_pair(3, 8)
    order = np.random.default_rng(0).permutation(len(y))
    images, y = pixels[order].reshape(-1, 8, 8), y[order]
    ink = np.column_stack([images[:, :, :4].sum(axis=(1, 2)), images[:, :, 4:].sum(axis=(1, 2))])
    ink = (ink - ink.mean(axis=0)) / ink.std(axis=0)
    X, limits = add_bias(ink), range(0, 151, 3)
    last = [np.asarray(student.pla(X, y, limit)[0]) for limit in limits]
    best = [np.asarray(student.pocket(X, y, limit, np.random.default_rng(0))) for limit in limits]

    fig, (left, right) = plots.panels(2, size=(4.4, 4))
    plots.classes(left, ink, y, {1: "a 3", -1: "an 8"}, size=22)
    for name, run, colour, style in [("PLA", last, plots.RED, "--"), ("pocket", best, "k", "-")]:
        errors = [student.error_rate(w, X, y) for w in run]
        plots.boundary(left, run[-1], colour, style, name)
        right.plot(limits, errors, style, color=colour, label=f"{name}: ends at {errors[-1]:.1%}")
    left.set(xlabel="ink in the left half (standardised)", ylabel="ink in the right half")
    left.set_title(f"After {limits[-1]} updates")
    right.set(xlabel="max_updates", ylabel="error rate", ylim=(0, 0.65), title="On the way")
    right.legend()
    fig.legend(*left.get_legend_handles_labels(), loc="outside lower left", ncols=4)
    return fig


@figure("error_rate", "pla")
def digits(student: Any) -> Figure:
    """With all 64 pixels, PLA separates 3s from 8s. Red pixels vote for a 3, and blue for an 8."""
    pixels, y = digit_pair(3, 8)
    X = add_bias(pixels)
    train, test = np.split(np.random.default_rng(0).permutation(len(y)), [100])
    w, made = student.pla(X[train], y[train], 1000)
    w = np.asarray(w)

    fig, axes = plots.panels(5, size=(1.8, 2.4))
    for pair, label, title in [(axes[:2], 1, "a 3: y = +1"), (axes[2:4], -1, "an 8: y = −1")]:
        images = pixels[train][y[train] == label]
        typical = np.argsort(np.abs(images - images.mean(axis=0)).sum(axis=1))
        for ax, image in zip(pair, images[typical[:2]], strict=True):
            plots.image(ax, 16 - image.reshape(8, 8), title)
    plots.image(axes[-1], w[1:].reshape(8, 8), "the weights", signed=True)
    seen, unseen = (student.error_rate(w, X[rows], y[rows]) for rows in (train, test))
    fig.suptitle(
        f"After {made} updates: {seen:.1%} wrong on the {len(train)} training images, "
        f"{unseen:.1%} on {len(test)} new ones"
    )
    return fig
