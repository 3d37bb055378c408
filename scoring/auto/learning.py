"""Learning from raters: a Gaussian process around the prior, in which no answer sees its own rating.

Every quantity here has a value for each answer, computed from the other answers' ratings alone.
"""

import numpy as np
from scipy.special import betaincinv, ndtr

from scoring.auto.prior import Prior
from scoring.auto.regression import fit_leaving_out

# How far raters may be expected to depart from the prior, as variances against a rating's own noise of 1.
IN_LEVEL, IN_SLOPE, IN_SIGNALS = 0.4, 0.1, 0.08
BELIEF = 0.6
"""The share of the prior's spread that is expected to be true."""
PRIOR_RATINGS = 6
"""The prior's spread and error count as much as this many ratings."""
OVERSHOOT, LONGEST_STRETCH = 1.1, 2.5
"""Predictions are stretched a little past the raters' spread, since the ends of the scale cut them off."""
SHAPING = 0.6
"""How far they are then moved toward the shape of the raters' scores."""


def learn(prior: Prior, ratings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each answer's share of the scale, and its expected error. An unknown rating is NaN."""
    shares, size = prior.shares, len(ratings)
    level, deviations = np.clip(shares, 0, 1).mean(), shares - shares.mean()
    expected = level + BELIEF * deviations
    features = np.column_stack(
        [
            np.full(size, np.sqrt(IN_LEVEL)),
            np.sqrt(IN_SLOPE) * (prior.merit - prior.merit.mean()),
            np.sqrt(IN_SIGNALS / prior.signals.shape[1]) * prior.signals,
            prior.likeness,
        ]
    )
    fit = fit_leaving_out(features, ratings - expected)

    # The whole class as each answer's own fit sees it.
    columns, weights = np.column_stack([features, expected]), np.column_stack([fit.weights, np.ones(size)])
    centred = columns - columns.mean(axis=0)
    mean = weights @ columns.mean(axis=0)
    spread = np.sqrt(np.einsum("ij,ij->i", weights @ (centred.T @ centred / size), weights).clip(1e-12))
    deviation = np.einsum("ij,ij->i", weights, centred)

    count, scatter = _others(ratings)
    wanted = np.sqrt((scatter + PRIOR_RATINGS * shares.var()) / (np.maximum(count - 1, 0) + PRIOR_RATINGS))
    # A regression shrinks to the middle, where raters use the whole scale, and often crowd at one end of it.
    wanted = np.minimum(OVERSHOOT * wanted, LONGEST_STRETCH * spread)
    stretched = mean + wanted * deviation / spread
    shaped = _like_raters(deviation / spread, mean, wanted / OVERSHOOT)
    learnt = stretched + SHAPING * count / (count + PRIOR_RATINGS) * (shaped - stretched)
    values = np.clip(np.where(count > 0, learnt, shares), 0, 1)

    # Large errors gather in the middle of the scale, and where the raters' lesson and the signals disagree.
    variance = (fit.misfit * (1 + fit.leverage) + PRIOR_RATINGS * prior.error**2) / (count + PRIOR_RATINGS)
    return values, np.sqrt(variance * (0.5 + 4 * values * (1 - values)) + (values - shares.clip(0, 1)) ** 2 / 4)


def _others(ratings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many other answers are rated, and those ratings' summed squares about their mean."""
    known = np.nan_to_num(ratings)
    count, total, squares = (column.sum() - column for column in (1.0 - np.isnan(ratings), known, known**2))
    return count, np.maximum(squares - total**2 / np.maximum(count, 1), 0)


def _like_raters(standing: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The same quantile of the beta distribution that has this mean and spread."""
    mean = mean.clip(0.02, 0.98)
    concentration = np.clip(mean * (1 - mean) / np.maximum(spread**2, 1e-6) - 1, 0.2, 1000)
    return betaincinv(mean * concentration, (1 - mean) * concentration, ndtr(standing))
