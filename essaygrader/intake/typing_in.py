"""Adding or correcting one essay by hand, without overwriting anything unseen."""

from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.essays import enrol, essay_event, forget_if_unused, save_essays
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Prompt, Student
from essaygrader.history.models import Action


class ClashError(Exception):
    """Saving would replace something that the teacher has not seen. The message is for them."""


def add_essay(prompt: Prompt, actor: User, code: str, name: str, text: str) -> Student:
    with changing(prompt.exam_id):
        student = _author(prompt, code, name)
        save_essays(prompt, {student: text}, actor)
        return student


def correct_essay(essay: Essay, actor: User, is_current: bool, code: str, name: str, text: str) -> None:
    """Another id moves the essay, with its marks, to that student."""
    with changing(essay.prompt.exam_id):
        if not (is_current and Essay.objects.filter(pk=essay.pk, revision=essay.revision).exists()):
            raise ClashError(_("Someone corrected this essay meanwhile. Saving again will replace their text."))
        before = essay.student
        # The name in the form is the old student's, unless the teacher changed that too.
        student = _author(essay.prompt, code, "" if name == before.name else name, essay)
        if str(student) != str(before):
            essay_event(essay, actor, Action.ESSAY_CORRECTED, str(before), str(student)).save()
        if student.pk != before.pk:
            Essay.objects.filter(pk=essay.pk).update(student=student)
            student = enrol(essay.prompt.exam, {student.code: student.name or name})[student.code]
            forget_if_unused([before.pk])
        save_essays(essay.prompt, {student: text}, actor)


def _author(prompt: Prompt, code: str, name: str, own: Essay | None = None) -> Student:
    if known := prompt.exam.students.filter(code__iexact=code).first():
        if prompt.essays.filter(student=known).first() not in (None, own):
            raise ClashError(_("%(student)s already has an essay for this prompt.") % {"student": known})
        code = known.code
    return enrol(prompt.exam, {code: name})[code]
