from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from essaygrader.exams.ordering import natural
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.results.listing import searcher, sort_by
from essaygrader.results.rows import StudentRecord, load_records

CELLS_PER_PAGE = 600
MOST_ROWS = 100


def gradebook(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    prompts = list(exam.prompts.all())
    records = load_records(prompts, request.user, machine=False)
    points = {record.student.id: [*(row.points for row in record.rows), record.total] for record in records}
    columns = [*(str(prompt.number) for prompt in prompts), "total"]

    def column(index: int) -> Callable[[StudentRecord], Any]:
        return lambda record: points[record.student.id][index]

    sort_keys = {name: column(index) for index, name in enumerate(columns)}
    sort_keys |= {"id": lambda record: natural(record.student.code), "name": lambda record: record.student.name or None}
    order, search = request.GET.get("sort", ""), request.GET.get("q", "").strip()
    if order.removeprefix("-") not in sort_keys:
        order = "id"
    matches = searcher(search)
    shown = [record for record in records if matches(record.student.code, record.student.name)]
    per_page = max(10, min(MOST_ROWS, CELLS_PER_PAGE // len(columns)))
    paginator = Paginator(sort_by(shown, sort_keys[order.removeprefix("-")], order), per_page)
    full = [prompt.full_points for prompt in prompts]
    context = {
        "exam": exam,
        "prompts": prompts,
        "page": paginator.get_page(request.GET.get("page")),
        "order": order,
        "search": search,
        "student_count": len(records),
        "total_count": sum(each[-1] is not None for each in points.values()),
        "has_names": any(record.student.name for record in records),
        "full": [*full, sum(full)],
        "means": [_mean(values) for values in zip(*points.values(), strict=True)],
    }
    return render(request, "teacher/results/gradebook.html", context)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
