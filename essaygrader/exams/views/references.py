from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from essaygrader.accounts.access import Request
from essaygrader.exams.access import teachers_exam
from essaygrader.exams.forms import ReferenceForm
from essaygrader.exams.models import Exam, Reference
from essaygrader.exams.setting import add_reference, change_reference, delete_reference


def teachers_reference(request: Request, reference_id: int) -> Reference:
    return get_object_or_404(Reference, pk=reference_id, exam__in=Exam.objects.taught_by(request.user))


def add(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = ReferenceForm(exam, request.POST or None, request.FILES or None)
    if form.is_valid():
        add_reference(exam, **form.cleaned_data)
        messages.success(request, _("The reference text was added. Choose it in each prompt that is set on it."))
        return redirect("exams:exam", exam.pk)
    return render(request, "exams/reference_form.html", {"exam": exam, "form": form})


def edit(request: Request, reference_id: int) -> HttpResponse:
    reference = teachers_reference(request, reference_id)
    initial = {"title": reference.title, "text": reference.text}
    form = ReferenceForm(reference.exam, request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        change_reference(reference, request.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("exams:exam", reference.exam_id)
    return render(request, "exams/reference_form.html", {"exam": reference.exam, "form": form, "reference": reference})


@require_POST
def delete(request: Request, reference_id: int) -> HttpResponse:
    reference = teachers_reference(request, reference_id)
    delete_reference(reference, request.user)
    return redirect("exams:exam", reference.exam_id)
