"""What the report points a teacher to: essays worth a second look, and what the class did not learn."""

import heapq
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from essaygrader.marking.outcomes import Outcome
from essaygrader.results.agreement.samples import MarkedEssay, Sample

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
