"""Saving what a rater types, so that no save lands on anything but what they were shown."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from essaygrader.errors import still_there
from essaygrader.exams.locking import changing
from essaygrader.exams.rubric import Scores
from essaygrader.marking.marks import NewMark, fitting, is_complete, store_marks
from essaygrader.marking.models import Assignment
from essaygrader.marking.points import departures

MAX_COMMENT_CHARACTERS = 2000


class Intent(StrEnum):
    DRAFT = "draft"
    HOLD = "hold"
    CONFIRM = "confirm"


class Save(NamedTuple):
    intent: Intent
    scores: Scores
    comment: str
    revision: int
    essay_revision: int
    feedback: str = ""
    remarks: Sequence[Mapping[str, Any]] = ()
    presets: Mapping[str, int] = {}
    """What the rules counted when the essay was shown. An older count would be taken for the rater's overruling."""


class OutdatedScreenError(Exception):
    """The essay's text, the rubric or what a rule counts is no longer what the rater sees."""


class SavedElsewhereError(Exception):
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment


class Showing(NamedTuple):
    assignment: Assignment
    with_suggestion: bool
    ticks: Mapping[str, int | None] = {}
    """For each key point in view, the machine's tick, if it has one."""


def note_shown(*showings: Showing) -> None:
    """From now on each essay stays with its rater, and a suggestion that was in view stays on record.

    A mark that is already given owes nothing to the suggestion, unless it is then changed.
    """
    changed = []
    for seat, with_suggestion, ticks in showings:
        before = seat.opened_at, seat.assisted, seat.offered
        seat.opened_at = seat.opened_at or timezone.now()
        seat.assisted |= with_suggestion and seat.scores is None
        offered = seat.offered | {key: tick for key, tick in ticks.items() if key not in seat.work["scores"]}
        seat.offered = {key: tick for key, tick in offered.items() if tick is not None}
        changed += [seat] * (before != (seat.opened_at, seat.assisted, seat.offered))
    fields = ["opened_at", "assisted", "offered"]
    if len(changed) == 1:  # For one essay, building the statement for many would cost more than running it.
        Assignment.objects.filter(pk=changed[0].pk).update(**{name: getattr(changed[0], name) for name in fields})
    else:
        Assignment.objects.bulk_update(changed, fields)


def starting_scores(seat: Assignment) -> Scores:
    """What a screen opens with: the rater's own scores, else the machine's tick or the rule's count, else no tick."""
    prompt = seat.essay.prompt
    unticked = {point.key: 0 for point in prompt.scheme.key_points}
    return (
        unticked | fitting(prompt.axes, seat.offered) | seat.essay.presets | fitting(prompt.axes, seat.work["scores"])
    )


def save_work(
    assignment: Assignment, save: Save, beside_suggestion: bool = False, opens: UUID | None = None
) -> Assignment:
    """Store a draft, hold or confirm it, and give the assignment as it then is.

    `opens` is the token of the seat that its rater is shown next, which then needs no commit of its own.
    """
    with changing(assignment.essay.prompt.exam_id) as exam:
        fresh = Assignment.objects.select_related("essay__prompt", "essay__student", "rater")
        assignment = still_there(fresh, token=assignment.token)
        prompt = assignment.essay.prompt
        prompt.exam = exam
        is_incomplete = save.intent is Intent.CONFIRM and not is_complete(prompt.axes, save.scores)
        misfits = is_incomplete or fitting(prompt.axes, save.scores) != save.scores
        presets = assignment.essay.presets
        if misfits or save.essay_revision != assignment.essay.revision or save.presets not in ({}, presets):
            raise OutdatedScreenError
        scores = departures(save.scores, presets)
        work: dict[str, Any] = {"scores": scores, "comment": save.comment, "feedback": save.feedback}
        work["remarks"] = list(save.remarks)
        # The same work again is a retry whose first answer was lost, and overwrites nothing.
        if save.revision != assignment.revision and work != assignment.work:
            raise SavedElsewhereError(assignment)
        if save.intent is Intent.CONFIRM:
            assignment.assisted |= beside_suggestion and assignment.scores not in (None, scores)
            store_marks(prompt, [NewMark(assignment, **work)], assignment.rater)
        else:
            assignment.draft = None if work == assignment.confirmed_work else work
            assignment.is_held |= save.intent is Intent.HOLD
            assignment.revision += 1
            assignment.save(update_fields=["draft", "is_held", "revision"])
        if opens:
            Assignment.objects.filter(token=opens, opened_at=None).update(opened_at=timezone.now())
    return assignment
