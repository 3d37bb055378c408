"""Adding or correcting one essay by hand, without overwriting anything unseen."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.essays import enrol, essay_event, forget_if_unused, save_essays
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Prompt, Student
from essaygrader.history.models import Action
from essaygrader.intake.identity import Claim, Doubt, Register, Source


class ClashError(Exception):
    """Saving would replace something that the teacher has not seen. The message is for them."""


class WhoseError(Exception):
    """The teacher must first say whose essay it is, in `answers`."""

    def __init__(self, doubt: Doubt) -> None:
        self.doubt = doubt


def add_essay(prompt: Prompt, actor: User, answers: Mapping[str, Any], code: str, name: str, text: str) -> Student:
    with changing(prompt.exam_id):
        student = _author(prompt, actor, Claim(code, name), answers)
        save_essays(prompt, {student: text}, actor)
        return student


def correct_essay(
    essay: Essay, actor: User, answers: Mapping[str, Any], is_current: bool, code: str, name: str, text: str
) -> None:
    """Another id moves the essay, with its marks, to that student."""
    with changing(essay.prompt.exam_id):
        unchanged = Essay.objects.filter(pk=essay.pk, revision=essay.revision, student=essay.student_id)
        if not (is_current and unchanged.exists()):
            raise ClashError(_("Someone corrected this essay meanwhile. Saving again will replace their text."))
        before = essay.student
        # The name in the form is the old student's, unless the teacher changed that too.
        student = _author(essay.prompt, actor, Claim(code, "" if name == before.name else name), answers, essay)
        if student.pk != before.pk:
            Essay.objects.filter(pk=essay.pk).update(student=student)
            student = enrol(essay.prompt.exam, {student.code: student.name or name})[student.code]
            essay_event(essay, actor, Action.ESSAY_CORRECTED, str(before), str(student)).save()
            forget_if_unused([before.pk])
        save_essays(essay.prompt, {student: text}, actor)


def _author(prompt: Prompt, actor: User, claim: Claim, answers: Mapping[str, Any], own: Essay | None = None) -> Student:
    is_edit = own is not None and own.student.code == claim.code
    register = Register(prompt.exam, [claim], answers, Source.CORRECTION if is_edit else Source.PAPERS)
    for doubt in register.doubts:
        if claim not in register.owners or answers.get(doubt.select.name) != doubt.select.value:
            raise WhoseError(doubt)
    code = register.owners[claim]
    if prompt.essays.filter(student__code=code).first() not in (None, own):
        raise ClashError(_("%(student)s already has an essay for this prompt.") % {"student": register.students[code]})
    return register.save(actor)[code]
