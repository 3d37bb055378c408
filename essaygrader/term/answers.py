"""A student's answer to one week: where its marks stand, when it came, and the attempts before it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from essaygrader.marking.marks import is_complete
from essaygrader.marking.outcomes import Mark, Outcome, Status
from essaygrader.marking.points import completed
from essaygrader.term.models import Attempt, HandIn, Return, Week, has_passed

_GIVEN = ("characters", "revision", "deduction", "decided", "decider_name", "decision_feedback", "presets", "is_credit")
_MOST_IDS = 500


@dataclass(slots=True)
class Answer:
    week: Week
    outcome: Outcome
    """Of the latest attempt."""
    handed_in_at: datetime | None
    receipt: str
    is_returned: bool
    earlier: Sequence[Attempt]

    @property
    def number(self) -> int:
        return len(self.earlier) + 1

    @property
    def can_be_revised(self) -> bool:
        is_marked = self.outcome.status is Status.FINAL
        return is_marked and self.outcome.has_checked_text and self.number < self.week.most_attempts

    @property
    def late_at(self) -> datetime | None:
        """When the first attempt came, if that was late. Revising never makes an answer late."""
        at = self.earlier[0].handed_in_at if self.earlier else self.handed_in_at
        return at if at and has_passed(self.week.deadline, at) else None

    @property
    def points(self) -> float | None:
        """Those that count. There are none until the latest attempt is marked."""
        latest = self.outcome.points
        if latest is None or self.week.counted == Week.Counted.LAST:
            return latest
        return max([latest, *map(self.points_of, self.earlier)])

    def points_of(self, attempt: Attempt) -> float:
        outcome = self.outcome_of(attempt)
        return outcome.points or 0 if outcome.is_settled else attempt.share * outcome.prompt.full_points

    def outcome_of(self, attempt: Attempt) -> Outcome:
        """Its marks at what they are worth today. It is not settled if they no longer fit the rubric."""
        prompt, given = self.week.prompt, attempt.marking
        outcome = replace(self.outcome, **{name: given[name] for name in _GIVEN}, status=Status.FINAL)
        outcome.marks = [Mark(**mark) for mark in given["marks"]]
        if not all(is_complete(prompt.axes, scores) for scores in outcome.counted):
            return replace(outcome, status=Status.UNMARKED)
        presets = {penalty.key: outcome.presets.get(penalty.key, 0) for penalty in prompt.scheme.penalties}
        if outcome.decided:
            outcome.decided = completed(prompt, outcome.decided, presets)
        else:
            outcome.marks = [mark.completed(prompt, presets) for mark in outcome.marks]
        return outcome


def marking_of(outcome: Outcome) -> dict[str, Any]:
    """What an Attempt keeps of a final outcome."""
    return {name: getattr(outcome, name) for name in _GIVEN} | {"marks": [mark._asdict() for mark in outcome.marks]}


def load_answers(weeks: Iterable[Week], outcomes: Sequence[Outcome]) -> dict[tuple[int, int], Answer]:
    """By prompt id and student id, in three queries."""
    by_prompt = {week.pk: week for week in weeks}
    is_few = len(outcomes) <= _MOST_IDS
    among = {"essay__in": [each.essay_id for each in outcomes]} if is_few else {"essay__prompt__in": list(by_prompt)}
    hand_ins = HandIn.objects.filter(**among).order_by("pk").values_list("essay", "at", "receipt")
    latest = {essay_id: (at, receipt) for essay_id, at, receipt in hand_ins}
    returned = set(Return.objects.standing().filter(**among).values_list("essay", flat=True))
    earlier = defaultdict(list)
    for attempt in Attempt.objects.filter(**among):
        earlier[attempt.essay_id].append(attempt)

    def answer(outcome: Outcome) -> Answer:
        essay_id = outcome.essay_id
        at, receipt = latest.get(essay_id, (None, ""))
        return Answer(by_prompt[outcome.prompt.pk], outcome, at, receipt, essay_id in returned, earlier[essay_id])

    return {(each.prompt.pk, each.student_id): answer(each) for each in outcomes}
