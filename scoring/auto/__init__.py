"""The default scorer. docs/scoring.md describes how it works."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from scoring.agreement import round_half_up
from scoring.auto.blending import blend_prior, blend_verdicts, flags_of
from scoring.auto.classroom import Classroom, find_twins
from scoring.auto.evidence import evidence_of
from scoring.auto.key import key_for
from scoring.auto.learning import learn, trust_in_prior
from scoring.auto.measuring import Measurer, chosen_models
from scoring.auto.opinion import opinion_weights
from scoring.auto.prior import estimate, weights_for
from scoring.auto.ticks import learn_ticks, learn_word_ticks
from scoring.auto.verdicts import earned, verdict_of
from scoring.llm.consulting import consult
from scoring.method import Method, gettext_noop
from scoring.models.cache import digest
from scoring.models.judge import VERDICTS
from scoring.types import AXES, Coverage, Evidence, Flag, Measurement, Options, Progress, Prompt, Result, Target

CHUNK = 8
"""Answers between two reports of progress."""
WORTHLESS = 0.25
"""The share of its score that an answer keeps when it surely games the scorer."""

Groups = Sequence[Sequence[int]]

_pools = ThreadpoolController()


class Auto(Method):
    title = gettext_noop("Standard")
    description = gettext_noop(
        "Checks the key points, meaning and writing, and learns from the marks given to the other essays."
    )
    version = 7
    resources = ("dictionary", "corpus", "encoder", "entailment")
    optional_resources = ("encoder", "entailment")
    axes = AXES
    parameters = ("wordings",)
    learns = True
    ticks = True
    consults_llm = True

    def models(self, prompt: Prompt, options: Options) -> tuple[str, ...]:
        return tuple(str(model) for model in chosen_models(prompt, options) if model)

    def measure(
        self, prompt: Prompt, answers: Sequence[str], options: Options, progress: Progress
    ) -> list[Measurement]:
        measurer = Measurer(key_for(prompt, options), options, progress)
        measurements = []
        for start in range(0, len(answers), CHUNK):
            measurements += measurer.measure(answers[start : start + CHUNK])
            progress("measure", len(measurements), len(answers))
        return consult(prompt, answers, measurements, options, progress) if options.llm_url else measurements

    def combine(
        self, prompt: Prompt, answers: Sequence[str], measurements: Sequence[Measurement], targets: Sequence[Target]
    ) -> list[list[Result]]:
        groups = group_identical(answers)
        distinct = [measurements[group[0]] for group in groups]
        # The matrices are small, so several threads would spend their time waiting for one another.
        with _pools.limit(limits=1, user_api="blas"):
            room = Classroom(distinct)
            tables = [_results(prompt, room, groups, distinct, target) for target in targets]
        twins = find_twins(groups, distinct)
        row_of = {index: row for row, group in enumerate(groups) for index in group}
        flags = [
            (*flags_of(found), *[Flag.NEAR_DUPLICATE.value] * (i in twins)) for i, found in enumerate(measurements)
        ]
        notes = [tuple(found.get("notes", ())) for found in measurements]
        return [
            [Result(**table[row_of[i]], flags=flags[i], notes=notes[i], twin=twins.get(i)) for i in range(len(answers))]
            for table in tables
        ]

    def explain(
        self, prompt: Prompt, answer: str, measurement: Measurement, options: Options, result: Result | None
    ) -> Evidence:
        if result is None:
            chances = np.array(measurement["chances"]).reshape(1, -1, len(Coverage))
            result = Result(**_verdicts(chances, "credit" in measurement["signals"])[0])
        return evidence_of(key_for(prompt, options), answer, measurement, result)


def group_identical(answers: Sequence[str]) -> list[list[int]]:
    """The indices of each different text, in a shuffled order that depends only on the texts.

    Identical answers are scored as one, so they get one result, and none of them sees a rating of their text.
    """
    groups = defaultdict(list)
    for index, answer in enumerate(answers):
        groups[digest(answer)].append(index)
    return [groups[key] for key in sorted(groups)]


def _results(
    prompt: Prompt, room: Classroom, groups: Groups, distinct: Sequence[Measurement], target: Target
) -> list[dict[str, Any]]:
    """For each group of identical answers, the fields of its `Result` that depend on the target."""
    low, high = target.scale
    ratings = (_by_group(groups, target.known, ()) - low) / (high - low)
    is_argued = prompt.opinion and target.axis != "writing"
    weights = opinion_weights(target.axis) if is_argued else weights_for(prompt.language, target.axis)
    prior = estimate(weights, room, high - low)
    shares, errors = learn(blend_prior(prior, distinct, target.criterion or target.axis), ratings)
    chances, ticks = room.chances, np.full(room.chances.shape[:2], np.nan)
    if target.known_points and chances.size:
        given = {index: np.array(ticks, float).clip(0) / 2 for index, ticks in target.known_points.items()}
        ticks = _by_group(groups, given, chances.shape[1:2])
        chances = (learn_ticks if room.is_judged else learn_word_ticks)(chances, ticks, room.states, room.features)
    if target.axis != "writing":
        if chances.size and not prompt.opinion:
            # Scores already teach how strict the raters are, so the more of them, the less the ticks add.
            gained = (earned(chances) - earned(room.chances)).mean(axis=1)
            shares = (shares + gained * trust_in_prior(ratings)).clip(0, 1)
        shares = np.where(room.is_worthless, WORTHLESS * shares, shares)
    chances = blend_verdicts(chances, room.chances, ticks, distinct)
    numbers = np.column_stack([low + (high - low) * shares, prior.merit, (high - low) * errors]).round(6).tolist()
    return [
        {"score": round_half_up(value), "value": value, "similarity": merit, "uncertainty": error, **verdicts}
        for (value, merit, error), verdicts in zip(numbers, _verdicts(chances, room.is_judged), strict=True)
    ]


def _by_group(groups: Groups, given: Mapping[int, Any], shape: tuple[int, ...]) -> np.ndarray:
    """The mean of what people gave to each group's answers, or NaN."""
    row_of = {index: row for row, group in enumerate(groups) for index in group}
    rows, values = [row_of[index] for index in given], np.array(list(given.values()), float).reshape(len(given), *shape)
    totals, counts = np.zeros((2, len(groups), *shape))
    np.add.at(totals, rows, np.nan_to_num(values))
    np.add.at(counts, rows, ~np.isnan(values))
    return totals / np.where(counts, counts, np.nan)


def _verdicts(chances: np.ndarray, is_judged: bool) -> list[dict[str, Any]]:
    chances = chances.round(3)
    return [
        {"coverage": tuple(VERDICTS[index] for index in verdicts), "chances": tuple(map(tuple, own)) * is_judged}
        for verdicts, own in zip(verdict_of(chances).tolist(), chances.tolist(), strict=True)
    ]
