"""Editing the rubric of an exam, or of one prompt."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods

from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import opinion_axes
from essaygrader.marking.rubric_changes import change_rubric
from essaygrader.pages.lookups import teachers_exam, teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.consent import change_or_ask
from essaygrader.pages.teacher.prepare.rubric_forms import rubric_form


@require_http_methods(["GET", "HEAD", "POST"])
def exam_rubric(request: Request, exam_id: int) -> HttpResponse:
    return _edit(request, teachers_exam(request, exam_id), None)


@require_http_methods(["GET", "HEAD", "POST"])
def prompt_rubric(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    return _edit(request, prompt.exam, prompt)


def _edit(request: Request, exam: Exam, prompt: Prompt | None) -> HttpResponse:
    reverts = prompt is not None and "revert" in request.POST
    template = opinion_axes() if "for_opinions" in request.POST else None
    is_typed = request.method == "POST" and not (reverts or template)
    form = rubric_form(prompt.rubric if prompt else exam.axes, request.POST if is_typed else None)
    refuse_if_stale(request, form)
    layout = "teacher/prompt_page.html" if prompt else "teacher/exam_page.html"
    context = {"exam": exam, "prompt": prompt, "form": form, "layout": layout}
    if "go_back" in request.POST or not (reverts or template or form.is_valid()):
        return render(request, "teacher/prepare/rubric.html", context)
    axes = None if reverts else template or form.axes
    change = partial(change_rubric, exam, prompt, axes, request.user)
    if asking := change_or_ask(request, exam, change, gettext("Marking has begun. Change the rubric?")):
        return asking
    messages.success(request, gettext("The rubric is saved."))
    return redirect(request.path)
