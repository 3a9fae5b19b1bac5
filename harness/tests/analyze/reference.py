"""Writes SciPy's answers on fixed vectors as JSON, for test_reference.c to agree with.

Usage: python3 reference.py > reference.json
"""

import json

import numpy as np
import scipy
from scipy import optimize, special, stats

CONFIDENCE = 0.95


def inverted(values, p_value):
    """The ends of the range of shifts that a SciPy test accepts, which lie on sorted `values`."""
    gaps = (values[:-1] + values[1:]) / 2
    accepted = [i for i, shift in enumerate(gaps) if p_value(shift) > 1 - CONFIDENCE]
    return list(np.exp([np.median(values), values[accepted[0]], values[accepted[-1] + 1]]))


def median_interval(a):
    n = len(a)
    trim = max(0, int(stats.binom.ppf((1 - CONFIDENCE) / 2, n, 0.5)) - 1)
    ordered = np.sort(a)
    return [np.median(a), ordered[trim], ordered[-1 - trim], 1 - 2 * stats.binom.cdf(trim, n, 0.5)]


def u_test(a, b):
    method = "exact" if len(a) * len(b) <= 625 else "asymptotic"
    return stats.mannwhitneyu(a, b, method=method).pvalue


def ratio(a, b):
    differences = np.sort(np.subtract.outer(np.log(a), np.log(b)).ravel())
    return inverted(differences, lambda shift: u_test(np.log(a) - shift, np.log(b)))


def paired_ratio(logs):
    averages = np.sort((np.add.outer(logs, logs) / 2)[np.triu_indices(len(logs))])
    method = "exact" if len(logs) <= 50 else "approx"
    return inverted(
        averages, lambda shift: stats.wilcoxon(logs - shift, method=method, correction=True).pvalue
    )


def power_law(x, y):
    fit = stats.linregress(np.log(x), np.log(y))
    margin = fit.stderr * stats.t.ppf((1 + CONFIDENCE) / 2, len(x) - 2)
    return [fit.slope, fit.slope - margin, fit.slope + margin, np.exp(fit.intercept), fit.rvalue**2]


def sequential_bounds(logs):
    """SciPy has no such test: this is the formula of docs/method.md, solved by its root finder."""

    def excess(centre, sign):
        wealth = [
            np.log1p(stake * np.clip(sign * (logs - centre) / reach, -1, 1)).sum()
            for reach in (0.001, 0.02, 0.06, 0.18)
            for stake in (0.25, 0.5, 0.75, 0.97)
        ]
        return special.logsumexp(wealth, b=1 / len(wealth)) - np.log(2 / (1 - CONFIDENCE))

    if excess(-20, 1) < 0:
        return None
    return [np.exp(optimize.brentq(excess, -20, 20, (sign,))) for sign in (1, -1)]


def case(random, a_count, b_count):
    a = np.round(np.exp(random.standard_t(3, a_count) / 10) * 1080, 5)
    b = np.round(np.exp(random.standard_t(3, b_count) / 10) * 1000, 5)
    pairs = min(a_count, b_count)
    logs = np.log(a[:pairs] / b[:pairs])
    return {
        "a": list(a),
        "b": list(b),
        "quantiles": list(np.quantile(a, [0, 0.25, 0.99, 1])),
        "geometric_mean": [stats.gmean(a)],
        "median_interval": median_interval(a),
        "rank_test": [u_test(a, b)],
        "ratio": ratio(a, b),
        "paired_ratio": paired_ratio(logs),
        "power_law": power_law(a[:pairs], b[:pairs]),
        "sequential_bounds": sequential_bounds(logs),
    }


if __name__ == "__main__":
    generator = np.random.default_rng(1)
    cases = [case(generator, *sizes) for sizes in [(6, 6), (7, 12), (25, 20), (61, 55)]]
    rows = ",\n".join(json.dumps(each) for each in cases)
    print(f'{{"scipy": "{scipy.__version__}", "cases": [\n{rows}\n]}}')
