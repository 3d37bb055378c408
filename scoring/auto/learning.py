"""Learning from raters: a Gaussian process around the prior, in which no answer sees its own rating.

Every quantity here has a value for each answer, computed from the other answers' ratings alone.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtr

from scoring.auto.prior import Prior
from scoring.auto.regression import Fit, fit_leaving_out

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


class Predicted(NamedTuple):
    """The whole class as each answer's own fit sees it."""

    mean: np.ndarray
    spread: np.ndarray
    standing: np.ndarray
    """The answer's own place in it, in standard deviations."""


def learn(prior: Prior, ratings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each answer's share of the scale, and its expected error. An unknown rating is NaN."""
    expected = np.clip(prior.shares, 0, 1).mean() + BELIEF * (prior.shares - prior.shares.mean())
    features = _ways_to_differ(prior)
    fit = fit_leaving_out(features, ratings - expected)
    learnt = _spread_like_raters(_predicted(features, fit, expected), prior, ratings)
    shares = np.clip(np.where(_count_others(ratings) > 0, learnt, prior.shares), 0, 1)
    return shares, _errors(shares, prior, fit, ratings)


def trust_in_prior(ratings: np.ndarray) -> np.ndarray:
    """1 while no other answer is rated, and less with each that is."""
    return PRIOR_RATINGS / (_count_others(ratings) + PRIOR_RATINGS)


def _ways_to_differ(prior: Prior) -> np.ndarray:
    """Raters may be stricter, use more of the scale, value other signals, or like a kind of answer."""
    return np.column_stack(
        [
            np.full(len(prior.shares), np.sqrt(IN_LEVEL)),
            np.sqrt(IN_SLOPE) * (prior.merit - prior.merit.mean()),
            np.sqrt(IN_SIGNALS / prior.signals.shape[1]) * prior.signals,
            prior.likeness,
        ]
    )


def _predicted(features: np.ndarray, fit: Fit, expected: np.ndarray) -> Predicted:
    size = len(expected)
    columns, weights = np.column_stack([features, expected]), np.column_stack([fit.weights, np.ones(size)])
    centred = columns - columns.mean(axis=0)
    spread = np.sqrt(np.einsum("ij,ij->i", weights @ (centred.T @ centred / size), weights).clip(1e-12))
    return Predicted(weights @ columns.mean(axis=0), spread, np.einsum("ij,ij->i", weights, centred) / spread)


def _spread_like_raters(predicted: Predicted, prior: Prior, ratings: np.ndarray) -> np.ndarray:
    """A regression shrinks to the middle, where raters use the whole scale, and often crowd at one end of it."""
    mean, spread, standing = predicted
    freedom = np.maximum(_count_others(ratings) - 1, 0) + PRIOR_RATINGS
    wanted = np.sqrt((_scatter_of_others(ratings) + PRIOR_RATINGS * prior.shares.var()) / freedom)
    wanted = np.minimum(OVERSHOOT * wanted, LONGEST_STRETCH * spread)
    stretched, shaped = mean + wanted * standing, _beta_quantile(standing, mean, wanted / OVERSHOOT)
    return stretched + SHAPING * (1 - trust_in_prior(ratings)) * (shaped - stretched)


def _errors(shares: np.ndarray, prior: Prior, fit: Fit, ratings: np.ndarray) -> np.ndarray:
    """Large errors gather in the middle of the scale, and where the raters' lesson and the signals disagree."""
    seen = fit.misfit * (1 + fit.leverage) / PRIOR_RATINGS
    variance = (seen + prior.error**2) * trust_in_prior(ratings)
    return np.sqrt(variance * (0.5 + 4 * shares * (1 - shares)) + (shares - prior.shares.clip(0, 1)) ** 2 / 4)


def _over_others(values: np.ndarray) -> np.ndarray:
    return np.nansum(values) - np.nan_to_num(values)


def _count_others(ratings: np.ndarray) -> np.ndarray:
    return _over_others(1.0 - np.isnan(ratings))


def _scatter_of_others(ratings: np.ndarray) -> np.ndarray:
    """The other ratings' summed squares about their mean."""
    return np.maximum(_over_others(ratings**2) - _over_others(ratings) ** 2 / np.maximum(_count_others(ratings), 1), 0)


def _beta_quantile(standing: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The same quantile of the beta distribution that has this mean and spread."""
    mean = mean.clip(0.02, 0.98)
    concentration = np.clip(mean * (1 - mean) / np.maximum(spread**2, 1e-6) - 1, 0.2, 1000)
    return betaincinv(mean * concentration, (1 - mean) * concentration, ndtr(standing))
