"""What a teacher or third reader decides about one essay."""

from django.utils import timezone

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.essays import essay_event
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action
from essaygrader.marking.allocation import allocate, vacate
from essaygrader.marking.marks import fitting, on_record, require_complete
from essaygrader.marking.models import Assignment, Decision, Deduction, ShelvedMark
from essaygrader.marking.points import departures
from essaygrader.marking.shelf import reopen, shelve


def decide(
    essay: Essay, scores: Scores, reason: str, actor: User, *, assisted: bool = False, feedback: str = ""
) -> None:
    """Give an essay its final score. Neither the decider nor a rater who has not opened it need mark it now."""
    with changing(essay.prompt.exam_id):
        essay = _reloaded(essay)
        axes, scores = essay.prompt.axes, departures(scores, essay.presets)
        require_complete(axes, scores)
        old = Decision.objects.filter(essay=essay).first()
        was_rater = essay.mark_revisions.filter(rater=actor).exists()
        Decision.objects.update_or_create(
            essay=essay,
            defaults={
                "decider": actor,
                "decider_name": str(actor),
                "scores": scores,
                "feedback": feedback,
                "draft": None,
                "reason": reason,
                "essay_revision": essay.revision,
                "decider_was_rater": was_rater,
                "assisted": assisted,
                "is_credit": False,
                "at": timezone.now(),
            },
        )
        essay.assignments.untouched().delete()
        vacate(essay.assignments.filter(rater=actor).unconfirmed(), actor)
        before = on_record(axes, old.scores, reason=old.reason, feedback=old.feedback) if old and old.scores else None
        after = on_record(
            axes, scores, reason=reason, feedback=feedback, decider_was_rater=was_rater, assisted=assisted
        )
        essay_event(essay, actor, Action.DECIDED, before, after).save()
        prompt_changed.send(Prompt, prompt=essay.prompt)


def withdraw_decision(essay: Essay, actor: User) -> None:
    with changing(essay.prompt.exam_id):
        if old := Decision.objects.filter(essay=essay).first():
            before = on_record(
                essay.prompt.axes, old.scores or fitting(essay.prompt.axes, old.draft or {}), reason=old.reason
            )
            essay_event(essay, actor, Action.DECISION_WITHDRAWN, before).save()
            old.delete()
            allocate(essay.prompt)
            prompt_changed.send(Prompt, prompt=essay.prompt)


def deduct(essay: Essay, points: float, reason: str, actor: User) -> None:
    """A deduction of 0 takes it away."""
    with changing(essay.prompt.exam_id):
        old = Deduction.objects.filter(essay=essay)
        before = old.values("points", "reason").first()
        after = {"points": points, "reason": reason} if points else None
        if before != after:
            old.delete()
            if points:
                Deduction.objects.create(essay=essay, points=points, reason=reason)
            essay_event(essay, actor, Action.DEDUCTED, before, after).save()


def send_back(essay: Essay, actor: User) -> None:
    """Have its raters mark it again, starting from the marks that they gave. A decision goes with those marks.

    The mark of a rater who has left stays on the shelf, and someone else takes their seat.
    """
    with changing(essay.prompt.exam_id) as exam:
        essay = _reloaded(essay)
        withdraw_decision(essay, actor)
        present = set(exam.raters.available().values_list("user", flat=True))
        marked: list[Assignment] = list(essay.assignments.confirmed())
        shelve(marked, may_return=False)
        ShelvedMark.objects.filter(essay=essay).update(may_return=False)
        for assignment in marked:
            before = on_record(essay.prompt.axes, **assignment.confirmed_work, rater=assignment.rater_name)
            essay_event(essay, actor, Action.SENT_BACK, before).save()
            if assignment.rater_id in present:
                reopen(assignment)
                assignment.save()
            else:
                assignment.delete()
        allocate(essay.prompt)
        prompt_changed.send(Prompt, prompt=essay.prompt)


def keep_marks(essay: Essay, actor: User) -> None:
    """Say that a correction of the text makes no difference to the marks."""
    with changing(essay.prompt.exam_id):
        essay = _reloaded(essay)
        older = {"essay": essay, "essay_revision__lt": essay.revision}
        kept = essay.assignments.confirmed().filter(**older).update(essay_revision=essay.revision)
        kept += Decision.objects.filter(**older).update(essay_revision=essay.revision)
        if kept:
            essay_event(essay, actor, Action.MARKS_KEPT).save()


def _reloaded(essay: Essay) -> Essay:
    return still_there(Essay.objects.select_related("prompt__exam", "student"), pk=essay.pk)
