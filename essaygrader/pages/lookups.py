"""Fetch something on a teacher's behalf. Anyone else gets a 404, and so cannot tell that it exists."""

from django.shortcuts import get_object_or_404

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.pages.request import Request


def teaches(user: User, exam: Exam) -> bool:
    return Exam.objects.taught_by(user).filter(pk=exam.pk).exists()


def teachers_exam(request: Request, exam_id: int) -> Exam:
    return get_object_or_404(Exam.objects.taught_by(request.user), pk=exam_id)


def teachers_prompt(request: Request, prompt_id: int) -> Prompt:
    prompts = Prompt.objects.select_related("exam")
    return get_object_or_404(prompts, pk=prompt_id, exam__in=Exam.objects.taught_by(request.user))


def teachers_essay(request: Request, essay_id: int) -> Essay:
    essays = Essay.objects.select_related("prompt__exam", "student")
    return get_object_or_404(essays, pk=essay_id, prompt__exam__in=Exam.objects.taught_by(request.user))
