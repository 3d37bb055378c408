"""Scores before anyone has rated, as shares of the scale: 0 is its bottom and 1 its top."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from scoring.auto.classroom import Classroom
from scoring.auto.regression import fit_leaving_out

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
RIDGE = 0.2
HALF_TRUSTED = 6
"""The number of classmates at which comparing with them counts half of what it can."""
LIFT, PRESS = 0.5, 0.25
"""How far the mean of a large class is moved up, or down, to the usual one.

Some questions' signals run high and others' low, and they are more often low by accident than high.
"""
EVENING = 0.7
"""How far the spread of a large class is moved to the usual one."""
NEIGHBOURS = 0.7
OPEN_SHIFT, OPEN_GAIN = 1.2, 0.3
"""Answers to an open question are all less like the model answer, and differ less in how like it they are."""
OPEN_VERDICTS = 0.65
"""And the judge counts this much less there, since the model answer is only one of many."""
STRETCH = 1.15
"""The judge hedges, so what it credits is moved this much further from the middle."""
PASSING = 0.75
"""On a pass-or-fail scale a pass means wholly right: the model answer's credit is nearer to all than to half."""


@dataclass(frozen=True)
class Weights:
    """What was fitted for one language and axis.

    It holds the signals' correlations and not their weights, which follow for whichever signals there are:
    words alone, all the models, no model answer, or no classmates.
    """

    signals: list[str]
    means: list[float]
    deviations: list[float]
    correlations: list[list[float]]
    """Among the signals, within a class."""
    validities: list[float]
    """The correlation of each signal with the raters' scores."""
    centre: float
    spread: float
    strictness: float
    """How much lower the centre lies on a pass-or-fail scale."""
    on_verdicts: float
    """How far the axis is about stating the key points, from 0 to 1."""
    on_model_answer: float
    """How far a model answer's statements stand for key points. Raters who ask for less than all of it lower this."""
    uses_class: bool
    """Whether an answer is compared with its classmates. Faults of writing mean the same in any class."""

    def standardised(self, signals: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {
            name: (signals[name] - mean) / deviation
            for name, mean, deviation in zip(self.signals, self.means, self.deviations, strict=True)
            if name in signals
        }

    def solved(self, names: list[str]) -> tuple[np.ndarray, float]:
        """The weights of these signals, scaled to give a variance of 1, and their sum's correlation with raters."""
        chosen = [self.signals.index(name) for name in names]
        correlations = np.array(self.correlations)[np.ix_(chosen, chosen)]
        validities = np.array(self.validities)[chosen]
        weights = np.linalg.solve(correlations + RIDGE * np.eye(len(chosen)), validities)
        weights /= np.sqrt(weights @ correlations @ weights)
        return weights, float(weights @ validities)

    def shares(self, merit: np.ndarray, steps: int) -> np.ndarray:
        """Where merit lies on a scale with this many steps from bottom to top."""
        coarseness = max(0, 4 - steps) / 3
        return self.centre - self.strictness * coarseness + self.spread * merit

    def on_judge(self, basis: str) -> float:
        """How much of a score is what the judge credits."""
        by_basis = {"key points": 1, "model answer": self.on_model_answer, "open": OPEN_VERDICTS * self.on_model_answer}
        return self.on_verdicts * by_basis[basis]


@dataclass(frozen=True)
class Prior:
    merit: np.ndarray
    """In standard deviations from the usual answer."""
    shares: np.ndarray
    signals: np.ndarray
    """A standardised column for each signal."""
    likeness: np.ndarray
    """`Classroom.features`, by as much as answers that are alike should score alike."""
    error: float
    """The usual error of a share."""


@cache
def weights_for(language: str, axis: str) -> Weights:
    """Only comprehension has English ratings, so the other axes of content follow it, and writing follows Japanese."""
    fitted = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    stand_in = fitted["ja"]["writing"] if axis == "writing" else fitted[language]["comprehension"]
    return Weights(**fitted[language].get(axis, stand_in))


def estimate(weights: Weights, room: Classroom, steps: int) -> Prior:
    """What the judge credits is the same in any class. The rest comes from likeness to the teacher's texts."""
    prior = _from_likeness(weights, room, steps)
    if not room.is_judged:
        return prior
    part, credit = weights.on_judge(room.basis), room.own_signals["credit"]
    if steps == 1 and room.basis == "model answer":
        part, credit = weights.on_verdicts, credit ** math.log(0.5, PASSING)
    shares = part * (0.5 + STRETCH * (credit - 0.5)) + (1 - part) * prior.shares
    merit = prior.merit + (shares - prior.shares) / weights.spread
    return replace(prior, merit=merit, shares=shares, error=prior.error * (1 - part / 3))


def _from_likeness(weights: Weights, room: Classroom, steps: int) -> Prior:
    own = weights.standardised(room.own_signals)
    every = own | weights.standardised(room.class_signals)
    merit = np.column_stack(list(own.values())) @ weights.solved(list(own))[0]
    signals = np.column_stack(list(every.values()))
    signals -= signals.mean(axis=0)
    coefficients, validity = weights.solved(list(every))
    if weights.uses_class and not room.strays:
        merit = _in_class(merit, _with_neighbours(signals @ coefficients, room), room)
    # The spread is set a little wider than the raters' own, because the ends of the scale cut it off.
    error = 0.85 * weights.spread * np.sqrt(2 - 2 * validity)
    likeness = room.features if weights.uses_class else 0.4 * room.features
    return Prior(merit, weights.shares(merit, steps), signals, likeness, error)


def _in_class(alone: np.ndarray, standing: np.ndarray, room: Classroom) -> np.ndarray:
    """The class's level comes from its answers taken alone; each one's place in it, more and more from the class."""
    trust = (room.size - 1) / (room.size - 1 + HALF_TRUSTED)
    gain = 1 + OPEN_GAIN * room.is_open
    level = gain * (alone.mean() + OPEN_SHIFT * room.is_open)
    places = gain * (trust * standing + (1 - trust) * (alone - alone.mean()))
    # A class of equally good answers has only noise to spread out, so it is never stretched far.
    evening = np.clip(places.std(), 0.5, 2) ** (-EVENING * trust)
    return (1 - (LIFT if level < 0 else PRESS) * trust) * level + evening * places


def _with_neighbours(standing: np.ndarray, room: Classroom) -> np.ndarray:
    """Move each answer toward what the answers like it would predict, and keep the spread."""
    predicted = (fit_leaving_out(room.features, standing, noise=2).weights * room.features).sum(axis=1)
    moved = standing + NEIGHBOURS * (predicted - predicted.mean())
    return moved * standing.std() / (moved.std() or 1)
