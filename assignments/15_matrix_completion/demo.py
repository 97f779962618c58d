"""The experiment: `mlcourse demo 15 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Matrix
from shared.datasets import camera

NOISE = 0.3


def split(full: Matrix, share: float, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    """Return (seen, held_out): about that share of the entries and the rest, with nan elsewhere."""
    draws = rng.random(full.shape)
    # The lowest draw of each row and column is always kept, so that none is left empty.
    lowest = (draws == draws.min(axis=0)) | (draws == draws.min(axis=1, keepdims=True))
    chosen = lowest | (draws < share)
    return np.where(chosen, full, np.nan), np.where(chosen, np.nan, full)


def made_up_ratings(rng: np.random.Generator) -> Matrix:
    """Return 100 viewers' ratings of 60 films, on a scale around 0: rank 3, plus noise."""
    tastes, films = rng.normal(size=(100, 3)), rng.normal(0.3, 0.6, size=(3, 60))
    return (tastes + 0.5) @ films + rng.normal(scale=NOISE, size=(100, 60))


def als(student: Any, A: Matrix, k: int, lam: float, steps: int = 15) -> Matrix:
    B, C = student.als_complete(A, k, lam, steps, np.random.default_rng(1))
    return np.asarray(B) @ np.asarray(C)


@figure("observed_rmse", "fill_column_means", "fill_and_truncate", "als_complete")
def photograph(student: Any) -> Figure:
    """A photograph from 30% of its pixels. Each error is over the pixels that were hidden."""
    seen, held_out = split(camera(), 0.3, np.random.default_rng(0))
    estimates = {
        "Column means": student.fill_column_means(seen),
        "Fill and truncate, rank 10": student.fill_and_truncate(seen, 10, 30),
        "ALS, rank 30": als(student, seen, 30, 0.5),
    }
    fig, axes = plots.panels(4, size=(2.6, 3.3))
    plots.image(axes[0], np.nan_to_num(seen), "What is observed\n(gaps in black)")
    for ax, (name, estimate) in zip(axes[1:], estimates.items(), strict=True):
        error = student.observed_rmse(held_out, np.asarray(estimate))
        plots.image(ax, np.clip(estimate, 0, 1), f"{name}\nerror {error:.3f}")
    return fig


@figure("observed_rmse", "als_complete")
def rank(student: Any) -> Figure:
    """A higher rank fits the observed ratings better, but past the true rank it predicts worse."""
    rng = np.random.default_rng(0)
    seen, held_out = split(made_up_ratings(rng), 0.3, rng)
    ranks = [1, 2, 3, 4, 5, 6, 8, 10]
    fig, axes = plots.panels(2)
    for ax, lam in zip(axes, [0.05, 2.0], strict=True):
        estimates = [als(student, seen, k, lam) for k in ranks]
        for A, style, name in [(seen, "o-", "observed"), (held_out, "^-", "held out")]:
            ax.plot(ranks, [student.observed_rmse(A, e) for e in estimates], style, label=name)
        ax.axhline(NOISE, color=plots.GREY, linestyle=":", label="the noise")
        ax.set(xlabel="rank, k", ylabel="RMSE", ylim=(0, 1.3), title=f"λ = {lam:g}")
    axes[1].legend()
    return fig


@figure("observed_rmse", "fill_column_means", "fill_and_truncate", "als_complete")
def share(student: Any) -> Figure:
    """With enough ratings observed, both low-rank methods come close to the noise."""
    ratings = made_up_ratings(np.random.default_rng(0))
    percents = [5, 8, 12, 16, 20, 30, 40, 60]
    errors = []
    for percent in percents:
        # The same seed each time, so that a larger share only adds to what is observed.
        seen, held_out = split(ratings, percent / 100, np.random.default_rng(2))
        estimates = [
            student.fill_column_means(seen),
            student.fill_and_truncate(seen, 3, 50),
            als(student, seen, 3, 1.0, 50),
        ]
        errors.append([student.observed_rmse(held_out, np.asarray(e)) for e in estimates])

    fig, (ax,) = plots.panels(size=(6, 3.8))
    names = ["column means", "fill and truncate", "ALS, λ = 1"]
    for name, marker, curve in zip(names, plots.MARKERS, np.transpose(errors), strict=False):
        ax.plot(percents, curve, marker=marker, label=name)
    ax.axhline(NOISE, color=plots.GREY, linestyle=":", label="the noise")
    ax.set(
        xlabel="ratings observed (%)",
        ylabel="held-out RMSE",
        ylim=(0, None),
        title="Rank 3, 50 steps",
    )
    ax.legend(loc="center right")
    return fig
