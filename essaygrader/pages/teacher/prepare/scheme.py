"""Editing a prompt's marking scheme."""

from copy import copy

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from essaygrader.exams.authoring import change_prompt
from essaygrader.marking.rubric_changes import change_scheme
from essaygrader.pages.lookups import teachers_prompt
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.consent import change_or_ask
from essaygrader.pages.teacher.prepare.scheme_forms import SchemeEditor
from essaygrader.term.weeks import carry_hints


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, prompt_id: int) -> HttpResponse:
    prompt = teachers_prompt(request, prompt_id)
    editor = SchemeEditor(prompt, request.POST if request.method == "POST" else None)
    for form in editor.parts:
        refuse_if_stale(request, form)
    if "go_back" in request.POST or not editor.is_valid():
        context = {"prompt": prompt, "editor": editor, "has_errors": request.POST and "go_back" not in request.POST}
        return render(request, "teacher/prepare/scheme.html", context)

    def change() -> None:
        change_prompt(copy(prompt), request.user, **editor.limits)
        change_scheme(prompt, editor.scheme, request.user)
        carry_hints(prompt)

    if asking := change_or_ask(request, prompt.exam, change, _("Marking has begun. Change the marking scheme?")):
        return asking
    messages.success(request, _("The marking scheme is saved."))
    return redirect(request.path)
