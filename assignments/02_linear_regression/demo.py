"""The experiment: `mlcourse demo 02 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.datasets import engel
from shared.synthetic import add_bias, noisy_plane


@figure("normal_equations")
def fit(student: Any) -> Figure:
    """The least-squares line through Engel's households, and what it misses."""
    income, food = engel().X[:, 0], engel().y
    w = student.normal_equations(add_bias(income), food)
    ends = np.array([0, income.max()])

    fig, (left, right) = plots.panels(2)
    left.scatter(income, food, s=12, alpha=0.6, label="household")
    left.plot(ends, add_bias(ends) @ w, color=plots.RED, label=f"{w[0]:.0f} + {w[1]:.2f} × income")
    left.set(xlabel="income (francs a year)", ylabel="spent on food (francs)", title="The fit")
    left.legend()
    right.scatter(income, add_bias(income) @ w - food, s=12, alpha=0.6)
    right.axhline(0, color=plots.RED)
    right.set(
        xlabel="income (francs a year)", ylabel="fitted − true (francs)", title="Its residuals"
    )
    return fig


@figure("squared_error", "gradient", "hessian", "normal_equations")
def bowl(student: Any) -> Figure:
    """Centring the feature makes the error bowl rounder, so downhill points at its bottom."""
    rng = np.random.default_rng(0)
    x = rng.normal(1.5, 1, size=50)
    y = 1 + 2 * x + rng.normal(size=50)

    fig, axes = plots.panels(2, size=(4.4, 4.2))
    for ax, name, X in zip(
        axes, ["Raw x", "Centred x"], [add_bias(x), add_bias(x - x.mean())], strict=True
    ):
        best = student.normal_equations(X, y)
        ax.set(xlim=(best[0] - 3, best[0] + 3), ylim=(best[1] - 3, best[1] + 3), aspect="equal")
        plots.contours(
            ax, lambda W, X=X: [student.squared_error(w, X, y) for w in W], [2, 4, 8, 20, 40], "%g"
        )
        angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        starts = best + 2.4 * np.column_stack([np.cos(angles), np.sin(angles)])
        downhill = -np.array([student.gradient(w, X, y) for w in starts])
        downhill /= np.linalg.norm(downhill, axis=1, keepdims=True)
        ax.quiver(*starts.T, *downhill.T, color=plots.BLUE, angles="xy", scale=9, label="downhill")
        ax.plot(*best, "*", color=plots.RED, markersize=13, label="least error")
        low, high = np.linalg.eigvalsh(student.hessian(X))
        ax.set(xlabel="w₀", ylabel="w₁", title=f"{name}: curvatures {low:.1f} and {high:.1f}")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return fig


@figure("hat_matrix")
def optimism(student: Any) -> Figure:
    """With noise of variance 1, training error averages 1 − d/n, and fresh noise gives 1 + d/n."""
    rng = np.random.default_rng(0)
    d, sizes = 5, np.array([6, 8, 10, 15, 20, 30, 45, 60])
    seen, fresh = [], []
    for n in sizes:
        X, target = noisy_plane(n, d, rng, noise=0)
        y, y_again = target[:, None] + rng.normal(size=(2, n, 1000))
        fitted = student.hat_matrix(X) @ y
        seen.append(np.mean((fitted - y) ** 2))
        fresh.append(np.mean((fitted - y_again) ** 2))

    fig, (ax,) = plots.panels(size=(6, 3.8))
    smooth = np.linspace(d, 60, 200)
    ax.plot(sizes, fresh, "^", color=plots.ORANGE, label="same inputs, fresh noise")
    ax.plot(smooth, 1 + d / smooth, color=plots.ORANGE, label="1 + d/n")
    ax.plot(sizes, seen, "o", color=plots.BLUE, label="training data")
    ax.plot(smooth, 1 - d / smooth, color=plots.BLUE, label="1 − d/n")
    ax.axhline(1, color=plots.GREY, linestyle=":", label="the noise's variance")
    ax.set(xlabel="examples, n", ylabel="squared error, mean of 1,000 fits", title="d = 5 features")
    ax.legend(ncols=2, fontsize=9)
    return fig
