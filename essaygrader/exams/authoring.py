"""Setting an exam: creating it, and changing its reference texts and prompts."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max, Model
from django.utils import timezone, translation

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.essays import forget_if_unused
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam, Member, Prompt, Reference
from essaygrader.exams.rubric import four_axes, one_axis, opinion_axes, stored
from essaygrader.exams.signals import outdate
from essaygrader.history.models import Action, Event
from scoring import get_method


@transaction.atomic
def create_exam(teacher: User, **fields: Any) -> Exam:
    exam = Exam(**fields)
    if exam.is_weekly:
        exam.rubric, exam.blind, exam.raters_per_essay = stored(one_axis()), False, 1
    else:
        exam.rubric = stored(four_axes())
    exam.save()
    add_member(exam, teacher, Member.Role.OWNER)
    Event.objects.create(exam_id=exam.pk, actor=teacher, action=Action.EXAM_CREATED, subject=exam.title)
    return exam


def add_member(exam: Exam, user: User, role: Member.Role) -> None:
    """Someone who is on the team already keeps the role that they have."""
    exam.members.add(user, through_defaults={"role": role})


def update(exam: Exam, row: Model, fields: Mapping[str, Any], actor: User, action: Action) -> set[str]:
    """Save the fields that differ, with an entry in the history, and give their names. Call it inside `changing`."""
    row = still_there(type(row)._default_manager.all(), pk=row.pk)
    changed = [name for name, value in fields.items() if getattr(row, name) != value]
    if changed:
        before = _values(row, changed)
        for name in changed:
            setattr(row, name, fields[name])
        row.save(update_fields=changed)
        after = _values(row, changed)
        Event.objects.create(exam_id=exam.pk, actor=actor, action=action, subject=str(row), before=before, after=after)
    return set(changed)


def _values(row: Model, names: list[str]) -> dict[str, Any]:
    return {name: _plain(getattr(row, name)) for name in names}


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return f"{timezone.localtime(value):%Y-%m-%d %H:%M}"
    return str(value) if isinstance(value, Model) else value


def add_reference(exam: Exam, title: str, text: str) -> Reference:
    with changing(exam.pk):
        return exam.references.create(title=title, text=text)


def change_reference(reference: Reference, actor: User, **fields: Any) -> None:
    with changing(reference.exam_id) as exam:
        if "text" in update(exam, reference, fields, actor, Action.REFERENCE_CHANGED):
            outdate(reference.prompt_set.all())


def delete_reference(reference: Reference, actor: User) -> None:
    with changing(reference.exam_id) as exam:
        Event.objects.create(
            exam_id=exam.pk,
            actor=actor,
            action=Action.REFERENCE_CHANGED,
            subject=reference.title,
            before=reference.text,
        )
        outdate(reference.prompt_set.all())
        reference.delete()


def add_prompt(exam: Exam, **fields: Any) -> Prompt:
    with changing(exam.pk):
        last = exam.prompts.aggregate(last=Max("number", default=0))["last"]
        if fields.get("is_opinion") and not fields.get("own_rubric") and _has_usual_rubric(exam):
            fields["own_rubric"] = stored(opinion_axes())
        prompt = exam.prompts.create(number=last + 1, **fields)
        outdate_readers_of_others(exam)
        return prompt


def _has_usual_rubric(exam: Exam) -> bool:
    """Whether it is still the one that it began with, which speaks of a lecture."""
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            if exam.rubric == stored(four_axes()):
                return True
    return False


def change_prompt(prompt: Prompt, actor: User, **fields: Any) -> None:
    with changing(prompt.exam_id) as exam:
        changed = update(exam, prompt, fields, actor, Action.PROMPT_CHANGED)
        prompt.refresh_from_db()
        if changed - {"title", "points", "min_characters", "max_characters"}:
            outdate([prompt])
            outdate_readers_of_others(exam)


def delete_prompt(prompt: Prompt, actor: User) -> None:
    with changing(prompt.exam_id) as exam:
        Event.objects.create(
            exam_id=exam.pk, actor=actor, action=Action.PROMPT_DELETED, subject=str(prompt), before=prompt.question
        )
        authors = list(prompt.essays.values_list("student", flat=True))
        prompt.delete()
        forget_if_unused(authors)
        outdate_readers_of_others(exam)


def outdate_readers_of_others(exam: Exam) -> None:
    """A method may learn from every prompt of the exam, whether its scores are shown or only compared."""
    scored = exam.prompts.filter(sheets__isnull=False)
    methods = set(scored.values_list("sheets__method", flat=True))
    readers = [name for name in methods if "other_prompts" in get_method(name).parameters]
    outdate(exam.prompts.filter(sheets__method__in=readers).distinct())
