"""The experiment: `mlcourse demo 05 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Matrix, Vector
from shared.synthetic import noisy_sine

GRID = np.linspace(-1, 1, 101)
SINE = np.sin(np.pi * GRID)


def features(student: Any, x: Vector, degree: int) -> Matrix:
    return np.asarray(student.polynomial_features(x, degree))


def scene(ax: Axes, x: Vector, y: Vector, target: Vector, title: str) -> None:
    """Draw the data and the target that they came from."""
    ax.scatter(x, y, s=14, color="black", alpha=0.6, label="data", zorder=3)
    ax.plot(GRID, target, ":", color=plots.GREY, label="target")
    ax.set(xlabel="x", ylabel="y", xticks=[-1, -0.5, 0, 0.5, 1], ylim=(-3, 3.6), title=title)


@figure("polynomial_features", "ridge")
def fits(student: Any) -> Figure:
    """Degree 10 chases the noise in 20 points, and finds the target in 100."""
    x, y = noisy_sine(100, np.random.default_rng(3))
    fig, axes = plots.panels(2)
    for ax, n in zip(axes, [20, 100], strict=True):
        scene(ax, x[:n], y[:n], SINE, f"{n} points")
        for degree, style in [(2, "--"), (10, "-")]:
            w = student.ridge(features(student, x[:n], degree), y[:n], 0.0)
            ax.plot(GRID, features(student, GRID, degree) @ w, style, label=f"degree {degree}")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return fig


@figure("fit_errors")
def contest(student: Any) -> Figure:
    """Degree 10 beats degree 2 only when the data are plentiful or clean."""
    rng = np.random.default_rng(0)
    noises = [0.02, 0.1, 0.25, 0.5, 1, 1.5, 2]
    fig, (left, right) = plots.panels(2)
    for n, colour, marker in [(20, plots.RED, "o"), (100, plots.GREEN, "s")]:
        e_out = np.empty((len(noises), 200, 2))
        for i, run in np.ndindex(e_out.shape[:2]):
            data = (*noisy_sine(n, rng, noises[i]), *noisy_sine(300, rng, noises[i]))
            e_out[i, run] = [student.fit_errors(*data, degree, 0.0)[1] for degree in (2, 10)]
        wins = 100 * np.mean(e_out[..., 1] < e_out[..., 0], axis=1)
        left.plot(noises, wins, marker=marker, color=colour, label=f"{n} points")
        for median, degree, style in zip(
            np.median(e_out, axis=1).T, [2, 10], ["--", "-"], strict=True
        ):
            right.plot(noises, median, style, color=colour, label=f"{n} points, degree {degree}")
    left.axhline(50, color=plots.GREY, linestyle=":")
    left.set(ylabel="runs won by degree 10 (%)", title="Who wins")
    right.set(ylabel="test error, median of 200 runs", yscale="log", title="By how much")
    for ax in (left, right):
        ax.set_xlabel("deviation of the noise, σ")
        ax.legend(fontsize=9)
    return fig


@figure("polynomial_features", "ridge", "fit_errors", "bias_variance")
def ridge_path(student: Any) -> Figure:
    """For degree 10 on 20 points, a growing penalty shrinks w and trades variance for bias."""
    rng = np.random.default_rng(0)
    lams = np.geomspace(1e-5, 100, 15)
    samples = [noisy_sine(20, rng) for _ in range(100)]
    test = noisy_sine(500, rng)
    powers = [(features(student, x, 10), y) for x, y in samples]
    weights = np.array([[student.ridge(X, y, lam) for X, y in powers] for lam in lams])
    errors = [[student.fit_errors(x, y, *test, 10, lam) for x, y in samples] for lam in lams]
    parts = [student.bias_variance(W @ features(student, GRID, 10).T, SINE) for W in weights]

    fig, (left, middle, right) = plots.panels(3, size=(3.6, 3.4))
    left.plot(lams, weights[:, 0], color=plots.BLUE, linewidth=1)
    left.set(ylabel="weight", title="The 11 weights of one fit")
    e_in, e_out = np.median(errors, axis=1).T
    middle.plot(lams, e_out, "^-", color=plots.ORANGE, label="test")
    middle.plot(lams, e_in, "o-", color=plots.BLUE, label="training")
    middle.axhline(0.25, color=plots.GREY, linestyle=":", label="σ²")
    middle.set(ylabel="squared error", ylim=(0, None), title="Median errors of 100 fits")
    middle.legend()
    bias_squared, variance = np.transpose(parts)
    right.plot(lams, bias_squared, "s-", color=plots.GREEN, label="bias²")
    right.plot(lams, variance, "D-", color=plots.PURPLE, label="variance")
    right.set(ylabel="squared error", yscale="log", title="Bias and variance")
    right.legend()
    for ax in (left, middle, right):
        ax.set(xlabel="penalty, λ", xscale="log")
    return fig


@figure("polynomial_features", "ridge", "drop_outliers", "add_hints")
def better_data(student: Any) -> Figure:
    """Dropping outliers, or hinting at a symmetry, brings a degree-6 fit nearer the target."""
    rng = np.random.default_rng(0)
    fig, (left, right) = plots.panels(2, size=(4.4, 4.0))
    on_grid = features(student, GRID, 6)

    def draw_fit(ax: Axes, X: Matrix, y: Vector, style: str, label: str) -> Vector:
        w = np.asarray(student.ridge(np.asarray(X), np.asarray(y), 1e-3))
        ax.plot(GRID, on_grid @ w, style, label=label)
        return w

    x, y = noisy_sine(40, rng, noise=0.2)
    y[np.argsort(x)[[6, 8, 10]]] = 3
    X = features(student, x, 6)
    scene(left, x, y, SINE, "Cleaning: three targets are spoiled")
    w = draw_fit(left, X, y, "--", "before")
    X2, y2 = student.drop_outliers(w, X, y, 1.5)
    draw_fit(left, X2, y2, "-", "after")

    x = rng.uniform(0, 1, 14)
    y = np.cos(np.pi * x) + rng.normal(scale=0.2, size=14)
    X = features(student, x, 6)
    scene(right, x, y, np.cos(np.pi * GRID), "Hinting: f(−x) = f(x)")
    draw_fit(right, X, y, "--", "before")
    # Changing x to −x changes the sign of the odd powers.
    X2, y2 = student.add_hints(X, y, lambda X: np.asarray(X) * (-1.0) ** np.arange(7))
    draw_fit(right, X2, y2, "-", "after")
    right.scatter(np.asarray(X2)[14:, 1], y2[14:], s=18, color=plots.RED, marker="x", label="hints")
    fig.legend(*right.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return fig
