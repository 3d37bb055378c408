"""Raters' private notes, which reach a student only if a teacher releases them."""

from collections.abc import Mapping
from uuid import UUID

from essaygrader.accounts.models import User
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam
from essaygrader.history.models import Action, Event
from essaygrader.marking.models import Assignment


def is_released(note: str, feedback: str) -> bool:
    """A released note ends the comment for the student."""
    return f"\n{feedback}".endswith(f"\n{note}")


def release_notes(exam: Exam, wanted: Mapping[tuple[UUID, int], bool], actor: User) -> int:
    """Release or take back notes, by their seats' tokens and revisions. Says how many had changed since."""
    with changing(exam.pk):
        seats = Assignment.objects.filter(essay__prompt__exam=exam, token__in=[token for token, _revision in wanted])
        outdated, changed, events = len(wanted), [], []
        for seat in seats.confirmed().exclude(comment="").select_related("essay__prompt__exam", "essay__student"):
            release = wanted.get((seat.token, seat.revision))
            outdated -= release is not None
            if release is None or release == is_released(seat.comment, seat.feedback):
                continue
            before = {"feedback": seat.feedback, "rater": seat.rater_name}
            if release:
                seat.feedback = "\n".join(filter(None, [seat.feedback, seat.comment]))
            else:
                seat.feedback = seat.feedback.removesuffix(seat.comment).removesuffix("\n")
            seat.revision += 1
            changed.append(seat)
            after = before | {"feedback": seat.feedback}
            events.append(essay_event(seat.essay, actor, Action.NOTE_RELEASED, before, after))
        Assignment.objects.bulk_update(changed, ["feedback", "revision"], batch_size=200)
        Event.objects.bulk_create(events)
    return outdated
