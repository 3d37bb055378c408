"""Right or wrong by the words shared with an answer key, as Ishioka describes c-rater (sections 3.2 and 4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from scoring.method import Method, gettext_noop
from scoring.published.base import references_of, reporting
from scoring.text import analyser_for, normalise, sentences
from scoring.types import Measurement, Options, Progress, Prompt, Result, Target


def recall_and_precision(key: set[str], answer: set[str]) -> tuple[float, float]:
    """The shared words, as a share of the key's words and of the answer's (figure 2)."""
    shared = len(key & answer)
    return (shared / len(key), shared / len(answer)) if shared else (0.0, 0.0)


def sentence_correctness(key: Sequence[str], answer: str) -> float:
    """1 when the answer is just the key's sentences, 0 when it has none of them, and the overlap in between."""
    wanted, given = _bare_sentences("\n".join(key)), _bare_sentences(answer)
    return len(wanted & given) / (len(wanted | given) or 1)


def _bare_sentences(text: str) -> set[str]:
    return {"".join(filter(str.isalnum, sentence)).casefold() for sentence in sentences(normalise(text))} - {""}


class Crater(Method):
    """A right answer gets the top of the scale, and a wrong one the bottom. The similarity is the recall."""

    title = gettext_noop("Answer keys")
    description = gettext_noop(
        "Decides right or wrong from the words shared with an answer key (Ishioka, sections 3.2 and 4)."
    )
    parameters = ("correct_sentences", "recall_floor", "precision_threshold")
    decides = True

    def measure(
        self, prompt: Prompt, answers: Sequence[str], options: Options, progress: Progress
    ) -> list[Measurement]:
        compounds = analyser_for(prompt, options).compounds
        keys = [set(compounds(text)) for text in references_of(prompt)]
        measurements = []
        for answer in reporting(answers, progress):
            words = set(compounds(answer))
            measurement: Measurement = {"keys": [list(recall_and_precision(key, words)) for key in keys]}
            if prompt.correct_sentences:
                measurement["sentence_correctness"] = sentence_correctness(prompt.correct_sentences, answer)
            measurements.append(measurement)
        return measurements

    def combine(
        self, prompt: Prompt, answers: Sequence[str], measurements: Sequence[Measurement], targets: Sequence[Target]
    ) -> list[list[Result]]:
        return [[_decide(prompt, measurement, target.scale) for measurement in measurements] for target in targets]


def _decide(prompt: Prompt, measurement: Measurement, scale: tuple[int, int]) -> Result:
    # The key that counts is the one with the best recall among those that are precise enough.
    precise, recall, precision = max(
        (precision >= prompt.precision_threshold, recall, precision) for recall, precision in measurement["keys"]
    )
    right = precise and recall >= prompt.recall_floor
    details = {"recall": recall, "precision": precision, "right": float(right)}
    if "sentence_correctness" in measurement:
        details["sentence_correctness"] = measurement["sentence_correctness"]
    score = scale[1] if right else scale[0]
    return Result(score, float(score), recall, details=details)


@dataclass(frozen=True)
class CurvePoint:
    """What would happen if answers were accepted from this recall up."""

    recall_floor: float
    hit_rate: float | None
    """The share of right answers that are accepted, which is the recall of the decision."""
    false_alarm_rate: float | None
    """The share of wrong answers that are accepted."""
    precision: float
    """The share of accepted answers that are right."""


@dataclass(frozen=True)
class DecisionQuality:
    n: int
    hit_rate: float | None
    false_alarm_rate: float | None
    curve: tuple[CurvePoint, ...]
    """From the strictest floor to the most lenient."""


def decision_quality(
    results: Sequence[Result], truths: Sequence[bool | None], precision_threshold: float = 0.0
) -> DecisionQuality:
    """How the decisions compare with people's, and how they would at every other recall floor.

    A truth of None is an unrated answer. Pass the prompt's `precision_threshold` to hold it along the curve.
    """
    judged = [
        (result.details, bool(truth))
        for result, truth in zip(results, truths, strict=True)
        if truth is not None and result.details
    ]
    right = sum(truth for _, truth in judged)

    def rates(hits: int, accepted: int) -> tuple[float | None, float | None]:
        wrong = len(judged) - right
        return hits / right if right else None, (accepted - hits) / wrong if wrong else None

    ranked = sorted(
        ((d["recall"], truth) for d, truth in judged if d["precision"] >= precision_threshold), reverse=True
    )
    curve, hits, accepted = [], 0, 0
    for floor, tied in groupby(ranked, key=lambda pair: pair[0]):
        for _, truth in tied:
            hits, accepted = hits + truth, accepted + 1
        curve.append(CurvePoint(floor, *rates(hits, accepted), hits / accepted))
    decided = [truth for details, truth in judged if details["right"]]
    return DecisionQuality(len(judged), *rates(sum(decided), len(decided)), tuple(curve))
