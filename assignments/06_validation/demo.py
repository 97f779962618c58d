"""The experiment: `mlcourse demo 06 --out figures` draws these from your functions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import legendre
from numpy.typing import ArrayLike

from autograder import figure
from shared import plots
from shared.arrays import Matrix, Vector
from shared.synthetic import noisy_sine

GRID = np.linspace(-1, 1, 201)[:, None]
SINE = np.sin(np.pi * GRID[:, 0])
NOISE = 0.5

# The errors of ridge at degree 10 on `sample()`, worked out beforehand: fitting is assignment 05.
PENALTIES = np.geomspace(1e-5, 100, 8)
RIDGE_E_IN = [0.19, 0.193, 0.209, 0.222, 0.229, 0.266, 0.427, 0.545]
RIDGE_E_OUT = [0.363, 0.345, 0.289, 0.282, 0.295, 0.347, 0.547, 0.702]


def sample() -> tuple[Matrix, Vector]:
    x, y = noisy_sine(30, np.random.default_rng(3), NOISE)
    return x[:, None], y


def polynomial(degree: int) -> Callable[[Matrix, Vector, Matrix], Vector]:
    """Return a learner that fits by least squares, and keeps its predictions between −3 and 3."""

    def learner(X_train: Matrix, y_train: Vector, X_new: Matrix) -> Vector:
        fit = legendre.legfit(np.ravel(X_train), y_train, degree)
        return np.clip(legendre.legval(np.ravel(X_new), fit), -3, 3)

    return learner


def e_out(on_grid: Vector) -> float:
    """Return the error on new data, which we can know only because we made the target up."""
    return float(np.mean((on_grid - SINE) ** 2) + NOISE**2)


def three_errors(ax: Axes, x: ArrayLike, train: ArrayLike, cv: ArrayLike, test: ArrayLike) -> None:
    ax.plot(x, train, "o-", color=plots.BLUE, label="training")
    ax.plot(x, cv, "s-", color=plots.GREEN, label="leave-one-out")
    ax.plot(x, test, "^--", color=plots.ORANGE, label="new data")
    ax.set(ylabel="squared error", ylim=(0, None))


@figure("kfold_indices", "cross_validation_error", "loocv_error")
def degree(student: Any) -> Figure:
    """Training error only falls with the degree. Cross-validation sees the true error turn."""
    X, y = sample()
    learners = [polynomial(q) for q in range(11)]
    folds = student.kfold_indices(len(y), 5, np.random.default_rng(0))
    folds = [np.asarray(fold) for fold in folds]

    fig, (ax,) = plots.panels(size=(6, 3.8))
    three_errors(
        ax,
        range(11),
        train=[np.mean((g(X, y, X) - y) ** 2) for g in learners],
        cv=[student.loocv_error(g, X, y) for g in learners],
        test=[e_out(g(X, y, GRID)) for g in learners],
    )
    five_fold = [student.cross_validation_error(g, X, y, folds) for g in learners]
    ax.plot(five_fold, "D-", color=plots.PURPLE, markersize=4, label="5-fold")
    ax.set(xlabel="degree", ylim=(0, 1), title="Polynomials on 30 points of a noisy sine")
    ax.legend(ncols=2, loc="upper left")
    return fig


@figure("loocv_ridge")
def penalty(student: Any) -> Figure:
    """Leave-one-out finds a good penalty for degree 10, at the cost of one fit for each."""
    X, y = sample()
    powers = np.polynomial.polynomial.polyvander(X[:, 0], 10)
    cv = [student.loocv_ridge(powers, y, lam) for lam in PENALTIES]

    fig, (ax,) = plots.panels(size=(6, 3.8))
    three_errors(ax, PENALTIES, RIDGE_E_IN, cv, RIDGE_E_OUT)
    ax.set(xlabel="penalty, λ", xscale="log", title="Ridge at degree 10, on the same points")
    ax.legend()
    return fig


@figure("holdout_split")
def optimism(student: Any) -> Figure:
    """Validation error is fair to a model chosen beforehand, and flatters one that it chose."""
    rng = np.random.default_rng(0)
    sizes, runs, learners = [2, 5, 10, 15, 20], 400, [polynomial(q) for q in (0, 1, 3, 5, 7)]
    held, true = np.empty((2, len(sizes), runs, len(learners)))
    retrained = np.empty((runs, len(learners)))
    for run in range(runs):
        x, y = noisy_sine(40, rng, NOISE)
        retrained[run] = [e_out(g(x, y, GRID)) for g in learners]
        for i, n_val in enumerate(sizes):
            train, val = student.holdout_split(40, n_val, rng)
            fits = np.array([g(x[train], y[train], np.append(x[val], GRID)) for g in learners])
            held[i, run] = np.mean((fits[:, :n_val] - y[val]) ** 2, axis=1)
            true[i, run] = [e_out(fit) for fit in fits[:, n_val:]]

    fig, axes = plots.panels(2, size=(4.4, 3.9))
    winners = held.argmin(axis=2, keepdims=True)
    choices = {
        "Degree 3, chosen beforehand": np.full_like(winners, 2),
        "Best of degrees 0, 1, 3, 5, 7": winners,
    }
    for ax, (title, chosen) in zip(axes, choices.items(), strict=True):
        for errors, style, colour, label in [
            (held, "s-", plots.GREEN, "validation set"),
            (true, "^--", plots.ORANGE, "new data"),
            (retrained[None], "v:", plots.RED, "new data, after retraining on all 40"),
        ]:
            means = np.take_along_axis(errors, chosen, axis=2).mean(axis=(1, 2))
            ax.plot(sizes, means, style, color=colour, label=label)
        ax.set(xlabel="examples held out, of 40", xticks=sizes, ylim=(0, 0.55), title=title)
        ax.set_ylabel(f"squared error, mean of {runs} runs")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return fig


@figure("kfold_indices", "select_model")
def winner(student: Any) -> Figure:
    """Cross-validation chooses a degree. The fit that we keep is then made from all the data."""
    X, y = sample()
    learners = [polynomial(q) for q in range(11)]
    folds = student.kfold_indices(len(y), 5, np.random.default_rng(0))
    best = int(student.select_model(learners, X, y, [np.asarray(fold) for fold in folds]))

    fig, (ax,) = plots.panels(size=(6, 3.8))
    ax.scatter(X, y, s=14, color="black", alpha=0.6, label="data", zorder=3)
    ax.plot(GRID, SINE, ":", color=plots.GREY, label="target")
    for q, style, name in [(10, "--", "lowest training error"), (best, "-", "winner")]:
        fit = learners[q](X, y, GRID)
        ax.plot(GRID, fit, style, label=f"{name}, degree {q}: {e_out(fit):.2f}")
    ax.set(xlabel="x", ylabel="y", title="Fits to all 30 points, and their errors on new data")
    fig.legend(loc="outside lower center", ncols=2)
    return fig
