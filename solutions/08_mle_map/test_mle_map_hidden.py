"""Hidden tests. A docstring's first line is the test's title, and the rest is its hint."""

import numpy as np
import pytest

from autograder.checks import as_tuple, assert_close
from shared.synthetic import correlated_features, noisy_plane


def tosses(rng, least=2):
    """Return (heads, tails): two different counts, from `least` to ten times as many."""
    return tuple(rng.choice(np.arange(least, 10 * least), 2, replace=False).tolist())


def prior(rng):
    """Return (alpha, beta): above 1, and not whole numbers."""
    return tuple(rng.uniform(1.1, 6, 2).tolist())


def variances(rng):
    """Return (noise_var, prior_var), far from each other and from 1."""
    return tuple(rng.permutation([rng.uniform(0.2, 0.6), rng.uniform(2, 5)]).tolist())


def one_sided(rng):
    """Return pairs (heads, tails) in which one side never came up."""
    heads, tails = tosses(rng)
    return [(heads, 0), (0, tails), (1, 0), (0, 1)]


def rank_deficient(rng):
    """Return pairs (X, y): more features than examples, one example, and a repeated column."""
    X, y = noisy_plane(n=9, d=3, rng=rng)
    return [noisy_plane(3, 6, rng), noisy_plane(1, 2, rng), (X[:, [0, 1, 2, 0]], y)]


def assert_pair(got, expected, *names):
    for part, wanted, name in zip(as_tuple(got, *names), expected, names, strict=True):
        assert_close(part, wanted, name)


@pytest.mark.task("coin_log_likelihood", points=1)
def test_log_likelihood_of_random_tosses(student, reference, rng):
    """Is right for random coins, very lopsided ones included.

    Use the natural log and no binomial coefficient. Do not clip θ or add anything to it.
    """
    for theta in [*rng.uniform(0.05, 0.95, 3).tolist(), 1e-20, 1 - 2**-30]:
        args = theta, *tosses(rng)
        assert_close(student.coin_log_likelihood(*args), reference.coin_log_likelihood(*args))


@pytest.mark.task("coin_log_likelihood", points=1)
def test_log_likelihood_of_many_tosses(student, reference, rng):
    """Is right at thousands of tosses.

    The likelihood itself rounds to 0 there, so never form it.
    """
    args = rng.uniform(0.3, 0.7), *tosses(rng, least=1500)
    assert_close(student.coin_log_likelihood(*args), reference.coin_log_likelihood(*args))


@pytest.mark.task("coin_log_likelihood", points=2)
def test_log_likelihood_at_the_ends(student, reference, rng):
    """Is right when θ is 0 or 1, or a count is 0.

    A side that never came up adds 0. One that came up but cannot gives −∞.
    """
    for theta in [0.0, 1.0, rng.uniform(0.1, 0.9)]:
        for counts in [*one_sided(rng), tosses(rng), (0, 0)]:
            expected = reference.coin_log_likelihood(theta, *counts)
            assert_close(student.coin_log_likelihood(theta, *counts), expected)


@pytest.mark.task("coin_mle", points=1)
def test_mle_of_random_tosses(student, reference, rng):
    """Is right for few tosses and for many."""
    for counts in [tosses(rng), tosses(rng), tosses(rng, least=1000)]:
        assert_close(student.coin_mle(*counts), reference.coin_mle(*counts))


@pytest.mark.task("coin_mle", points=1)
def test_mle_of_one_sided_tosses(student, reference, rng):
    """Is right when one side never came up.

    Maximum likelihood has no prior to keep it from 0 and 1.
    """
    for counts in one_sided(rng):
        assert_close(student.coin_mle(*counts), reference.coin_mle(*counts))


@pytest.mark.task("beta_posterior", points=2)
def test_posterior_of_random_tosses(student, reference, rng):
    """Is right for random tosses and priors.

    A count may be 0, and a prior's parameters may be fractions below 1.
    """
    for counts in [tosses(rng), *one_sided(rng), (0, 0)]:
        for shape in [prior(rng), rng.uniform(0.1, 0.9, 2).tolist()]:
            args = *counts, *shape
            expected = reference.beta_posterior(*args)
            assert_pair(student.beta_posterior(*args), expected, "alpha", "beta")


@pytest.mark.task("coin_map", points=2)
def test_map_of_random_tosses(student, reference, rng):
    """Is right for random tosses and lopsided priors.

    The MAP estimate is the posterior's peak, which is not its mean.
    """
    for counts in [tosses(rng), tosses(rng), tosses(rng, least=1000)]:
        args = *counts, *prior(rng)
        assert_close(student.coin_map(*args), reference.coin_map(*args))


@pytest.mark.task("coin_map", points=1)
def test_map_of_one_sided_tosses(student, reference, rng):
    """Is right when one side never came up.

    The peak may then be at 0 or 1, or the prior may keep it inside.
    """
    for counts in one_sided(rng):
        for shape in [(1.0, 1.0), prior(rng)]:
            assert_close(student.coin_map(*counts, *shape), reference.coin_map(*counts, *shape))


@pytest.mark.task("posterior_moments", points=2)
def test_moments_of_random_tosses(student, reference, rng):
    """Is right for few tosses and for many."""
    for counts in [tosses(rng), tosses(rng), tosses(rng, least=1000)]:
        args = *counts, *prior(rng)
        expected = reference.posterior_moments(*args)
        assert_pair(student.posterior_moments(*args), expected, "mean", "variance")


@pytest.mark.task("posterior_moments", points=1)
def test_moments_with_little_data(student, reference, rng):
    """Is right with few tosses or none, under a prior whose parameters are below 1."""
    for counts in [*one_sided(rng), (0, 0)]:
        args = *counts, *rng.uniform(0.1, 0.9, 2).tolist()
        expected = reference.posterior_moments(*args)
        assert_pair(student.posterior_moments(*args), expected, "mean", "variance")


@pytest.mark.task("predictive_heads", points=2)
def test_forecast_of_every_count(student, reference, rng):
    """Is right for every k from 0 to m, for small m.

    Average over the whole posterior, and count every order of the k heads. m may be 0.
    """
    for m, past in [
        (7, (*tosses(rng), *prior(rng))),
        (3, (0, 0, *rng.uniform(0.1, 0.9, 2).tolist())),
        (1, (*tosses(rng), *prior(rng))),
        (0, (*tosses(rng), *prior(rng))),
    ]:
        for k in range(m + 1):
            expected = reference.predictive_heads(k, m, *past)
            assert_close(student.predictive_heads(k, m, *past), expected)


@pytest.mark.task("predictive_heads", points=1)
def test_forecast_after_many_tosses(student, reference, rng):
    """Is right after thousands of tosses.

    Gamma functions overflow there, and Beta functions round to 0. Their logs do neither.
    """
    args = 2, 5, *rng.integers(1500, 3000, 2).tolist(), *prior(rng)
    assert_close(student.predictive_heads(*args), reference.predictive_heads(*args))


@pytest.mark.task("predictive_heads", points=1)
def test_forecast_of_many_tosses(student, reference, rng):
    """Is right for thousands of future tosses.

    The binomial coefficient is then too large for a float, so it needs a log too.
    """
    heads, tails, m = *rng.integers(20, 40, 2).tolist(), int(rng.integers(2000, 2500))
    # A likely count, whose probability is far above the absolute tolerance.
    args = m * heads // (heads + tails), m, heads, tails, 1.5, 2.25
    assert_close(student.predictive_heads(*args), reference.predictive_heads(*args))


@pytest.mark.task("regression_mle", points=2)
def test_regression_mle_on_random_data(student, reference, rng):
    """Is right on random data.

    The variance divides by n. X has no column of ones here, so the residuals' mean need not be 0.
    """
    X, y = noisy_plane(n=25, d=4, rng=rng)
    expected = reference.regression_mle(X, y + 3)
    assert_pair(student.regression_mle(X, y + 3), expected, "w", "noise_var")


@pytest.mark.task("regression_mle", points=1)
def test_regression_mle_at_extremes(student, reference, rng):
    """Is right for one feature, for small units, and for as many features as examples.

    w has shape (d,), even when d is 1. Nothing needs adding to XᵀX.
    """
    X, y = noisy_plane(n=20, d=3, rng=rng)
    square = rng.uniform(-1, 1, (3, 3)) + 4 * np.eye(3)
    for args in [noisy_plane(8, 1, rng), (X / 1000, y), (square, rng.normal(size=3))]:
        expected = reference.regression_mle(*args)
        assert_pair(student.regression_mle(*args), expected, "w", "noise_var")


@pytest.mark.task("regression_map", points=2)
def test_regression_map_on_random_data(student, reference, rng):
    """Is right on random data, with and without a column of ones.

    The arguments are variances, not deviations. The prior covers every weight, a bias too.
    """
    X, y = noisy_plane(n=15, d=4, rng=rng)
    for data in [(X, y), (np.insert(X, 0, 1.0, axis=1), y + 3), noisy_plane(6, 1, rng)]:
        args = *data, *variances(rng)
        assert_close(student.regression_map(*args), reference.regression_map(*args))


@pytest.mark.task("regression_map", points=1)
def test_regression_map_without_full_rank(student, reference, rng):
    """Is right when the data alone cannot settle the weights.

    XᵀX has no inverse here, but it has one once the prior's term is added.
    """
    for data in rank_deficient(rng):
        args = *data, *variances(rng)
        assert_close(student.regression_map(*args), reference.regression_map(*args))


@pytest.mark.task("regression_predictive", points=3)
def test_prediction_on_random_data(student, reference, rng):
    """Is right on random data, for one new input or many.

    Each new input gets one variance: the weights' uncertainty along it, plus the noise.
    """
    for n, d, m in [(12, 3, 5), (9, 4, 4), (7, 2, 1), (6, 1, 6)]:
        args = *noisy_plane(n, d, rng), correlated_features(m, d, rng), *variances(rng)
        expected = reference.regression_predictive(*args)
        assert_pair(student.regression_predictive(*args), expected, "mean", "var")


@pytest.mark.task("regression_predictive", points=1)
def test_prediction_without_full_rank(student, reference, rng):
    """Is right when the data alone cannot settle the weights.

    In directions that the data miss, the prior's variance remains.
    """
    for X, y in rank_deficient(rng):
        args = X, y, correlated_features(5, X.shape[1], rng), *variances(rng)
        expected = reference.regression_predictive(*args)
        assert_pair(student.regression_predictive(*args), expected, "mean", "var")
