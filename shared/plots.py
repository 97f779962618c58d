"""Plots in one style, with colours that colour-blind readers can tell apart.

Each function but `panels` draws on the `Axes` that it is given and returns it. None saves a file.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from shared.arrays import Matrix, Vector

# Okabe and Ito's palette.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9",
)  # fmt: skip
GREY = "#666666"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)
MARKERS = ("o", "^", "s", "D", "v", "P")


def panels(
    columns: int = 1, rows: int = 1, size: tuple[float, float] = (4.4, 3.5)
) -> tuple[Figure, list[Axes]]:
    """Return a figure and a flat list of its axes, each `size` inches wide and high."""
    figure = Figure(figsize=(columns * size[0], rows * size[1]), layout="constrained")
    axes = [figure.add_subplot(rows, columns, i + 1) for i in range(rows * columns)]
    for ax in axes:
        ax.set_prop_cycle(color=COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def classes(
    ax: Axes, X: Matrix, y: Vector, names: Mapping[int, str] | None = None, size: float = 22
) -> Axes:
    """Scatter X, shape (n, 2), with a colour, a marker and a legend label for each class."""
    for i, label in enumerate(np.unique(y)):
        default = f"{label:+g}" if np.min(y) < 0 else f"{label:g}"
        ax.scatter(
            X[y == label, 0],
            X[y == label, 1],
            s=size,
            color=COLOURS[i % len(COLOURS)],
            # Past six classes the colours repeat, so the pairs shift.
            marker=MARKERS[(i + i // len(COLOURS)) % len(MARKERS)],
            edgecolors="white",
            linewidths=0.4,
            label=(names or {}).get(int(label), default),
            zorder=3,
        )
    return ax


def boundary(
    ax: Axes, w: Vector, colour: str = "black", style: str = "-", label: str | None = None
) -> Axes:
    """Draw the line w₀ + w₁x₁ + w₂x₂ = 0 without moving the axes' limits."""
    normal = np.asarray(w[1:], dtype=float)
    if normal.any():
        limits = ax.get_xlim(), ax.get_ylim()
        nearest = -w[0] * normal / (normal @ normal)
        further = nearest + np.array([-normal[1], normal[0]]) / np.hypot(*normal)
        ax.axline(tuple(nearest), tuple(further), color=colour, linestyle=style, label=label)
        ax.set(xlim=limits[0], ylim=limits[1])
    return ax


def regions(
    ax: Axes, predict: Callable[[Matrix], Vector], labels: Sequence[float] = (-1, 1)
) -> Axes:
    """Tint the axes' area by the label that `predict` gives each row of an (m, 2) array.

    `labels` lists the classes in rising order, so that the tints match those of `classes`.
    """
    xs, ys, points = _grid(ax, 160)
    index = np.searchsorted(labels, np.asarray(predict(points))).reshape(xs.shape)
    levels = np.arange(len(labels) + 1) - 0.5
    ax.contourf(xs, ys, index, levels=levels, colors=COLOURS[: len(labels)], alpha=0.18)
    return ax


def contours(
    ax: Axes,
    f: Callable[..., ArrayLike],
    levels: int | Sequence[float] = 10,
    label_format: str | None = None,
    steps: int = 50,
) -> Axes:
    """Draw level curves over the axes' area. `f` gives a value for each row of an (m, 2) array."""
    xs, ys, points = _grid(ax, steps)
    values = np.asarray(f(points)).reshape(xs.shape)
    curves = ax.contour(xs, ys, values, levels=levels, colors=GREY, linewidths=0.8)
    if label_format:
        ax.clabel(curves, fmt=label_format, fontsize=8)
    return ax


def image(ax: Axes, pixels: Matrix, title: str = "", signed: bool = False) -> Axes:
    """Show a matrix as a picture: in greys or, if `signed`, from blue through white to red."""
    if signed:
        largest = np.nanmax(np.abs(pixels)) or 1.0
        ax.imshow(pixels, cmap="RdBu_r", vmin=-largest, vmax=largest)
    else:
        ax.imshow(pixels, cmap="gray")
    ax.set_title(title, fontsize=10)
    ax.set_axis_off()
    return ax


def _grid(ax: Axes, steps: int) -> tuple[Matrix, Matrix, Matrix]:
    xs, ys = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    return xs, ys, np.column_stack([xs.ravel(), ys.ravel()])
