"""How well `crater` tells right answers from wrong ones, as Ishioka measures it."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import scoring
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.agreement.comparison import Run, final_scores
from scoring.published.crater import CurvePoint, DecisionQuality, decision_quality

RIGHT_FROM = 4


def deciding_method() -> str:
    return next(name for name in scoring.METHODS if scoring.get_method(name).decides)


def answer_key_of(prompt: Prompt) -> dict[str, Any]:
    """The deciding method's parameters, and the lowest final score that counts as right."""
    defaults = {name: getattr(scoring.Prompt, name) for name in scoring.get_method(deciding_method()).parameters}
    return {**defaults, "right_from": RIGHT_FROM, **prompt.method_parameters}


class Dot(NamedTuple):
    point: CurvePoint
    x: float
    y: float
    """Both are percentages of the drawing, from its top left corner."""
    is_current: bool

    @property
    def floor(self) -> float:
        """Rounded down, so that a teacher who types it in gets this very point."""
        return math.floor(self.point.recall_floor * 1000) / 1000


class Curve(NamedTuple):
    quality: DecisionQuality
    dots: list[Dot]
    """Empty while no answer is right by people's marks."""
    sentence_correctness: float | None


def recall_precision_curve(prompt: Prompt, run: Run, outcomes: Sequence[Outcome], axis: Axis) -> Curve:
    finals = {pk: final for pk, final in final_scores(outcomes, axis).items() if pk in run.scores}
    key = answer_key_of(prompt)
    details = [run.scores[pk]["details"] for pk in finals]
    truths = [final >= key["right_from"] for final in finals.values()]
    quality = decision_quality([scoring.Result(details=each) for each in details], truths, key["precision_threshold"])
    current = next((point for point in reversed(quality.curve) if point.recall_floor >= key["recall_floor"]), None)
    dots = [
        Dot(point, round(100 * point.hit_rate, 2), round(100 * (1 - point.precision), 2), point is current)
        for point in quality.curve
        if point.hit_rate is not None
    ]
    correctness = [each["sentence_correctness"] for each in details if "sentence_correctness" in each]
    return Curve(quality, dots, fmean(correctness) if correctness else None)
