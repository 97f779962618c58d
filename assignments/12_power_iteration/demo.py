"""The experiment: `mlcourse demo 12 --out figures` draws these from your functions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Matrix, Vector
from shared.datasets import digits


def fresh() -> np.random.Generator:
    """Return a generator in one fixed state, so that every run takes the same start."""
    return np.random.default_rng(3)


def history(student: Any, A: Matrix, steps: Iterable[int]) -> tuple[Vector, Matrix]:
    """Return the value and the vector after each number of steps, with the stopping rule off."""
    runs = [student.power_iteration(A, fresh(), 0.0, int(count)) for count in steps]
    return np.array([run[0] for run in runs]), np.array([run[1] for run in runs])


@figure("power_iteration")
def gaps(student: Any) -> Figure:
    """Each step shrinks the vector's error by |λ₂/λ₁|, and the value's by the square of that."""
    steps = np.arange(1, 101, 4)
    fig, (left, right) = plots.panels(2)
    for ratio, marker in zip([0.5, 0.8, 0.9, 0.98], plots.MARKERS, strict=False):
        values, vectors = history(student, np.diag([1, ratio, ratio / 2]), steps)
        off_axis = np.linalg.norm(vectors[:, 1:], axis=1)
        left.semilogy(steps, off_axis, marker=marker, markersize=4, label=f"λ₂/λ₁ = {ratio}")
        right.semilogy(steps, np.abs(values - 1) + 1e-17, marker=marker, markersize=4)
    left.set(xlabel="steps", ylabel="sine of the angle to v₁", title="Error of the vector")
    right.set(xlabel="steps", ylabel="|λ − λ₁|", title="Error of the value")
    for ax in (left, right):
        ax.set_ylim(1e-14, 3)
    fig.legend(loc="outside lower center", ncols=4)
    return fig


@figure("power_iteration")
def failures(student: Any) -> Figure:
    """A start at right angles to v₁ finds λ₂, until rounding rescues it. A tie never settles."""
    # The identity leaves a vector as it is, so this reveals the start.
    start = history(student, np.eye(3), [1])[1][0]
    # Only the first of these three axes is not at right angles to the start.
    frame = np.linalg.qr(start[:, None], mode="complete")[0]
    unlucky_axes = np.column_stack([frame[:, 1], (frame[:, [0, 2]] @ [[1, 1], [1, -1]]) / 2**0.5])
    spectrum = np.diag([1, 0.8, 0.2])
    unlucky = unlucky_axes @ spectrum @ unlucky_axes.T

    fig, (left, right) = plots.panels(2)
    steps = np.arange(1, 221, 3)
    left.plot(steps, history(student, spectrum, steps)[0], label="an ordinary start")
    left.plot(steps, history(student, unlucky, steps)[0], "--", label="at right angles to v₁")
    left.set(xlabel="steps", ylabel="estimate of λ₁", title="Eigenvalues 1, 0.8 and 0.2")
    left.set_ylim(0.7, 1.02)
    left.legend(loc="lower right")

    steps = np.arange(1, 21)
    for values, style, label in [([1, -1], "o-", "1 and −1"), ([1, -0.8], "^-", "1 and −0.8")]:
        vectors = history(student, np.diag(np.array(values, dtype=float)), steps)[1]
        angles = np.degrees(np.arctan(vectors[:, 1] / vectors[:, 0]))
        right.plot(steps, angles, style, markersize=4, linewidth=1, label=f"eigenvalues {label}")
    right.set(xlabel="steps", ylabel="angle to v₁ (degrees)", title="A tie, and a near one")
    right.set(xticks=range(0, 21, 5), ylim=(-125, 95), yticks=range(-90, 91, 45))
    right.legend(loc="lower center", ncols=2, fontsize=8)
    return fig


@figure("top_eigenpairs", "top_component")
def threes(student: Any) -> Figure:
    """The ways in which handwritten 3s vary most, found with matrix-vector products alone."""
    X = digits().X[digits().y == 3]
    values, V = student.top_eigenpairs(np.cov(X.T, bias=True), 3, fresh())
    variance, v = student.top_component(X, fresh())

    fig, (mean, *middle, last) = plots.panels(5, size=(1.75, 2.15))
    plots.image(mean, X.mean(axis=0).reshape(8, 8), "the mean 3")
    for j, ax in enumerate(middle):
        title = f"top_eigenpairs: {j + 1}\nvariance {values[j]:.1f}"
        plots.image(ax, np.asarray(V)[:, j].reshape(8, 8), title, signed=True)
    plots.image(last, np.reshape(v, (8, 8)), f"top_component\nvariance {variance:.1f}", signed=True)
    return fig
