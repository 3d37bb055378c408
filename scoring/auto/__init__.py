"""The default scorer. docs/scoring.md describes how it works."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from threadpoolctl import ThreadpoolController

from scoring.agreement import round_half_up
from scoring.auto.classroom import Classroom, find_twins
from scoring.auto.evidence import evidence_of
from scoring.auto.key import key_for
from scoring.auto.learning import learn
from scoring.auto.meaning import Reader, chosen_models
from scoring.auto.measuring import measure_answers
from scoring.auto.points import coverage_of
from scoring.auto.prior import estimate, weights_for
from scoring.method import Method, gettext_noop
from scoring.models.cache import digest
from scoring.types import AXES, Evidence, Flag, Measurement, Options, Progress, Prompt, Result, Target

CHUNK = 8
"""Answers between two reports of progress."""
WORTHLESS = 0.25
"""The share of its score that an answer keeps when it surely games the scorer."""

_pools = ThreadpoolController()


class Auto(Method):
    title = gettext_noop("Standard")
    description = gettext_noop(
        "Checks the key points, meaning and writing, and learns from the marks given to the other essays."
    )
    version = 2
    resources = ("dictionary", "corpus", "encoder", "entailment")
    optional_resources = ("encoder", "entailment")
    axes = AXES
    learns = True

    def models(self, prompt: Prompt, options: Options) -> tuple[str, ...]:
        return tuple(str(model) for model in chosen_models(prompt, options) if model)

    def measure(
        self, prompt: Prompt, answers: Sequence[str], options: Options, progress: Progress
    ) -> list[Measurement]:
        key = key_for(prompt, options)
        reader = Reader(key, options, progress)
        measurements = []
        for start in range(0, len(answers), CHUNK):
            measurements += measure_answers(key, reader, answers[start : start + CHUNK])
            progress("measure", len(measurements), len(answers))
        return measurements

    def combine(
        self, prompt: Prompt, answers: Sequence[str], measurements: Sequence[Measurement], targets: Sequence[Target]
    ) -> list[list[Result]]:
        groups = group_identical(answers)
        distinct = [measurements[group[0]] for group in groups]
        # The matrices are small, so several threads would spend their time waiting for one another.
        with _pools.limit(limits=1, user_api="blas"):
            room = Classroom(distinct)
            tables = [_score(prompt, room, groups, target) for target in targets]
        twins = find_twins(groups, distinct)
        row_of = {index: row for row, group in enumerate(groups) for index in group}
        rows = [row_of[index] for index in range(len(answers))]
        flags = [(*found["flags"], *[Flag.NEAR_DUPLICATE.value] * (i in twins)) for i, found in enumerate(measurements)]
        coverage = [tuple(coverage_of(strength) for strength, _ in found["points"]) for found in measurements]
        return [
            [
                Result(round_half_up(value), value, merit, flags[i], error, coverage=coverage[i], twin=twins.get(i))
                for i, (value, merit, error) in enumerate(table[rows].tolist())
            ]
            for table in tables
        ]

    def explain(self, prompt: Prompt, answer: str, measurement: Measurement, options: Options) -> Evidence:
        return evidence_of(key_for(prompt, options), answer, measurement)


def group_identical(answers: Sequence[str]) -> list[list[int]]:
    """The indices of each different text, in a shuffled order that depends only on the texts.

    Identical answers are scored as one, so they get one result, and none of them sees a rating of their text.
    """
    groups = defaultdict(list)
    for index, answer in enumerate(answers):
        groups[digest(answer)].append(index)
    return [groups[key] for key in sorted(groups)]


def _score(prompt: Prompt, room: Classroom, groups: Sequence[Sequence[int]], target: Target) -> np.ndarray:
    """A row for each group of identical answers: its value, its merit before any rating, and its uncertainty."""
    low, high = target.scale
    given = ([target.known[index] for index in group if index in target.known] for group in groups)
    ratings = np.array([fmean(each) if each else math.nan for each in given])
    prior = estimate(weights_for(prompt.language, target.axis), room, high - low)
    shares, errors = learn(prior, (ratings - low) / (high - low))
    shares = np.where(room.is_worthless, WORTHLESS * shares, shares) if target.axis != "writing" else shares
    return np.column_stack([low + (high - low) * shares, prior.merit, (high - low) * errors]).round(6)
