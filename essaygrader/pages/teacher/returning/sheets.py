from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.results.rows import list_students
from essaygrader.results.sheets import SheetOptions, build_sheets, legends

ESSAYS_PRINTED_AT_ONCE = 400


def sheets(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    asked, prompts = request.GET, list(exam.prompts.all())
    printed = [prompt for prompt in prompts if "prompt" not in asked or str(prompt.number) in asked.getlist("prompt")]
    choices = (
        SheetOptions(*(name in asked.getlist("show") for name in SheetOptions._fields))
        if "show" in asked
        else SheetOptions()
    )
    students = list_students(exam.students.all())
    if "student" in asked:
        students = [student for student in students if str(student.id) == asked["student"]]
        if not students:
            raise Http404
    else:
        students = [student for student in students if student.attended]
    page = Paginator(students, max(1, ESSAYS_PRINTED_AT_ONCE // max(1, len(printed)))).get_page(asked.get("page"))
    is_term = exam.is_weekly and len(printed) == len(prompts) > 1
    built = build_sheets(printed, list(page), request.user, choices, is_term=is_term) if printed else []
    context = {
        "exam": exam,
        "prompts": prompts,
        "printed": printed,
        "choices": choices,
        "page": page,
        "sheets": built,
        "total_name": _("Term grade") if is_term else _("Total"),
        "unfinished_count": sum(sheet.is_unfinished for sheet in built),
        "legend": render_to_string("teacher/returning/_legend.html", {"legends": legends(printed)}),
    }
    return render(request, "teacher/returning/sheets.html", context)
