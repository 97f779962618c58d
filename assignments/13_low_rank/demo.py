"""The experiment: `mlcourse demo 13 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.datasets import camera, digits


@figure("truncated_svd")
def photograph(student: Any) -> Figure:
    """A photograph at rank k, and the share of its numbers that the factors take up."""
    A = camera()
    fig, axes = plots.panels(5, size=(2.1, 2.7))
    for ax, k in zip(axes, [1, 5, 20, 50], strict=False):
        U, s, Vt = (np.asarray(part).real for part in student.truncated_svd(A, k))
        plots.image(ax, (U * s) @ Vt, f"rank {k}\n{k * sum(A.shape) / A.size:.0%} of the numbers")
    plots.image(axes[-1], A, "the photograph\n256 × 256")
    for ax in axes:
        ax.images[0].set_clim(0, 1)
    return fig


@figure("compact_svd", "approximation_error")
def spectrum(student: Any) -> Figure:
    """A photograph is close to a matrix of low rank. Its pixels in a random order are not."""
    A = camera()
    shuffled = np.random.default_rng(0).permutation(A.ravel()).reshape(A.shape)
    ranks = np.arange(1, 201)

    fig, (left, right) = plots.panels(2)
    for label, matrix, style in [("photograph", A, "-"), ("its pixels, shuffled", shuffled, "--")]:
        s = np.asarray(student.compact_svd(matrix)[1]).real
        left.semilogy(ranks, s[:200], style, label=label)
        errors = np.array([student.approximation_error(s, int(k)) for k in ranks])
        right.plot(ranks, errors / np.linalg.norm(matrix), style, label=label)
    left.set(xlabel="j", ylabel="singular value j", title="Singular values")
    right.set(xlabel="rank, k", ylabel="error ÷ norm of the matrix", title="Least possible error")
    right.legend()
    return fig


@figure("approximation_error", "alternating_least_squares", "factor_descent")
def optimisers(student: Any) -> Figure:
    """Both optimisers reach the truncated SVD's error, but in very different numbers of steps."""
    A, k, rate = camera(), 5, 0.002
    least = student.approximation_error(np.linalg.svdvals(A), k)

    few, alternating = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32], []
    for steps in few:
        B, C = student.alternating_least_squares(A, k, steps, np.random.default_rng(0))
        alternating.append(np.linalg.norm(A - np.dot(B, C)))

    rng = np.random.default_rng(0)
    B, C = rng.normal(scale=0.1, size=(256, k)), rng.normal(scale=0.1, size=(k, 256))
    many, descending = np.unique(np.geomspace(1, 1000, 30).astype(int)), []
    for steps in np.diff(many, prepend=0):
        B, C = map(np.asarray, student.factor_descent(A, B, C, rate, int(steps)))
        descending.append(np.linalg.norm(A - B @ C))

    fig, (ax,) = plots.panels(size=(6, 3.8))
    ax.semilogx(few, alternating, "o-", markersize=5, label="alternating least squares")
    ax.semilogx(many, descending, "^-", markersize=5, label=f"gradient descent, rate {rate}")
    ax.axhline(least, color=plots.GREY, linestyle=":", label=f"truncated SVD: {least:.1f}")
    ax.set(xlabel="steps", ylabel="Frobenius norm of A − BC", ylim=(0, None))
    ax.set_title(f"Fitting the photograph at rank {k}")
    ax.legend()
    return fig


@figure("pca_from_svd")
def components(student: Any) -> Figure:
    """Two principal components, found by the SVD, separate four digits without seeing a label."""
    X, y, _, _ = digits()
    chosen = np.isin(y, [0, 3, 4, 7])
    X, y = X[chosen], y[chosen]
    variances, V = (np.asarray(part).real for part in student.pca_from_svd(X, 2))

    fig, (ax,) = plots.panels(size=(5.6, 4.2))
    plots.classes(ax, X @ V, y, size=18)
    ax.set(
        xlabel=f"first component (variance {variances[0]:.0f})",
        ylabel=f"second component (variance {variances[1]:.0f})",
    )
    fig.legend(title="digit", loc="outside right center")
    return fig
