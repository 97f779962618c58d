"""The experiment: `mlcourse demo 08 --out figures` draws these from your functions."""

from math import comb
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial.legendre import legvander

from autograder import figure
from shared import plots
from shared.datasets import iris
from shared.synthetic import add_bias, noisy_sine

TRUE_THETA = 0.7
PRIORS = {"right prior": (8.0, 4.0), "wrong prior": (4.0, 16.0)}

# λ, and the weights that scikit-learn's Ridge finds for it on the data of the figure `ridge`.
RIDGE = {
    0.01: (-0.2386, -0.2072, 0.2223, 0.524),
    0.1: (-0.2245, -0.2068, 0.218, 0.5231),
    1: (-0.148, -0.1943, 0.1827, 0.5122),
    10: (-0.0538, -0.0873, 0.0355, 0.4414),
    100: (-0.0159, 0.038, -0.0573, 0.3137),
    1000: (0.009, 0.0927, 0.0164, 0.1434),
    10000: (0.0088, 0.0579, 0.0254, 0.0493),
}


def counts_after(n: int) -> tuple[int, int]:
    """Return (heads, tails) in the first n tosses of one fixed sequence."""
    heads = int(np.sum(np.random.default_rng(1).random(n) < TRUE_THETA))
    return heads, n - heads


@figure("coin_log_likelihood", "beta_posterior")
def beliefs(student: Any) -> Figure:
    """The same tosses turn a right prior and a wrong one into nearly the same posterior."""
    thetas = np.linspace(0, 1, 201)
    fig, axes = plots.panels(2)
    for ax, (name, (alpha, beta)) in zip(axes, PRIORS.items(), strict=True):
        for n, style in zip([0, 3, 30, 300], [":", "-.", "--", "-"], strict=True):
            a, b = student.beta_posterior(*counts_after(n), alpha, beta)
            # Beta(a, b) has the shape of the likelihood of a − 1 heads and b − 1 tails.
            logs = [student.coin_log_likelihood(t, round(a) - 1, round(b) - 1) for t in thetas]
            shape = np.exp(logs - np.max(logs))
            label = f"after {n} tosses" if n else "prior"
            ax.plot(thetas, shape / np.trapezoid(shape, thetas), style, label=label)
        ax.axvline(TRUE_THETA, color=plots.GREY, linewidth=0.8, label="true θ")
        ax.set(xlabel="probability of heads, θ", ylabel="density", ylim=(0, 17))
        ax.set_title(f"The {name}: Beta({alpha:g}, {beta:g})")
    axes[0].legend(loc="upper left")
    return fig


@figure("coin_mle", "coin_map", "posterior_moments", "predictive_heads")
def estimates(student: Any) -> Figure:
    """Data outweigh any of these priors in the end. Until then, one θ is too sure of itself."""
    sizes = np.unique(np.geomspace(1, 3000, 70).astype(int)).tolist()
    counts = [counts_after(n) for n in sizes]
    fig, (left, right) = plots.panels(2, size=(4.8, 3.8))
    for (name, prior), style in zip(PRIORS.items(), ["-", "--"], strict=True):
        peaks = [student.coin_map(*c, *prior) for c in counts]
        (line,) = left.plot(sizes, peaks, style, label=f"MAP, {name}")
        mean, variance = np.transpose([student.posterior_moments(*c, *prior) for c in counts])
        spread = 2 * np.sqrt(variance)
        left.fill_between(sizes, mean - spread, mean + spread, color=line.get_color(), alpha=0.15)
    left.plot(sizes, [student.coin_mle(*c) for c in counts], ".", color="black", label="MLE")
    left.axhline(TRUE_THETA, color=plots.GREY, linewidth=0.8, label="true θ")
    left.set(xscale="log", xlabel="tosses", ylabel="estimate of θ")
    left.set_title("Bands: posterior mean ± 2 deviations")
    left.legend(loc="lower right", fontsize=9)

    ks, theta = range(21), student.coin_mle(3, 1)
    bayes = [student.predictive_heads(k, 20, 3, 1, 1.0, 1.0) for k in ks]
    right.bar(ks, bayes, color=plots.SKY, label="averaged over θ, flat prior")
    plugged = [comb(20, k) * theta**k * (1 - theta) ** (20 - k) for k in ks]
    right.plot(ks, plugged, "o", color="black", markersize=4, label="if θ were the MLE")
    right.set(xlabel="heads in 20 more tosses", ylabel="probability", xticks=range(0, 21, 5))
    right.set_title("A forecast from 3 heads and 1 tail")
    right.legend(loc="upper left", fontsize=9)
    return fig


@figure("regression_mle", "regression_map")
def ridge(student: Any) -> Figure:
    """MAP depends on the two variances only through their ratio, which is ridge's λ."""
    flowers = iris()
    X, y = add_bias(flowers.X[:, :3]), flowers.X[:, 3]
    names = ["bias", *(name.removesuffix(" (cm)") for name in flowers.features[:3])]
    most_likely, noise_var = student.regression_mle(X, y)
    lams = np.geomspace(1e-3, 1e5, 60)

    fig, axes = plots.panels(2, size=(4.6, 4))
    for ax, variance in zip(axes, [noise_var, 100 * noise_var], strict=True):
        path = np.array([student.regression_map(X, y, variance, variance / lam) for lam in lams])
        for j, name in enumerate(names):
            ax.plot(lams, path[:, j], color=plots.COLOURS[j])
            weights = [w[j] for w in RIDGE.values()]
            ax.plot(list(RIDGE), weights, plots.MARKERS[j], color=plots.COLOURS[j], label=name)
        ax.hlines(most_likely, 1e-3, 1e5, plots.GREY, ":", linewidth=0.8, label="MLE")
        ax.set(xscale="log", xlabel="noise variance / prior variance, or λ", ylabel="weight")
        ax.set_title(f"Noise variance {variance:.2g}")
    fig.suptitle("Predicting an iris's petal width. Lines: MAP. Markers: ridge.")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return fig


@figure("regression_predictive")
def bands(student: Any) -> Figure:
    """The band is wide where data are scarce, and never narrower than the noise."""
    noise = 0.2
    x, y = noisy_sine(100, np.random.default_rng(2), noise)
    grid = np.linspace(-1, 1, 200)
    fig, axes = plots.panels(3, size=(3.2, 3.4))
    for ax, n in zip(axes, [3, 10, 100], strict=True):
        result = student.regression_predictive(
            legvander(x[:n], 5), y[:n], legvander(grid, 5), noise**2, 0.5
        )
        mean, spread = np.asarray(result[0]), 2 * np.sqrt(result[1])
        ax.fill_between(grid, mean - spread, mean + spread, alpha=0.2, label="± 2 deviations")
        ax.plot(grid, mean, color=plots.BLUE, label="predictive mean")
        ax.plot(grid, np.sin(np.pi * grid), "--", color=plots.RED, label="sin(πx)")
        ax.plot(x[:n], y[:n], ".", color="black", markersize=5, label="data")
        ax.set(xlabel="x", ylabel="y", ylim=(-4, 4), title=f"{n} examples")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return fig
