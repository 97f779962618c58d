"""The experiment: `mlcourse demo 07 --out figures` draws these from your functions."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from autograder import figure
from shared import plots
from shared.arrays import Matrix, Vector


@figure("reuse_bound")
def coins(student: Any) -> Figure:
    """The best of many coins looks skilled on the questions that chose it, and on no others."""
    rng = np.random.default_rng(0)
    n, counts = 100, 2 ** np.arange(13)
    chosen_on, fresh = rng.binomial(n, 0.5, size=(2, 200, counts[-1])) / n
    runs = np.arange(200)
    winners = [chosen_on[:, :count].argmax(axis=1) for count in counts]

    fig, (ax,) = plots.panels(size=(6, 3.8))
    bound = [0.5 + student.reuse_bound(n, int(count), 0.05) for count in counts]
    ax.plot(counts, bound, "--", color=plots.GREY, label="½ + the bound, at δ = 0.05")
    ax.plot(counts, [chosen_on[runs, w].mean() for w in winners], "o-", label="the same questions")
    ax.plot(counts, [fresh[runs, w].mean() for w in winners], "^-", label="new questions")
    ax.set(xlabel="coins tried", xscale="log", ylabel="best coin's accuracy, mean of 200 runs")
    ax.set(ylim=(0.45, 0.82), title="Coins answer 100 yes-or-no questions")
    ax.legend(loc="upper left")
    return fig


def one_arc(X: Matrix, y: Vector) -> bool:
    """Say whether a line fits labels that are in order round a circle: it can cut off one arc."""
    return bool(np.sum(y != np.roll(y, 1)) <= 2)


@figure("count_dichotomies", "perceptron_growth", "share_fitted", "vc_bound", "sample_complexity")
def capacity(student: Any) -> Figure:
    """With more points, a line fits fewer labellings by luck, and so a fit proves more."""
    rng = np.random.default_rng(0)
    sizes = range(1, 13)
    directions, offsets = rng.uniform(0, 2 * np.pi, (5000, 1)), rng.uniform(-1.2, 1.2, (5000, 1))
    formula, found, fitted = [], [], []
    for n in sizes:
        angles = 2 * np.pi * np.arange(n) / n
        X = np.column_stack([np.cos(angles), np.sin(angles)])
        sides = np.where(np.cos(angles - directions) > offsets, 1.0, -1.0)
        formula.append(student.perceptron_growth(n, 2) / 2**n)
        found.append(student.count_dichotomies(sides) / 2**n)
        fitted.append(student.share_fitted(one_arc, X, 300, rng))

    fig, (left, right) = plots.panels(2)
    left.plot(sizes, formula, color=plots.GREY, label="Cover's formula")
    left.plot(sizes, found, "o", markersize=9, fillstyle="none", label="5,000 random lines")
    left.plot(sizes, fitted, "x", color=plots.RED, label="300 random labellings")
    left.set(xlabel="points on a circle, n", ylabel="share of labellings that a line fits")
    left.set_title("Could the data have said no?")
    left.legend(fontsize=9)

    ns = np.geomspace(100, 10**6, 40).astype(int).tolist()
    for d_vc, colour in zip([1, 3, 10], plots.COLOURS, strict=False):
        needed = int(student.sample_complexity(d_vc, 0.1, 0.1))
        bounds = [student.vc_bound(n, d_vc, 0.1) for n in ns]
        right.loglog(ns, bounds, color=colour, label=f"d_vc = {d_vc}: n = {needed:,}")
        right.plot(needed, 0.1, "o", color=colour)
    right.axhline(0.1, color=plots.GREY, linestyle=":")
    right.set(xlabel="examples, n", ylabel="VC bound, at δ = 0.1", title="Examples for ε = 0.1")
    right.legend(fontsize=9)
    return fig


@figure("reweighted_mean")
def poll(student: Any) -> Figure:
    """A made-up telephone poll calls the wrong winner every time, until it is reweighted."""
    rng = np.random.default_rng(0)
    shares, reached = np.array([0.2, 0.3, 0.5]), np.array([0.55, 0.35, 0.1])
    support = np.array([0.35, 0.5, 0.64])
    raw, reweighted = [], []
    for _ in range(500):
        groups = rng.choice(3, size=2000, p=reached)
        votes = 100.0 * (rng.random(2000) < support[groups])
        raw.append(votes.mean())
        reweighted.append(student.reweighted_mean(votes, groups, shares))

    fig, (left, right) = plots.panels(2)
    left.bar(np.arange(3) - 0.2, 100 * shares, 0.4, color=plots.BLUE, label="of all voters")
    left.bar(np.arange(3) + 0.2, 100 * reached, 0.4, color=plots.ORANGE, label="of those polled")
    names = [
        f"{income}\n{s:.0%} for A"
        for income, s in zip(["high", "middle", "low"], support, strict=True)
    ]
    left.set_xticks(range(3), names)
    left.set(xlabel="income", ylabel="share (%)", ylim=(0, 72), title="Who has a telephone")
    left.legend(ncols=2, fontsize=9, loc="upper center")
    bins = np.arange(38, 62, 0.5).tolist()
    right.hist(raw, bins, color=plots.ORANGE, label="raw")
    right.hist(reweighted, bins, color=plots.BLUE, label="reweighted")
    right.axvline(100 * shares @ support, color="black", label="truth")
    right.axvline(50, color=plots.GREY, linestyle=":")
    right.set(xlabel="support for A (%)", ylabel="polls", title="500 polls of 2,000 voters")
    right.legend(fontsize=9)
    return fig


@figure("standardize")
def snooping(student: Any) -> Figure:
    """Scaling by all the data lets a rule seem to predict prices that are pure chance."""
    rng = np.random.default_rng(0)
    past, ahead = 100, 20
    prices = 100 + np.cumsum(rng.normal(size=(200, 1000)), axis=0)  # a day a row, a stock a column
    train, test = prices[:past], prices[past:]
    scaled = {
        "scaled by days 1–100": np.asarray(student.standardize(train, test)[1]),
        "scaled by all 200": np.asarray(student.standardize(prices, test)[1]),
    }

    fig, (left, right) = plots.panels(2)
    for (name, Z), colour in zip(scaled.items(), [plots.BLUE, plots.RED], strict=True):
        bets = np.where(Z < 0, 1, -1)  # a low price will rise, and a high one fall
        wrong = bets[:-ahead] * (test[ahead:] - test[:-ahead]) < 0
        left.bar_label(left.bar(name, 100 * wrong.mean(), 0.6, color=colour), fmt="%.1f", padding=3)
        profit = np.cumsum(bets[:-1] * np.diff(test, axis=0), axis=0).mean(axis=1)
        right.plot(np.arange(past + 2, 201), profit, color=colour, label=name)
    left.axhline(50, color=plots.GREY, linestyle=":")
    left.set(ylabel="test error (%)", ylim=(0, 60), title=f"Up or down in {ahead} days?")
    right.set(xlabel="day", ylabel="profit, mean of 1,000 stocks", title="Betting every day")
    right.legend()
    return fig
