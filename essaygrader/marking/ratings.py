"""Recording raters' marks."""

from collections.abc import Sequence
from typing import NamedTuple

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.marking.models import Assignment, Rating


class Entry(NamedTuple):
    assignment: Assignment
    """With its essay and student loaded. It need not be saved yet."""
    scores: Scores
    comment: str = ""


def confirm_ratings(prompt: Prompt, entries: Sequence[Entry], actor: User) -> None:
    """Make these the raters' marks, and keep each change as a revision and in the history."""
    with changing(prompt.exam_id):
        ratings, events = [], []
        for assignment, scores, comment in entries:
            essay = assignment.essay
            essay.prompt = prompt
            if scores.keys() != {axis.key for axis in prompt.axes} or any(
                scores[axis.key] not in axis.scale for axis in prompt.axes
            ):
                raise ValueError("The scores do not fit the rubric.")
            if (scores, comment) != (assignment.scores, assignment.comment):
                ratings.append(
                    Rating(
                        essay=essay,
                        rater_id=assignment.rater_id,
                        scores=scores,
                        comment=comment,
                        assisted=assignment.assisted,
                    )
                )
                before = assignment.scores and {**assignment.scores, "comment": assignment.comment}
                events.append(essay_event(essay, actor, Action.RATED, before, {**scores, "comment": comment}))
            assignment.scores, assignment.comment, assignment.essay_revision = scores, comment, essay.revision
            assignment.draft, assignment.is_held = None, False
            assignment.revision += 1
        Assignment.objects.bulk_create(
            [entry.assignment for entry in entries],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["scores", "comment", "assisted", "essay_revision", "draft", "is_held", "revision"],
        )
        Rating.objects.bulk_create(ratings)
        Event.objects.bulk_create(events)
        if ratings:
            prompt_changed.send(Prompt, prompt=prompt)
