"""Blending in a language model's readings, where measurements have them.

The model starts with the weight that it earned on the built-in sample, and people's marks move that weight. As
everywhere, an answer's own marks never do so for itself.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.auto.opinion import SUPPORT
from scoring.auto.prior import Prior
from scoring.auto.verdicts import CREDIT, verdict_of
from scoring.models.judge import VERDICTS
from scoring.types import Coverage, Flag, Measurement, Move, MoveEvidence, Span, Strength

LEAST_LEEWAY, LEEWAY_PER_WEIGHT = 0.6, 2.0
"""How far the raters may be expected to depart from the starting weight, against a rating's own noise of 1.

A model that failed the sample is probably noise, so it takes more marks to be believed.
"""
PRIOR_DISPUTES = 3
"""The starting weight on key points counts as much as this many ticks on which model and judge wholly disagree."""
MOST_POINT_WEIGHT = 0.9


def flags_of(measurement: Measurement) -> list[str]:
    """A model that cannot mark is not believed when it accuses an answer, either."""
    if not (reading := measurement.get("llm")):
        return measurement["flags"]
    made = {each.move: each.strength for each in blend_moves(measurement)}
    is_refuted: dict[str, bool] = {
        Flag.NO_OPINION: made.get(Move.POSITION) in (Strength.FOUND, Strength.WEAK),
        Flag.EMPTY_FRAME: Strength.FOUND in map(made.get, SUPPORT),
    }
    accuses = bool(reading["addresses_marker"] and reading["score_weight"])
    flags = dict.fromkeys([*measurement["flags"], *[Flag.ADDRESSES_MARKER.value] * accuses])
    return [flag for flag in flags if not is_refuted.get(flag)]


def blend_prior(prior: Prior, measurements: Sequence[Measurement], criterion: str) -> Prior:
    """Where the model differs from the prior is also one more way in which raters may differ from it."""
    readings = [each.get("llm", {}) for each in measurements]
    shares = np.array([each.get("shares", {}).get(criterion, np.nan) for each in readings])
    if np.isnan(shares).all():
        return prior
    gaps = np.nan_to_num(shares - prior.shares)
    gaps = np.where(_may_have_swayed(measurements), np.minimum(gaps, 0), gaps)
    weights = np.array([each.get("score_weight", 0) for each in readings])
    leeway = LEAST_LEEWAY + LEEWAY_PER_WEIGHT * weights.max()
    likeness = np.column_stack([prior.likeness, leeway * (gaps - gaps.mean())])
    return replace(prior, shares=prior.shares + weights * gaps, likeness=likeness)


def blend_verdicts(
    learnt: np.ndarray, judged: np.ndarray, ticks: np.ndarray, measurements: Sequence[Measurement]
) -> np.ndarray:
    """The chances of each verdict, from those that the judge gave, and what people's `ticks` have made of those."""
    said, starting = np.zeros_like(judged), np.zeros(len(judged))
    for row, reading in enumerate(each.get("llm") for each in measurements):
        for point, verdict in enumerate(reading["points"] if reading else ()):
            if reading and verdict:
                said[row, point, VERDICTS.index(verdict["coverage"])], starting[row] = 1, reading["point_weight"]
    if not said.any():
        return learnt
    gaps = (said - judged) @ CREDIT
    counts = said.any(axis=2) & ~(_may_have_swayed(measurements)[:, None] & (gaps > 0))
    # Least squares on the other answers' ticks, drawn toward the starting weight.
    gaps = np.where(counts & ~np.isnan(ticks), gaps, 0)
    support, disputes = (gaps * np.nan_to_num(ticks - judged @ CREDIT)).sum(axis=1), (gaps**2).sum(axis=1)
    weights = (PRIOR_DISPUTES * starting + support.sum() - support) / (PRIOR_DISPUTES + disputes.sum() - disputes)
    return learnt + (weights.clip(0, MOST_POINT_WEIGHT)[:, None] * counts)[..., None] * (said - learnt)


def blend_moves(measurement: Measurement) -> tuple[MoveEvidence, ...]:
    """Nobody ticks moves, so the model keeps the weight that its verdicts earned on the sample."""
    return tuple(_blended_move(measurement, move) for move in Move if move in measurement["moves"])


def _blended_move(measurement: Measurement, move: Move) -> MoveEvidence:
    reading, (judged, span) = measurement.get("llm", {}), measurement["moves"][move]
    chances, strengths = np.array(judged, float), list(Strength)
    if verdict := reading.get("moves", {}).get(move):
        said, own = strengths.index(verdict["coverage"]), chances.argmax()
        if said >= own or not _may_have_swayed([measurement])[0]:  # The strongest comes first.
            chances += reading["point_weight"] * (np.eye(len(strengths))[said] - chances)
        if chances.argmax() != own:
            span = verdict["span"]
    strength = strengths[chances.argmax()]
    sentence = None if strength is Strength.MISSING else (span[0], span[1])
    return MoveEvidence(move, strength, sentence, round(float(chances.max()), 3))


def deciding_spans(measurement: Measurement, coverage: Sequence[Coverage]) -> list[Span]:
    """For each key point the judge's sentence, or the model's quotation where the judge's verdict gave way."""
    spans = [(start, end) for start, end in measurement["sentences"]]
    for point, verdict in enumerate(measurement.get("llm", {}).get("points", ())):
        gave_way = VERDICTS[int(verdict_of(np.array(measurement["chances"][point])))] != coverage[point]
        if gave_way and verdict and verdict["span"]:
            spans[point] = tuple(verdict["span"])
    return spans


def _may_have_swayed(measurements: Sequence[Measurement]) -> np.ndarray:
    """The reading of an answer that speaks to its marker counts only against it."""
    return np.array(
        [
            Flag.ADDRESSES_MARKER in each["flags"] or each.get("llm", {}).get("addresses_marker", False)
            for each in measurements
        ]
    )
