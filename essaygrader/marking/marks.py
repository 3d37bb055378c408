"""Recording raters' marks."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis, Scores
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.marking.models import Assignment, MarkRevision


class NewMark(NamedTuple):
    assignment: Assignment
    """With its essay and student loaded. It need not be saved yet."""
    scores: Scores
    comment: str = ""


def fitting(axes: Sequence[Axis], scores: Mapping[str, int]) -> Scores:
    """Those of the scores that have a place on these axes."""
    return {axis.key: scores[axis.key] for axis in axes if scores.get(axis.key) in axis.scale}


def require_complete(axes: Sequence[Axis], scores: Scores) -> None:
    if not len(axes) == len(scores) == len(fitting(axes, scores)):
        raise ValueError("The scores do not fit the rubric.")


def on_record(axes: Sequence[Axis], scores: Scores, **more: Any) -> dict[str, Any]:
    """Marks as the history keeps them: under the axes' names of the day, in order."""
    named = [[axis.name, scores[axis.key]] for axis in axes if axis.key in scores]
    return {"scores": named, **{name: value for name, value in more.items() if value}}


def confirm_marks(prompt: Prompt, marks: Sequence[NewMark], actor: User) -> None:
    """Make these the raters' marks, and keep each change as a revision and in the history."""
    with changing(prompt.exam_id):
        axes = Prompt.objects.select_related("exam").get(pk=prompt.pk).axes  # As they are now, under the lock.
        on_behalf_of = User.objects.in_bulk({mark.assignment.rater_id for mark in marks} - {actor.pk})
        revisions, events = [], []
        for assignment, scores, comment in marks:
            essay = assignment.essay
            essay.prompt = prompt
            require_complete(axes, scores)
            if (scores, comment) != (assignment.scores, assignment.comment):
                revisions.append(
                    MarkRevision(
                        essay=essay,
                        rater_id=assignment.rater_id,
                        scores=scores,
                        comment=comment,
                        assisted=assignment.assisted,
                    )
                )
                before = assignment.scores and on_record(axes, assignment.scores, comment=assignment.comment)
                rater = str(on_behalf_of.get(assignment.rater_id, ""))
                after = on_record(axes, scores, comment=comment, rater=rater, assisted=assignment.assisted)
                events.append(essay_event(essay, actor, Action.RATED, before, after))
            assignment.scores, assignment.comment, assignment.essay_revision = scores, comment, essay.revision
            assignment.draft, assignment.is_held = None, False
            assignment.revision += 1
        Assignment.objects.bulk_create(
            [mark.assignment for mark in marks],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["scores", "comment", "assisted", "essay_revision", "draft", "is_held", "revision"],
        )
        MarkRevision.objects.bulk_create(revisions)
        Event.objects.bulk_create(events)
        if revisions:
            prompt_changed.send(Prompt, prompt=prompt)
