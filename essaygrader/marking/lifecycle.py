"""An exam as a whole: its settings, and locking, copying, archiving and deleting it."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from essaygrader.accounts.models import User
from essaygrader.errors import Stored
from essaygrader.exams.authoring import add_member, create_exam, update
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam, Member, Prompt, Student
from essaygrader.exams.signals import outdate, prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import add_rater, let_marks_stand, reallocate
from essaygrader.marking.models import Assignment, Phrase


@transaction.atomic
def start_exam(teacher: User, **fields: Any) -> Exam:
    """A new exam. A weekly class is marked by its teacher, until they say otherwise."""
    exam = create_exam(teacher, **fields)
    if exam.is_weekly:
        add_rater(exam, teacher, teacher)
    return exam


def change_settings(exam: Exam, actor: User, **fields: Any) -> None:
    with changing(exam.pk) as exam:
        changed = update(exam, exam, fields, actor, Action.EXAM_CHANGED)
        if "raters_per_essay" in changed:
            if fields["raters_per_essay"] < exam.raters_per_essay:
                # An essay must not go on waiting for a further rater who has only looked at it.
                Assignment.objects.filter(essay__prompt__exam=exam, draft__isnull=True).unconfirmed().delete()
            reallocate(exam)
        if "language" in changed:
            outdate(exam.prompts.all())


def lock_exam(exam: Exam, actor: User) -> None:
    with changing(exam.pk):
        let_marks_stand(Assignment.objects.filter(essay__prompt__exam=exam), actor)
        Exam.objects.filter(pk=exam.pk).update(locked_at=timezone.now())
        _record(exam, actor, Action.EXAM_LOCKED)


@transaction.atomic
def unlock_exam(exam: Exam, actor: User, reason: str) -> None:
    if Exam.objects.filter(pk=exam.pk, locked_at__isnull=False).update(locked_at=None):
        _record(exam, actor, Action.EXAM_UNLOCKED, after={"reason": reason})
        for prompt in exam.prompts.all():
            prompt_changed.send(Prompt, prompt=prompt)  # For any scoring that the lock cut short.


@transaction.atomic
def archive_exam(exam: Exam, actor: User, wanted: bool) -> None:
    """It only leaves the home page, so a locked exam may be archived too."""
    if Exam.objects.filter(pk=exam.pk, is_archived=not wanted).update(is_archived=wanted):
        _record(exam, actor, Action.EXAM_ARCHIVED if wanted else Action.EXAM_RESTORED)


@transaction.atomic
def copy_exam(exam: Exam, actor: User, title: str, with_roster: bool = False, with_raters: bool = False) -> Exam:
    """Its team, settings, rubrics, reference texts and prompts. No essay or mark comes along."""
    copy = _duplicate(exam, title=title, is_demo=False, is_archived=False, is_calibrating=False, locked_at=None)
    copy.save()
    add_member(copy, actor, Member.Role.OWNER)
    if not exam.is_demo:  # The demo's accounts have printed passwords, and must not reach a real exam.
        Member.objects.bulk_create(_duplicate(each, exam_id=copy.pk) for each in exam.member_set.exclude(user=actor))
    _record(copy, actor, Action.EXAM_CREATED, after={"copied_from": exam.title})
    references: dict[int | None, int | None] = {None: None}
    for reference in exam.references.all():
        twin = _duplicate(reference, exam_id=copy.pk)
        twin.save()
        references[reference.pk] = twin.pk
    Prompt.objects.bulk_create(
        _duplicate(each, exam_id=copy.pk, reference_id=references[each.reference_id]) for each in exam.prompts.all()
    )
    Phrase.objects.bulk_create(_duplicate(each, exam_id=copy.pk) for each in exam.phrases.all())
    if with_roster:
        Student.objects.bulk_create(_duplicate(each, exam_id=copy.pk, on_roster=True) for each in exam.students.all())
    for rater in exam.raters.filter(user__is_active=True).select_related("user"):
        if rater.user == actor or (with_raters and not exam.is_demo):
            add_rater(copy, rater.user, actor, marks_essays=rater.marks_essays, settles_disputes=rater.settles_disputes)
    return copy


def delete_exam(exam: Exam, actor: User) -> None:
    """Its history holds essays and marks, so that goes too. One event says that it was deleted."""
    with changing(exam.pk) as exam:
        Event.objects.filter(exam_id=exam.pk).delete()
        _record(exam, actor, Action.EXAM_DELETED)
        exam.delete()


def _duplicate(row: Stored, **changes: Any) -> Stored:
    values = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return type(row)(**{**values, "id": None, **changes})


def _record(exam: Exam, actor: User, action: Action, after: object = None) -> None:
    Event.objects.create(exam_id=exam.pk, actor=actor, action=action, subject=exam.title, after=after)
