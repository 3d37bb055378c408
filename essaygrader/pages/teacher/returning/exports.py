from collections.abc import Sequence

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from essaygrader.exams.models import Exam
from essaygrader.marking.notes import is_released
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.downloads import download_of
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.results.exports.files import EXPORTS, export_file
from essaygrader.results.sheets import SheetOptions


def exam_exports(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    prompts = list(exam.prompts.all())
    outcomes = load_outcomes(prompts, request.user)
    context = {
        "exam": exam,
        "prompts": prompts,
        "exports": EXPORTS,
        "choices": SheetOptions(),
        "has_essays": bool(outcomes),
        "note_count": sum(
            not is_released(mark.comment, mark.feedback)
            for outcome in outcomes
            for mark in outcome.marks_for_student
            if mark.comment.strip()
        ),
        "hidden_count": sum(outcome.is_hidden for outcome in outcomes),
        "unfinished_count": sum(not outcome.is_settled for outcome in outcomes),
    }
    return render(request, "teacher/returning/exports.html", context)


@require_GET
def download(request: Request, exam_id: int, kind: str, extension: str) -> HttpResponse:
    return attachment(request, [teachers_exam(request, exam_id)], kind, extension)


def attachment(request: Request, exams: Sequence[Exam], kind: str, extension: str) -> HttpResponse:
    if kind not in EXPORTS or extension not in EXPORTS[kind].extensions:
        raise Http404
    return download_of(export_file(exams, EXPORTS[kind], extension, request.user))
