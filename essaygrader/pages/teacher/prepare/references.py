from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from essaygrader.exams.authoring import add_reference, change_reference, delete_reference
from essaygrader.pages.body_limits import takes_files
from essaygrader.pages.lookups import teachers_exam, teachers_reference
from essaygrader.pages.request import Request
from essaygrader.pages.stale import refuse_if_stale
from essaygrader.pages.teacher.prepare.forms import ReferenceForm


@takes_files
def add(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = ReferenceForm(exam, request.POST or None, request.FILES or None)
    if form.is_valid():
        add_reference(exam, **form.cleaned_data)
        messages.success(request, _("The reference text was added. Choose it in each prompt that is set on it."))
        return redirect("teacher:exam", exam.pk)
    return render(request, "teacher/prepare/reference_form.html", {"exam": exam, "form": form})


@takes_files
def edit(request: Request, reference_id: int) -> HttpResponse:
    reference = teachers_reference(request, reference_id)
    initial = {"title": reference.title, "text": reference.text}
    form = ReferenceForm(reference.exam, request.POST or None, request.FILES or None, initial=initial)
    refuse_if_stale(request, form)
    if form.is_valid():
        change_reference(reference, request.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("teacher:exam", reference.exam_id)
    return render(
        request, "teacher/prepare/reference_form.html", {"exam": reference.exam, "form": form, "reference": reference}
    )


@require_POST
def delete(request: Request, reference_id: int) -> HttpResponse:
    reference = teachers_reference(request, reference_id)
    delete_reference(reference, request.user)
    return redirect("teacher:exam", reference.exam_id)
