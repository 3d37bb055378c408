"""The essays that agreement figures are made from. Every figure and picture starts here, so all count the same ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from essaygrader.autoscore.scores import MachineScore
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.marking.models import SecondReading
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.agreement.reasons import UNRELATED_TO_SCORES


class MarkedEssay(NamedTuple):
    """One marked essay. Scores that it lacks are empty."""

    outcome: Outcome
    first: Scores
    second: Scores
    """Empty too when the scores decided whether a second person read it: such pairs are no fair sample."""
    final: Scores
    machine: MachineScore | None


@dataclass
class Sample:
    """Marked essays on one axis, as columns with NaN for a missing score."""

    axis: Axis
    marked: Sequence[MarkedEssay]

    @cached_property
    def first(self) -> np.ndarray:
        return self._column(essay.first for essay in self.marked)

    @cached_property
    def second(self) -> np.ndarray:
        return self._column(essay.second for essay in self.marked)

    @cached_property
    def further(self) -> list[np.ndarray]:
        """The third rater's scores and the fourth's, where essays have them."""
        marks = [essay.outcome.marks for essay in self.marked]
        return [
            self._column(each[index].scores if index < len(each) else {} for each in marks)
            for index in range(2, max(map(len, marks), default=0))
        ]

    @cached_property
    def final(self) -> np.ndarray:
        return self._column(essay.final for essay in self.marked)

    @cached_property
    def machine(self) -> np.ndarray:
        return self._column(essay.machine.scores if essay.machine else {} for essay in self.marked)

    @cached_property
    def is_provisional(self) -> bool:
        return any(essay.machine and essay.machine.is_provisional for essay in self.marked)

    @cached_property
    def is_audited(self) -> bool:
        """The machine read second, so that only some of the double-marked essays count."""
        return any(each.outcome.second_needed is not None and not each.second for each in self.marked)

    def where(self, mask: np.ndarray) -> list[MarkedEssay]:
        return list(compress(self.marked, mask.tolist()))

    def _column(self, rows: Iterable[Mapping[str, int]]) -> np.ndarray:
        key = self.axis.key
        # A scheme's total can have a fraction, and agreement is measured in whole points.
        return np.floor(np.array([scores.get(key, np.nan) for scores in rows], dtype=float) + 0.5)


def load_marked(outcomes: Sequence[Outcome], machine: Mapping[int, MachineScore]) -> list[MarkedEssay]:
    """The marked essays that count, without stale machine scores, in one query."""
    decided = SecondReading.objects.filter(essay__prompt__in={outcome.prompt.pk for outcome in outcomes})
    picked = {pk for pk, reasons in decided.values_list("essay", "reasons") if UNRELATED_TO_SCORES.isdisjoint(reasons)}
    marked = []
    for outcome in outcomes:
        marks = outcome.marks
        if (marks or outcome.decided) and outcome.in_statistics:
            first = marks[0].scores if marks else {}
            second = marks[1].scores if len(marks) > 1 and outcome.essay_id not in picked else {}
            score = machine.get(outcome.essay_id)
            current = score if score and not score.is_stale else None
            marked.append(MarkedEssay(outcome, first, second, outcome.final, current))
    return marked


def by_prompt(marked: Iterable[MarkedEssay]) -> dict[int, list[MarkedEssay]]:
    grouped = defaultdict(list)
    for essay in marked:
        grouped[essay.outcome.prompt.pk].append(essay)
    return grouped
