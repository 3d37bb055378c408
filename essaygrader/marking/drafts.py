"""Saving what a rater types, so that no save lands on anything but what they were shown."""

from enum import StrEnum
from typing import NamedTuple

from django.utils import timezone

from essaygrader.errors import still_there
from essaygrader.exams.locking import changing
from essaygrader.exams.rubric import Scores
from essaygrader.marking.marks import NewMark, confirm_marks, fitting
from essaygrader.marking.models import Assignment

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


class OutdatedScreenError(Exception):
    """The essay's text or the rubric is no longer what the rater sees."""


class SavedElsewhereError(Exception):
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment


def note_shown(assignment: Assignment, with_suggestion: bool) -> None:
    """From now on the essay stays with this rater, and a suggestion that was in view stays on record.

    A mark that is already given owes nothing to the suggestion, unless it is then changed.
    """
    row = Assignment.objects.filter(pk=assignment.pk)
    if not assignment.opened_at:
        assignment.opened_at = timezone.now()
        row.update(opened_at=assignment.opened_at)
    if with_suggestion and assignment.scores is None and not assignment.assisted:
        assignment.assisted = True
        row.update(assisted=True)


def save_work(assignment: Assignment, save: Save, changed_by_suggestion: bool = False) -> Assignment:
    """Store a draft, hold or confirm it, and give the assignment as it then is."""
    with changing(assignment.essay.prompt.exam_id):
        fresh = Assignment.objects.select_related("essay__prompt__exam", "essay__student", "rater")
        assignment = still_there(fresh, token=assignment.token)
        prompt = assignment.essay.prompt
        is_incomplete = save.intent is Intent.CONFIRM and len(save.scores) != len(prompt.axes)
        misfits = is_incomplete or fitting(prompt.axes, save.scores) != save.scores
        if misfits or save.essay_revision != assignment.essay.revision:
            raise OutdatedScreenError
        work = {"scores": save.scores, "comment": save.comment}
        # The same work again is a retry whose first answer was lost, and overwrites nothing.
        if save.revision != assignment.revision and work != assignment.work:
            raise SavedElsewhereError(assignment)
        if save.intent is Intent.CONFIRM:
            assignment.assisted |= changed_by_suggestion
            confirm_marks(prompt, [NewMark(assignment, save.scores, save.comment)], assignment.rater)
        else:
            confirmed = {"scores": assignment.scores or {}, "comment": assignment.comment}
            assignment.draft = None if work == confirmed else work
            assignment.is_held |= save.intent is Intent.HOLD
            assignment.revision += 1
            assignment.save(update_fields=["draft", "is_held", "revision"])
    return assignment
