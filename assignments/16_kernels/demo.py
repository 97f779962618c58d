"""The experiment: `mlcourse demo 16 --out figures` draws these from your functions."""

from functools import partial
from timeit import repeat
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.synthetic import rings


@figure("polynomial_kernel", "gaussian_kernel", "kernel_perceptron")
def boundaries(student: Any) -> Figure:
    """One perceptron, three kernels. Circled examples have a coefficient other than 0."""
    X, y = rings(100, np.random.default_rng(0))
    kernels = {
        "Degree 1": lambda Z: np.asarray(student.polynomial_kernel(Z, X, 1)),
        "Degree 2": lambda Z: np.asarray(student.polynomial_kernel(Z, X, 2)),
        "Gaussian, σ = 0.5": lambda Z: np.asarray(student.gaussian_kernel(Z, X, 0.5)),
    }
    fig, axes = plots.panels(3, size=(3.4, 3.9))
    for ax, (name, kernel) in zip(axes, kernels.items(), strict=True):
        alpha = np.asarray(student.kernel_perceptron(kernel(X), y, 50))
        wrong = np.sum(y * (kernel(X) @ alpha) <= 0)
        ax.set(xlim=(-2.7, 2.7), ylim=(-2.7, 2.7), aspect="equal", xlabel="x₁", ylabel="x₂")
        ax.set_title(f"{name}: {wrong} wrong")
        plots.classes(ax, X, y)
        ax.plot(*X[alpha != 0].T, "ko", fillstyle="none", markersize=8, mew=0.6, label="α ≠ 0")
        ticks = np.linspace(-2.7, 2.7, 60)
        scores = [kernel(np.column_stack([ticks, np.full(60, x2)])) @ alpha for x2 in ticks]
        ax.contourf(ticks, ticks, scores, [-1e30, 0, 1e30], colors=plots.COLOURS[:2], alpha=0.18)
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return fig


@figure("expansion_size", "quadratic_features", "polynomial_kernel")
def cost(student: Any) -> Figure:
    """The expansion grows as a power of d. The kernel gets the same dot products without it."""
    rng = np.random.default_rng(0)
    sizes = [2, 4, 8, 16, 32, 64, 128]

    def by_expansion(X: Any) -> Any:
        features = np.asarray(student.quadratic_features(X))
        return features @ features.T

    def by_kernel(X: Any) -> Any:
        return student.polynomial_kernel(X, X, 2)

    fig, (left, right) = plots.panels(2)
    for degree, marker in zip([2, 3, 5, 10], plots.MARKERS, strict=False):
        counts = [float(student.expansion_size(d, degree)) for d in sizes]
        left.loglog(sizes, counts, marker=marker, label=f"degree {degree}")
    left.set(ylabel="monomials", title="Size of the expansion")
    inputs = [rng.normal(size=(60, d)) for d in sizes]
    for route, style, name in [(by_expansion, "o-", "expansion"), (by_kernel, "^-", "kernel")]:
        times = [1000 * min(repeat(partial(route, X), number=1, repeat=3)) for X in inputs]
        right.loglog(sizes, times, style, label=name)
    right.set(ylabel="milliseconds", title="K for 60 examples, degree 2")
    for ax in (left, right):
        ax.set_xticks(sizes, map(str, sizes))
        ax.set_xlabel("input features, d")
        ax.minorticks_off()
        ax.legend()
    return fig


@figure("quadratic_features", "polynomial_kernel", "span_coefficients", "kernel_ridge")
def duality(student: Any) -> Figure:
    """The shortest w that fits 12 examples, found with 21 features and again without them."""
    rng = np.random.default_rng(0)
    X, X_new, y = rng.normal(size=(12, 5)), rng.normal(size=(40, 5)), rng.normal(size=12)
    features = np.asarray(student.quadratic_features(X))
    w = np.linalg.lstsq(features, y)[0]
    # As the penalty shrinks to 0, ridge tends to the shortest w that fits.
    alpha = student.kernel_ridge(np.asarray(student.polynomial_kernel(X, X, 2)), y, 1e-8)

    fig, (left, right) = plots.panels(2)
    left.bar(range(12), student.span_coefficients(features, w), color=plots.SKY, label="from w")
    left.plot(alpha, "D", color=plots.RED, label="from the kernel")
    left.set(xlabel="training example, i", ylabel="αᵢ", title="The same coefficients")
    left.legend()
    primal = np.asarray(student.quadratic_features(X_new)) @ w
    dual = np.asarray(student.polynomial_kernel(X_new, X, 2)) @ alpha
    right.axline((0, 0), slope=1, color=plots.GREY, linestyle=":", label="equal")
    right.plot(primal, dual, "o", markersize=4, label="new example")
    right.set(xlabel="primal: w · φ(x)", ylabel="dual: Σ αᵢ k(xᵢ, x)", title="The same predictions")
    right.legend()
    return fig


@figure("quadratic_features", "polynomial_kernel", "kernel_ridge")
def samples(student: Any) -> Figure:
    """Least squares on 28 features needs far more than 28 examples. A penalty needs fewer."""
    rng = np.random.default_rng(0)
    sizes = [10, 18, 24, 28, 33, 42, 60, 100, 200]

    def errors(n: int) -> list[float]:
        X = rng.uniform(-1, 1, size=(n + 100, 6))
        y = X[:, 0] + 2 * X[:, 1] * X[:, 2] + rng.normal(scale=0.5, size=n + 100)
        features = np.asarray(student.quadratic_features(X))
        K = np.asarray(student.polynomial_kernel(X, X[:n], 2))
        plain = features[n:] @ np.linalg.lstsq(features[:n], y[:n])[0]
        penalised = K[n:] @ student.kernel_ridge(K[:n], y[:n], 3.0)
        return [np.mean((guess - y[n:]) ** 2) for guess in (plain, penalised)]

    plain, penalised = np.transpose([np.median([errors(n) for _ in range(21)], 0) for n in sizes])
    fig, (ax,) = plots.panels(size=(6.4, 3.8))
    ax.loglog(sizes, plain, "o-", label="least squares on the expansion")
    ax.loglog(sizes, penalised, "^-", label="kernel ridge, λ = 3")
    ax.axhline(0.25, color=plots.GREY, linestyle=":", label="the noise's variance")
    ax.set_xticks([10, 28, 60, 100, 200], ["10", "28", "60", "100", "200"])
    ax.set_yticks([0.25, 1, 4, 16], ["0.25", "1", "4", "16"])
    ax.minorticks_off()
    ax.set(xlabel="examples, n", ylabel="squared error on new data, median of 21")
    ax.set_title("d = 6, so 28 quadratic features")
    ax.legend()
    return fig
