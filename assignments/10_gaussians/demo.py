"""The experiment: `mlcourse demo 10 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Matrix, Vector
from shared.datasets import penguins


def fitted(student: Any, X: Matrix) -> tuple[Vector, Matrix]:
    mean, cov = student.estimate(X)
    return np.asarray(mean), np.asarray(cov)


def draw_ellipses(ax: Axes, student: Any, mean: Vector, cov: Matrix) -> None:
    """Draw the contours that hold 50% and 95% of a Gaussian in the plane."""
    mean, cov = np.asarray(mean), np.asarray(cov)
    peak = student.log_density(mean[None], mean, cov)[0]
    # In two dimensions, the contour at a share s of the peak's height encloses 1 − s.
    levels = (peak + np.log([0.05, 0.5])).tolist()
    plots.contours(ax, lambda X: student.log_density(X, mean, cov), levels, steps=80)
    ax.collections[-1].set_linestyle("-")


@figure("estimate", "sample", "log_density")
def ellipses(student: Any) -> Figure:
    """One Gaussian a species is enough to make up convincing penguins."""
    rng = np.random.default_rng(0)
    birds = penguins()
    X, y = birds.X[:, :2], np.sort(birds.y)
    models = [fitted(student, X[birds.y == species]) for species in range(3)]
    made_up = [student.sample(*models[s], int(np.sum(y == s)), rng) for s in range(3)]

    fig, axes = plots.panels(2, size=(4.6, 4))
    plots.classes(axes[0], X, birds.y, dict(enumerate(birds.labels)), size=16)
    plots.classes(axes[1], np.vstack(made_up), y, size=16)
    for ax, title in zip(axes, ["Real penguins", "Drawn from the fitted Gaussians"], strict=True):
        ax.set(xlabel=birds.features[0], ylabel=birds.features[1], title=title)
        ax.set(xlim=(29, 61), ylim=(11.5, 23))
        for model in models:
            draw_ellipses(ax, student, *model)
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return fig


@figure("estimate", "log_density", "marginal", "condition")
def slices(student: Any) -> Figure:
    """Knowing a Gentoo's flipper length moves our guess at its mass, and narrows it."""
    birds = penguins()
    X = birds.X[birds.y == 2][:, 2:]
    mean, cov = fitted(student, X)
    masses = np.linspace(3300, 6900, 200)

    fig, (left, right) = plots.panels(2, size=(4.6, 3.9))
    left.scatter(X[:, 0], X[:, 1], s=10, color=plots.GREY, alpha=0.6)
    left.set(xlim=(198, 236), ylim=masses[[0, -1]], title="Gentoo penguins")
    left.set(xlabel=birds.features[2], ylabel=birds.features[3])
    draw_ellipses(left, student, mean, cov)
    right.hist(X[:, 1], bins=12, density=True, orientation="horizontal", color="0.88")
    curves = [("flipper unknown", "black", "-", student.marginal(mean, cov, np.array([1])))]
    for flipper, colour, style in [(208.0, plots.BLUE, "--"), (228.0, plots.RED, "-.")]:
        left.axvline(flipper, color=colour, linestyle=style)
        given = student.condition(mean, cov, np.array([0]), np.array([flipper]))
        curves.append((f"flipper {flipper:g} mm", colour, style, given))
    for name, colour, style, model in curves:
        centre, variance = map(np.asarray, model)
        density = np.exp(student.log_density(masses[:, None], centre, variance))
        label = f"{name}: {centre[0]:.0f} ± {variance[0, 0] ** 0.5:.0f} g"
        right.plot(density, masses, style, color=colour, label=label)
    right.set(xlabel="density (per g)", ylabel=birds.features[3], ylim=masses[[0, -1]])
    right.set(title="Marginal and conditionals", xticks=[0, 0.0005, 0.001])
    fig.legend(loc="outside lower center", ncols=3, fontsize=9)
    return fig


@figure("affine", "log_density")
def isotropy(student: Any) -> Figure:
    """An affine map turns circles into ellipses. Covariance I does not make a vector Gaussian."""
    Z = np.random.default_rng(0).standard_normal((300, 2))
    standard = np.zeros(2), np.eye(2)
    A, b = np.array([[1.2, 0.9], [0.0, 0.5]]), np.array([0.5, -1.0])
    moved = np.column_stack([1.2 * Z[:, 0] + 0.5, 0.9 * Z[:, 0] + 0.5 * Z[:, 1] - 1])
    crossed = np.column_stack([Z[:, 0], Z[:, 0] * np.sign(Z[:, 1])])

    fig, axes = plots.panels(3, size=(3.2, 3.4))
    for ax, title, points, model in zip(
        axes,
        ["A standard Gaussian", "After an affine map", "Isotropic, but dependent"],
        [Z, moved, crossed],
        [standard, student.affine(*standard, A, b), standard],
        strict=True,
    ):
        ax.scatter(points[:, 0], points[:, 1], s=5)
        ax.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal", xlabel="x₀", ylabel="x₁", title=title)
        draw_ellipses(ax, student, *model)
    return fig
