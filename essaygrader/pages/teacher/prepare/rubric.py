"""Editing the rubric of an exam, or of one prompt."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods

from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam, Prompt
from essaygrader.marking.rubric_changes import RubricChange, change_rubric
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.lookups import teachers_exam, teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.prepare.rubric_forms import rubric_form

MOST_LISTED = 200


@require_http_methods(["GET", "HEAD", "POST"])
def exam_rubric(request: Request, exam_id: int) -> HttpResponse:
    return _edit(request, teachers_exam(request, exam_id), None)


@require_http_methods(["GET", "HEAD", "POST"])
def prompt_rubric(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    return _edit(request, prompt.exam, prompt)


def _edit(request: Request, exam: Exam, prompt: Prompt | None) -> HttpResponse:
    reverts = prompt is not None and "revert" in request.POST
    form = rubric_form((prompt or exam).axes, request.POST if request.method == "POST" and not reverts else None)
    refuse_if_stale(request, form)
    layout = "teacher/prompt_page.html" if prompt else "teacher/exam_page.html"
    context = {"exam": exam, "prompt": prompt, "form": form, "layout": layout}
    if "go_back" in request.POST or not (reverts or form.is_valid()):
        return render(request, "teacher/prepare/rubric.html", context)
    axes = None if reverts else form.axes
    with changing(exam.pk) as exam:
        change = RubricChange(exam, prompt, axes)
        may_go_on = "consent" in request.POST or not change.needs_consent
        if may_go_on:
            change_rubric(exam, prompt, axes, request.user)
    if not may_go_on:
        return render(request, "teacher/prepare/rubric_consent.html", context | _consequences(request, change))
    messages.success(request, gettext("The rubric is saved."))
    return redirect(request.path)


def _consequences(request: Request, change: RubricChange) -> dict[str, object]:
    # That a score falls off a shorter scale would tell the viewer what it is.
    outcomes = load_outcomes(change.prompts, request.user)
    visible = {each.essay_id for each in outcomes if not each.is_hidden}
    misfits = [each for each in change.misfits() if each.essay.pk in visible]
    old, new = ({axis.key: axis for axis in axes} for axes in (change.old, change.new))
    return {
        "added": [axis for key, axis in new.items() if key not in old],
        "removed": [axis for key, axis in old.items() if key not in new],
        "rescaled": [(old[key], axis) for key, axis in new.items() if key in old and old[key].scale != axis.scale],
        "misfits": misfits[:MOST_LISTED],
        "unlisted": len(misfits[MOST_LISTED:]),
        "reopened": sum(each.reopens for each in misfits),
        "some_hidden": len(visible) < len(outcomes),
        "posted": [(name, value) for name, value in request.POST.items() if name.startswith(("axis-", "revert"))],
    }
