"""Learning from people's ticks on the key points. No answer's verdicts are moved by its own ticks."""

import numpy as np

from scoring.auto.packing import unit
from scoring.auto.regression import fit_leaving_out
from scoring.auto.verdicts import CREDIT

# How far a teacher may be expected to depart from the judge, as variances of the log odds of earning a point.
ON_ALL_POINTS, ON_ONE_POINT, IN_READING, IN_WORDING = 0.3, 1.0, 2.0, 4.0
DOUBT = 0.02
"""The least chance that any verdict is given, so that enough ticks can overturn even a sure one."""
LEAST_SPREAD = 0.12
"""Keeps one surprising tick on a sure verdict from moving all the answers that are like it."""


def learn_ticks(chances: np.ndarray, ticks: np.ndarray, states: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """The chances of each verdict for each answer and key point, after one Newton step of a logistic regression.

    `ticks` has the credit that people gave, or NaN; `states` has the judge's vector for each answer and point;
    and the product of two rows of `likeness` is how alike those answers are.
    """
    doubted = chances + DOUBT
    doubted /= doubted.sum(axis=2, keepdims=True)
    expected = chances @ CREDIT
    spread = np.maximum(chances @ CREDIT**2 - expected**2, LEAST_SPREAD)
    surprise = ticks - expected
    shifts = _strictness(surprise, spread)[:, None] + np.column_stack(
        [_on_one_point(surprise[:, i], spread[:, i], states[:, i], likeness) for i in range(chances.shape[1])]
    )
    # What the shift does to the doubted chances is added to the judge's own, so that no shift changes nothing.
    tilted = doubted * np.exp(shifts[..., None] * CREDIT)
    learnt = np.maximum(chances + tilted / tilted.sum(axis=2, keepdims=True) - doubted, 0)
    return learnt / learnt.sum(axis=2, keepdims=True)


def learn_word_ticks(chances: np.ndarray, ticks: np.ndarray, states: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """As `learn_ticks`, for verdicts from words alone: on one scale from missing to covered.

    Words say "partly" when they cannot tell. Taken as a sure verdict, it would hold an answer back while a lenient
    teacher's ticks lifted those that have none of the words past it.
    """
    credit = chances @ CREDIT
    never = np.zeros_like(credit)
    learnt = learn_ticks(np.stack([credit, never, 1 - credit, never], axis=-1), ticks, states, likeness) @ CREDIT
    covered, missing = (2 * learnt - 1).clip(0), (1 - 2 * learnt).clip(0)
    return np.stack([covered, 1 - covered - missing, missing, never], axis=-1)


def _strictness(surprise: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """How much more than the judge the teacher gives to the other answers, on all points together."""
    total, weight = np.nansum(surprise, axis=1), (spread * ~np.isnan(surprise)).sum(axis=1)
    # Each point learns its own strictness too, and takes over as ticks gather.
    return (
        (total.sum() - total)
        / (weight.sum() - weight + 1 / ON_ALL_POINTS)
        / (1 + ON_ONE_POINT * (weight.sum() - weight) / surprise.shape[1])
    )


def _on_one_point(surprise: np.ndarray, spread: np.ndarray, states: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    features = np.column_stack(
        [
            np.full(len(surprise), np.sqrt(ON_ONE_POINT)),
            np.sqrt(IN_READING) * unit(states - states.mean(axis=0)),
            np.sqrt(IN_WORDING) * likeness,
        ]
    )
    fit = fit_leaving_out(features * np.sqrt(spread)[:, None], surprise / np.sqrt(spread))
    return np.einsum("ij,ij->i", fit.weights, features)
