from django.db.models import prefetch_related_objects
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from essaygrader.autoscore.progress import progress_of
from essaygrader.marking.lifecycle import start_exam
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.next_steps import standings
from essaygrader.pages.teacher.prepare.forms import NewExamForm


def new_exam(request: Request) -> HttpResponse:
    if not request.user.can_set_exams:
        raise Http404
    form = NewExamForm(request.POST or None)
    if form.is_valid():
        exam = start_exam(request.user, **form.cleaned_data)
        return redirect("teacher:exam", exam.pk)
    return render(request, "teacher/prepare/new_exam.html", {"form": form})


def overview(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    prefetch_related_objects([exam], "prompts")
    progress = progress_of(list(exam.prompts.all()))
    [standing] = standings([exam], request.user)
    context = {
        "exam": exam,
        "standing": standing,
        "rows": list(zip(standing.prompts, progress, strict=True)),
        "is_scoring": any(each.is_active for each in progress),
        "references": exam.references.all(),
    }
    return render(request, "teacher/prepare/overview.html", context)
