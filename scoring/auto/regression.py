"""Bayesian linear regression that never uses a row's own outcome for that row."""

from typing import NamedTuple

import numpy as np


class Fit(NamedTuple):
    """Each array has a row for each row of the features, computed as if that row's outcome were unknown."""

    weights: np.ndarray
    misfit: np.ndarray
    """The other outcomes' summed squared surprise: about the noise variance times their number."""
    leverage: np.ndarray
    """The variance of the prediction, in units of the noise variance."""


def fit_leaving_out(features: np.ndarray, outcomes: np.ndarray, noise: float = 1.0) -> Fit:
    """Weights have a standard normal prior; an unknown outcome is NaN.

    Removing one row is a rank-one update (Sherman and Morrison), so all the fits together cost no more than one.
    """
    is_known = ~np.isnan(outcomes)
    known, outcomes = features[is_known], np.nan_to_num(outcomes)
    gains = features @ np.linalg.inv(known.T @ known + noise * np.eye(features.shape[1]))
    leverage = np.einsum("ij,ij->i", gains, features)
    weights = outcomes @ gains
    errors = (outcomes - features @ weights) * is_known
    remaining = 1 - leverage * is_known
    return Fit(
        weights - gains * (errors / remaining)[:, None],
        np.maximum(outcomes @ errors - errors**2 / remaining, 0),
        leverage / remaining,
    )
