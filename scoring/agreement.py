"""How well two lists of scores agree. Pure functions, which give None where a statistic is undefined.

Each takes scores in the same order of essays, and leaves out the essays for which one is None.
The definitions are those of RSMTool's documentation, under "Evaluation Metrics".
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

Scores = Sequence[float | None] | np.ndarray

RESAMPLES = 1000
FEWEST_TO_RESAMPLE = 10
NO_VARIANCE = 1e-9


@dataclass(frozen=True)
class Agreement:
    n: int
    qwk: float | None
    interval: tuple[float, float] | None
    """The bootstrap 95% interval of `qwk`."""
    exact: float | None
    adjacent: float | None
    pearson: float | None
    smd: float | None


def round_half_up(value: float) -> int:
    """2.5 gives 3, where Python's `round` gives 2."""
    return math.floor(value + 0.5)


def qwk(a: Scores, b: Scores) -> float | None:
    """Quadratic weighted kappa (Takeuchi et al. 2021, equations 24-27).

    It is computed as 2 cov(a, b) / (var a + var b + (mean a - mean b)²), which equals the paper's sums over the
    whole scale, used or not. Undefined for fewer than two essays, and when every score is the same.
    """
    x, y = _pairs(a, b)
    if len(x) < 2:
        return None
    kappas = _kappas(x, y, np.ones((1, len(x))))
    return float(kappas[0]) if len(kappas) else None


def qwk_interval(a: Scores, b: Scores) -> tuple[float, float] | None:
    """The percentile bootstrap 95% interval of QWK: the same on every call, in any order of essays.

    Resampling can only repeat the disagreements that it was given. So there is no interval for a handful of essays, or
    where every resample gives the same figure, which would pass for certainty.
    """
    x, y = _pairs(a, b)
    if len(x) < FEWEST_TO_RESAMPLE or qwk(x, y) is None:
        return None
    # Drawing the counts of the confusion table's cells is the same as drawing essays, and far quicker.
    cells, counts = np.unique(x + 1j * y, return_counts=True)
    random = np.random.default_rng(0)
    tables = (random.multinomial(len(x), counts / len(x), size=100) for _ in range(RESAMPLES // 100))
    kappas = np.concatenate([_kappas(cells.real, cells.imag, table) for table in tables])
    low, high = np.quantile(kappas, [0.025, 0.975])
    return None if np.isclose(low, high) else (float(low), float(high))


def exact(a: Scores, b: Scores) -> float | None:
    """The share of essays whose rounded scores are the same."""
    return _share_within(0, a, b)


def adjacent(a: Scores, b: Scores) -> float | None:
    """The share of essays whose rounded scores are the same or one point apart."""
    return _share_within(1, a, b)


def pearson(a: Scores, b: Scores) -> float | None:
    """Pearson's r. Undefined when either side gives everyone the same score."""
    x, y = _pairs(a, b)
    if len(x) < 2 or min(x.var(), y.var()) < NO_VARIANCE:
        return None
    return float(np.corrcoef(x, y)[0, 1])


def smd(human: Scores, other: Scores, *, pooled: bool = False) -> float | None:
    """The standardised mean difference, (mean other - mean human) / sd human. Above 0, `other` is more lenient.

    Between two raters neither is the standard, so `pooled` divides by the root of their mean variance.
    """
    x, y = _pairs(human, other)
    if len(x) < 2:
        return None
    variance = (x.var(ddof=1) + y.var(ddof=1)) / 2 if pooled else x.var(ddof=1)
    return float((y.mean() - x.mean()) / math.sqrt(variance)) if variance > NO_VARIANCE else None


def prmse(rater1: Scores, rater2: Scores, machine: Scores) -> float | None:
    """The share of the variance of true scores that the machine explains: 1 - MSE(true | machine) / var(true).

    The raters' error is estimated from the double-marked essays, so there must be some; the rest count too.
    Undefined also when that error is as large as all the variance between essays.
    """
    table = np.array([rater1, rater2, machine], dtype=float)
    first, second, predicted = table[:, ~np.isnan(table[[0, 2]]).any(axis=0)]
    double = ~np.isnan(second)
    if len(first) < 2 or not double.any():
        return None
    error = np.mean((first - second)[double] ** 2) / 2
    ratings = 1 + double
    means = np.where(double, (first + second) / 2, first)
    essays, total = len(means), ratings.sum()
    between = ratings @ (means - ratings @ means / total) ** 2
    true_variance = (between - (essays - 1) * error) / (total - ratings @ ratings / total)
    true_error = (ratings @ (means - predicted) ** 2 - essays * error) / total
    return float(1 - true_error / true_variance) if true_variance > NO_VARIANCE else None


def compare(human: Scores, other: Scores, *, pooled: bool = False) -> Agreement:
    """Every statistic of one pair of scorers. Pass `pooled` when both are people: see `smd`."""
    x, y = _pairs(human, other)
    return Agreement(
        len(x), qwk(x, y), qwk_interval(x, y), exact(x, y), adjacent(x, y), pearson(x, y), smd(x, y, pooled=pooled)
    )


def report(rater1: Scores, rater2: Scores, machine: Scores) -> dict[str, dict[str, Any]]:
    """Rater against rater, and the machine against the first rater, ready for JSON."""
    return {
        "human": asdict(compare(rater1, rater2, pooled=True)),
        "machine": asdict(compare(rater1, machine)) | {"prmse": prmse(rater1, rater2, machine)},
    }


def _pairs(a: Scores, b: Scores) -> tuple[np.ndarray, np.ndarray]:
    if len(a) != len(b):
        raise ValueError(f"The two lists of scores differ in length: {len(a)} and {len(b)}.")
    x, y = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    both = ~(np.isnan(x) | np.isnan(y))
    return x[both], y[both]


def _kappas(x: np.ndarray, y: np.ndarray, tables: np.ndarray) -> np.ndarray:
    """QWK for each row of `tables`, which counts the pairs (x, y). Rows where it is undefined are left out."""
    x, y = x - x[0], y - x[0]  # Smaller numbers lose less in the subtraction below.
    sums = np.einsum("tc,mc->mt", tables, [x, y, x * x + y * y, (x - y) ** 2])
    mean_x, mean_y, squares, observed = sums / tables.sum(axis=1)
    expected = squares - 2 * mean_x * mean_y
    defined = expected > NO_VARIANCE
    return 1 - observed[defined] / expected[defined]


def _share_within(points: int, a: Scores, b: Scores) -> float | None:
    x, y = _pairs(a, b)
    return float(np.mean(abs(np.floor(x + 0.5) - np.floor(y + 0.5)) <= points)) if len(x) else None
