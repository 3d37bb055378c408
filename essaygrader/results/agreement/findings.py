"""What the report points a teacher to: essays worth a second look, and what the class did not learn."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from essaygrader.autoscore.scores import MachineScore
from essaygrader.exams.models import Prompt
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.agreement.charts import Bar
from essaygrader.results.agreement.samples import MarkedEssay, Sample
from essaygrader.results.key_points import load_key_points
from scoring import Coverage

LISTED = 8


class EssayLine(NamedTuple):
    outcome: Outcome
    first: int | None
    others: list[int]
    """The second rater's score, and any further raters'."""
    final: int | None
    machine: int | None


def essay_lines(marked: Iterable[MarkedEssay], key: str) -> list[EssayLine]:
    return [
        EssayLine(
            each.outcome,
            each.first.get(key),
            [mark.scores[key] for mark in each.outcome.marks[1:]],
            each.final.get(key),
            each.machine.scores.get(key) if each.machine else None,
        )
        for each in marked
    ]


def machine_disagreements(sample: Sample) -> list[EssayLine]:
    return _largest(sample, abs(sample.machine - sample.final).tolist())


def rater_disagreements(sample: Sample) -> list[EssayLine]:
    """Among all double-marked essays, whatever called the second rater."""
    key = sample.axis.key
    given = ([mark.scores[key] for mark in essay.outcome.marks] or [0] for essay in sample.marked)
    return _largest(sample, [max(scores) - min(scores) for scores in given])


def _largest(sample: Sample, gaps: Sequence[float]) -> list[EssayLine]:
    indices = heapq.nlargest(LISTED, (index for index, gap in enumerate(gaps) if gap > 0), key=gaps.__getitem__)
    return essay_lines([sample.marked[index] for index in indices], sample.axis.key)


class MissedPoint(NamedTuple):
    prompt: Prompt
    text: str
    n: int
    missing: int
    partly: int
    is_provisional: bool

    @property
    def missing_bar(self) -> Bar:
        return Bar.between(0, self.missing, 0, self.n)

    @property
    def partly_bar(self) -> Bar:
        return Bar.between(self.missing, self.missing + self.partly, 0, self.n)


def missed_key_points(
    prompts: Sequence[Prompt], outcomes: Sequence[Outcome], machine: Mapping[int, MachineScore]
) -> list[MissedPoint]:
    """The most missed first, as the machine judges them, marked or not."""
    judged = defaultdict(list)
    for outcome in outcomes:
        if (score := machine.get(outcome.essay_id)) and score.coverage and not score.is_stale:
            judged[outcome.prompt.pk].append(score)
    texts = load_key_points(prompts)
    points = []
    for prompt in prompts:
        if scores := judged[prompt.pk]:
            provisional = any(score.is_provisional for score in scores)
            for text, *coverage in zip(texts[prompt.pk], *(score.coverage for score in scores), strict=False):
                counts = Counter(coverage)
                missing, partly = counts[Coverage.MISSING] + counts[Coverage.WRONG], counts[Coverage.PARTLY]
                points.append(MissedPoint(prompt, text, len(scores), missing, partly, provisional))
    points.sort(key=lambda point: (point.missing / point.n, point.partly / point.n), reverse=True)
    return points[:LISTED]
