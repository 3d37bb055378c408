"""Several exams' results in one file."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from essaygrader.exams.models import Exam
from essaygrader.pages.request import Request, require_admin
from essaygrader.pages.teacher.returning.exports import attachment
from essaygrader.results.exports.files import EXPORTS


def all_exports(request: Request) -> HttpResponse:
    require_admin(request)
    context = {"exports": EXPORTS, "exams": Exam.objects.all(), "chosen": {exam.pk for exam in _chosen_exams(request)}}
    return render(request, "admin/exports.html", context)


@require_GET
def download_all(request: Request, kind: str, extension: str) -> HttpResponse:
    require_admin(request)
    if not (exams := _chosen_exams(request)) and "exam" in request.GET:
        raise Http404
    return attachment(request, exams, kind, extension)


def _chosen_exams(request: Request) -> list[Exam]:
    """Every exam, unless the query string names some."""
    named = set(request.GET.getlist("exam"))
    return [exam for exam in Exam.objects.all() if not named or str(exam.pk) in named]
