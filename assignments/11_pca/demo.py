"""The experiment: `mlcourse demo 11 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.datasets import digit_pair, digits, penguins


@figure("principal_components", "project", "reconstruct")
def reconstructions(student: Any) -> Figure:
    """Handwritten digits of 64 pixels, rebuilt from their top k coordinates."""
    X = digits().X
    mean, shown = X.mean(axis=0), X[[0, 3, 4, 7]]
    columns = {}
    for k in [1, 2, 4, 8, 16, 32]:
        V = np.asarray(student.principal_components(X, k)[1]).real
        Z = np.asarray(student.project(shown, mean, V))
        columns[f"k = {k}"] = np.asarray(student.reconstruct(Z, mean, V))
    columns["all 64 pixels"] = shown

    fig, axes = plots.panels(len(columns), len(shown), size=(1.15, 1.15))
    for column, (title, pictures) in enumerate(columns.items()):
        for row, pixels in enumerate(pictures):
            ax = axes[row * len(columns) + column]
            plots.image(ax, pixels.reshape(8, 8), "" if row else title).images[0].set_clim(0, 16)
    return fig


@figure("principal_components")
def eigendigits(student: Any) -> Figure:
    """The top components as pictures (red adds, blue takes away), and the variance along each."""
    X = digits().X
    variances, V = (np.asarray(part).real for part in student.principal_components(X, 50))

    fig, (scree,) = plots.panels(size=(9, 3.4))
    grid = fig.add_gridspec(2, 7)
    scree.set_subplotspec(grid[:, 4:])
    plots.image(fig.add_subplot(grid[0, 0]), X.mean(axis=0).reshape(8, 8), "mean")
    for j in range(1, 8):
        ax = fig.add_subplot(grid[divmod(j, 4)])
        plots.image(ax, V[:, j - 1].reshape(8, 8), f"component {j}", signed=True)
    scree.bar(np.arange(1, 51), variances, color=plots.BLUE)
    scree.set(xlabel="component", ylabel="variance along it", title="Scree plot")
    return fig


@figure("principal_components", "variance_accounted", "reconstruction_error")
def subspaces(student: Any) -> Figure:
    """The top k components keep more than the best k pixels. What is not kept is the error."""
    X = digits().X
    mean, cov = X.mean(axis=0), np.cov(X.T, bias=True)
    sizes = [1, 2, 3, 5, 7, 10, 13, 16, 20, 25, 30, 35, 40, 45, 50]
    components = np.asarray(student.principal_components(X, 50)[1]).real
    pixels = np.eye(64)[:, np.argsort(-X.var(axis=0))]

    fig, (left, right) = plots.panels(2)
    for label, W, style in [
        ("top k components", components, "o-"),
        ("best k pixels", pixels, "^-"),
    ]:
        kept = [student.variance_accounted(cov, W[:, :k]) for k in sizes]
        lost = [student.reconstruction_error(X, mean, W[:, :k]) for k in sizes]
        left.plot(sizes, kept, style, markersize=4, label=label)
        right.plot(sizes, lost, style, markersize=4)
    for ax in (left, right):
        ax.axhline(np.trace(cov), color=plots.GREY, linestyle=":", label="total variance")
        ax.set(xlabel="numbers kept for each digit, k", ylim=(0, 1260))
    left.set(ylabel="variance accounted for", title="Kept")
    right.set(ylabel="reconstruction error", title="Lost")
    left.legend(loc="lower right")
    return fig


@figure("whiten", "pcr")
def uses(student: Any) -> Figure:
    """Whitening removes scale and correlation. Regression on a few components overfits less."""
    birds = penguins()
    sizes, names = birds.X[:, [0, 2]], dict(enumerate(birds.labels))
    fig, (raw, white, errors) = plots.panels(3, size=(3.7, 3.6))
    plots.classes(raw, sizes, birds.y, names, size=16)
    raw.set(xlabel="bill length (mm)", ylabel="flipper length (mm)", title="Penguins")
    raw.legend(fontsize=8, loc="upper left")
    plots.classes(white, np.asarray(student.whiten(sizes)).real, birds.y, names, size=16)
    white.set(xlabel="z₁", ylabel="z₂", title="Whitened")
    for ax in (raw, white):
        ax.set_aspect("equal", adjustable="datalim")

    X, y = digit_pair(3, 8)
    rng = np.random.default_rng(0)
    counts = [1, 2, 3, 5, 8, 12, 16, 20, 25, 30, 35]
    seen, unseen = np.zeros((2, 30, len(counts)))
    for run in range(30):
        train, test = np.split(rng.permutation(len(y)), [40])
        for i, k in enumerate(counts):
            w, intercept = student.pcr(X[train], y[train], k)
            squares = np.abs(X @ w + intercept - y) ** 2
            seen[run, i], unseen[run, i] = squares[train].mean(), squares[test].mean()
    errors.plot(counts, seen.mean(axis=0), "o-", label="the 40 training digits")
    errors.plot(counts, unseen.mean(axis=0), "^-", label="the other digits")
    errors.set(xlabel="components, k", ylabel="squared error, mean of 30 fits", ylim=(0, None))
    errors.set_title("PCR: 3 (+1) or 8 (−1)?")
    errors.legend(fontsize=8)
    return fig
