"""The experiment: `mlcourse demo 17 --out figures` draws these from your functions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Matrix, Vector
from shared.synthetic import rings

RATE = 1.0
X, y = rings(100, np.random.default_rng(0))  # the same rings as in the assignment on kernels


def trained(student: Any, hidden: int, steps: int, seed: int = 0) -> tuple[Any, ...]:
    parts = student.train(X, y, hidden, RATE, steps, np.random.default_rng(seed))
    return *map(np.asarray, parts[:3]), float(parts[3])


def unit(student: Any, params: Any, j: int) -> Callable[[Matrix], Vector]:
    """Return hidden unit j alone, as the network whose output listens to no other."""
    W1, b1, w2, _ = params
    return lambda Z: student.forward((W1, b1, np.eye(len(w2))[j], 0.0), Z)


def shade(ax: Axes, f: Callable[[Matrix], Vector], title: str, reach: float = 2.7) -> None:
    """Colour the plane from blue, where f is negative, through white to red."""
    ticks = np.linspace(-reach, reach, 80)
    points = np.dstack(np.meshgrid(ticks, ticks)).reshape(-1, 2)
    values = np.reshape(f(points), (80, 80))
    largest = 2 * np.abs(values).max()
    ax.pcolormesh(ticks, ticks, values, cmap="RdBu_r", vmin=-largest, vmax=largest)
    if values.min() < 0 < values.max():
        ax.contour(ticks, ticks, values, [0], colors="black", linewidths=0.8)
    ax.set(xlabel="x₁", ylabel="x₂", aspect="equal", title=title)


@figure("forward", "train")
def features(student: Any) -> Figure:
    """Above, three features that a network learned. Below, three that are fixed in advance."""
    params = trained(student, 3, 1000)
    fixed: dict[str, Callable[[Matrix], Vector]] = {
        "x₁²": lambda Z: Z[:, 0] ** 2,
        "x₁x₂": lambda Z: Z[:, 0] * Z[:, 1],
        "x₂²": lambda Z: Z[:, 1] ** 2,
    }

    def table(Z: Matrix) -> Matrix:
        return np.column_stack([np.ones(len(Z)), Z, *(f(Z) for f in fixed.values())])

    weights = np.linalg.lstsq(table(X), y)[0]
    fig, axes = plots.panels(4, 2, size=(2.6, 2.9))
    for j, (name, f) in enumerate(fixed.items()):
        shade(axes[j], unit(student, params, j), f"Learned: unit {j + 1}")
        shade(axes[4 + j], f, f"Fixed: {name}")
    shade(axes[3], lambda Z: student.forward(params, Z), "The network's score")
    shade(axes[7], lambda Z: table(Z) @ weights, "The quadratic's score")
    for ax in (axes[3], axes[7]):
        plots.classes(ax, X, y, size=16)
    fig.legend(*axes[3].get_legend_handles_labels(), loc="outside lower right", ncols=2)
    return fig


@figure("forward", "xor_network")
def xor(student: Any) -> Figure:
    """Your hand-made network, between and beyond its four inputs."""
    parts = student.xor_network()
    params = *(np.asarray(part, dtype=float) for part in parts[:3]), float(parts[3])
    corners = np.array([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]])
    fig, (ax,) = plots.panels(size=(4.4, 4.2))
    shade(ax, lambda Z: student.forward(params, Z), "XOR: the score is 0 on the lines", reach=2)
    plots.classes(ax, corners, -corners.prod(axis=1), {-1: "inputs agree", 1: "inputs differ"}, 120)
    fig.legend(loc="outside lower center", ncols=2)
    return fig


@figure("loss", "train")
def width(student: Any) -> Figure:
    """Three starts at each width. Two units cannot enclose the inner ring."""
    steps = [1, 10, 30, 100, 300, 1000]
    fig, (ax,) = plots.panels(size=(6, 3.8))
    for hidden, colour, marker in zip([2, 3, 20], plots.COLOURS, plots.MARKERS, strict=False):
        for seed in range(3):
            losses = [student.loss(trained(student, hidden, t, seed), X, y) for t in steps]
            label = None if seed else f"{hidden} units"
            ax.loglog(steps, losses, color=colour, marker=marker, markersize=4, label=label)
    ax.set(xlabel="steps of gradient descent", ylabel="training loss", title="On the rings")
    ax.legend()
    return fig
