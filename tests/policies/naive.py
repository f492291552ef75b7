"""Each index straight from its definition, recomputed from all of an arm's rewards."""

from math import ceil, exp, floor, inf, log, sqrt

import numpy as np
from scipy.optimize import brentq
from scipy.special import rel_entr

C1, C2 = sqrt(12 * 16), exp(1 / 8)


def median_of_means(rewards, blocks):
    size = len(rewards) // blocks
    return np.median(rewards[: blocks * size].reshape(blocks, size).mean(axis=1))


def r_ucb(f):
    return lambda x, t: x.mean() + sqrt(f(t) * log(t) / len(x))


def r_ucb_forced(f):
    return lambda x, t: inf if len(x) <= log(t) else r_ucb(f)(x, t)


def r_ucb_g(f):
    return lambda x, t: (
        x[abs(x) <= f(t)].sum() / len(x) + 1 / log(f(t)) + 16 * f(t) * log(t) / len(x)
    )


def r_ucb_g_mom(f, g, forced=False):
    def index(x, t):
        width = f(t) * (32 * log(t) / len(x)) ** g(t)
        if len(x) > 32 * log(t):
            return median_of_means(x, ceil(32 * log(t))) + width
        return inf if forced else np.median(x) + width

    return index


def lattimore_terms(u, t, kappa, lag=1):
    """Round t uses delta of round t - 1: its log(C2/delta), block count and denominator."""
    delta = 1 / ((t - lag) ** 2 * log(1 + t - lag))
    rarity = log(C2 / delta)
    blocks = max(count for count in range(1, 1000, 2) if count <= 8 * rarity)
    return rarity, blocks, max(0, 1 - C1 * sqrt((kappa - 1) / u * rarity))


def kurtosis_ucb(kappa, lag=1):
    """The supremum itself, by bisection, with no use of its closed form."""

    def index(x, t):
        rarity, blocks, denominator = lattimore_terms(len(x), t, kappa, lag)
        if denominator == 0 or len(x) < blocks:
            return inf
        centre = median_of_means(x, blocks)

        def slack(theta):
            variance = median_of_means((x - theta) ** 2, blocks) / denominator
            return centre + C1 * sqrt(variance / len(x) * rarity) - theta

        far = centre + 1e7 * x.std()
        if slack(far) >= 0:
            return inf
        supremum = brentq(slack, centre, far, xtol=1e-13, rtol=1e-14)
        assert all(slack(supremum + step * x.std()) < 0 for step in (1e-4, 0.1, 10))
        return supremum

    return index


def kurtosis_ucb_fast(kappa):
    def index(x, t):
        rarity, blocks, denominator = lattimore_terms(len(x), t, kappa)
        if denominator == 0:
            return inf
        mean = median_of_means(x, blocks)
        variance = max(0, median_of_means(x**2, blocks) - mean**2) / denominator
        return mean + C1 * sqrt(variance / len(x) * rarity)

    return index


def influence(z):
    z = np.clip(z, -sqrt(2), sqrt(2))
    return z - z**3 / 6


def catoni(x, scale):
    return brentq(lambda mean: influence(scale * (x - mean)).sum(), x.min(), x.max(), xtol=1e-13)


def seven_digits(value):
    """Rounded down as the estimator states."""
    grain = 2.0 ** (floor(np.log2(value)) - 6)
    return floor(value / grain) * grain


def kurtosis_ucb_catoni(kappa, rounded=seven_digits):
    def index(x, t):
        u, rarity = len(x), lattimore_terms(len(x), t, kappa)[0]
        if u <= 8 * (kappa + 1) * rarity:
            return inf
        x, used = x[: int(rounded(u))], rounded(rarity)
        w = np.diff(x[: len(x) // 2 * 2].reshape(-1, 2))[:, 0] ** 2 / 2
        alpha = sqrt(2 * used / (len(w) * (kappa + 1) / 2))
        v = brentq(lambda v: influence(alpha * (w / v - 1)).sum() + 2 * used, 1e-6, 1e6, xtol=1e-13)
        mean = catoni(x, sqrt(2 * used / (len(x) * (v + 2 * v * used / (len(x) - 2 * used)))))
        return mean + sqrt(2 * v * rarity / (u - 2 * rarity))

    return index


def robust_truncated(epsilon, bound):
    def index(x, t):
        u, rarity = len(x), log(t**2)
        levels = (bound * np.arange(1, u + 1) / rarity) ** (1 / (1 + epsilon))
        width = 4 * bound ** (1 / (1 + epsilon)) * (rarity / u) ** (epsilon / (1 + epsilon))
        return x[abs(x) <= levels].sum() / u + width

    return index


def robust_median(epsilon, bound):
    def index(x, t):
        u, rarity = len(x), log(C2 * t**2)
        width = (12 * bound) ** (1 / (1 + epsilon)) * (16 * rarity / u) ** (epsilon / (1 + epsilon))
        return median_of_means(x, max(1, floor(min(8 * rarity, u / 2)))) + width

    return index


def robust_catoni(v, rounded=seven_digits):
    def index(x, t):
        u, rarity = len(x), log(t**2)
        if u < 4 * rarity:
            return inf
        scale = sqrt(2 * rarity / (u * (v + 2 * v * rarity / (u - 2 * rarity))))
        return catoni(x[: int(rounded(u))], rounded(scale)) + sqrt(4 * v * rarity / u)

    return index


def kl_ucb(x, t):
    def excess(q):
        return len(x) * (rel_entr(x.mean(), q) + rel_entr(1 - x.mean(), 1 - q)) - log(t)

    return 1.0 if excess(1 - 1e-15) < 0 else brentq(excess, x.mean(), 1 - 1e-15, xtol=1e-14)


def ucb_v(x, t):
    return x.mean() + sqrt(2 * x.var() * log(t) / len(x)) + 3 * log(t) / len(x)


def ucb_normal(x, t):
    return inf if len(x) < 3 else x.mean() + x.std() * sqrt((t - 1) ** (2 / (len(x) - 2)) - 1)


def ucb_uniform(x, t):
    return inf if len(x) < 3 else x.min() + np.ptp(x) / 2 * (t - 1) ** (1 / (len(x) - 2))
