import math
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from essaygrader.exams.models import Exam, Prompt
from essaygrader.handwriting import answer_sheet
from essaygrader.handwriting.answer_sheet import Label, Rectangle
from essaygrader.handwriting.types import Layout
from essaygrader.intake.scans.models import MOST_SIDES
from essaygrader.pages.lookups import papers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.papers.scans.forms import AnswerSheetForm

USUAL_ID_BOXES = 8


class Side(NamedTuple):
    prompt: Prompt
    black: list[Rectangle]


@require_safe
def answer_sheets(request: Request, exam_id: int) -> HttpResponse:
    exam = papers_exam(request, exam_id)
    form = AnswerSheetForm(exam, request.GET if "layout" in request.GET else _usual_choices(exam))
    context: dict[str, Any] = {"exam": exam, "form": form, "has_prompts": exam.prompts.exists()}
    if form.is_valid():
        chosen = form.cleaned_data
        layout, capacity = chosen["layout"], chosen["line_length"] * chosen["lines"]
        prompts = [
            prompt
            for prompt in chosen["prompts"]
            for _page in range(chosen["pages"] or math.ceil((prompt.max_characters or 1) / capacity))
        ]
        if len(prompts) > MOST_SIDES:
            form.add_error(None, _("One student can have at most %(limit)s pages.") % {"limit": MOST_SIDES})
        else:
            labels = [Label(prompt.number, layout, side, len(prompts)) for side, prompt in enumerate(prompts)]
            context |= {
                "sides": list(map(Side, prompts, map(answer_sheet.black_shapes, labels))),
                "rules": answer_sheet.rules(layout, chosen["line_length"], chosen["lines"]),
                "id_boxes": answer_sheet.id_boxes(chosen["id_boxes"]),
            }
    return render(request, "teacher/papers/scans/answer_sheets.html", context)


def _usual_choices(exam: Exam) -> dict[str, Any]:
    prompts = list(exam.prompts.values_list("pk", flat=True))
    lengths = [sum(map(str.isalnum, code)) for code in exam.students.values_list("code", flat=True)]
    return {
        "prompts": prompts[-1:] if exam.is_weekly else prompts,
        "layout": Layout.VERTICAL_GRID if exam.language == "ja" else Layout.RULED,
        "line_length": 20,
        "lines": 20,
        "id_boxes": min(max(2, *lengths) if lengths else USUAL_ID_BOXES, answer_sheet.MOST_ID_BOXES),
    }
