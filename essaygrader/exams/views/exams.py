from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from essaygrader.accounts.access import Request
from essaygrader.autoscore.progress import progress_of
from essaygrader.exams.access import teachers_exam
from essaygrader.exams.forms import NewExamForm
from essaygrader.exams.models import Exam
from essaygrader.exams.setting import create_exam
from essaygrader.home.standing import standings
from essaygrader.marking.allocation import add_rater


def new_exam(request: Request) -> HttpResponse:
    if not request.user.can_set_exams:
        raise Http404
    form = NewExamForm(request.POST or None)
    if form.is_valid():
        exam = create_exam(request.user, **form.cleaned_data)
        if exam.mode == Exam.Mode.WEEKLY:
            add_rater(exam, request.user, request.user)
        return redirect("exams:exam", exam.pk)
    return render(request, "exams/new_exam.html", {"form": form})


def overview(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    [standing] = standings([exam], request.user)
    progress = progress_of([each.prompt for each in standing.prompts])
    context = {
        "exam": exam,
        "standing": standing,
        "rows": list(zip(standing.prompts, progress, strict=True)),
        "is_scoring": any(each.is_active for each in progress),
        "references": exam.references.all(),
        "students": exam.students.count(),
    }
    return render(request, "exams/overview.html", context)
