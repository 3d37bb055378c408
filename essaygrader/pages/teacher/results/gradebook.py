from django.http import HttpResponse
from django.shortcuts import render

from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.results.listing import in_group, mean_of, page_of_students
from essaygrader.pages.teacher.results.term import term_gradebook
from essaygrader.results.rows import load_records


def gradebook(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    if exam.is_weekly:
        return term_gradebook(request, exam)
    prompts = list(exam.prompts.all())
    records, groups = in_group(request, load_records(prompts, request.user, machine=False))
    columns = {str(each.number): [record.rows[n].points for record in records] for n, each in enumerate(prompts)}
    columns["total"] = [record.total for record in records]
    full = [prompt.full_points for prompt in prompts]
    context = {
        **page_of_students(request, records, columns),
        "exam": exam,
        "prompts": prompts,
        "groups": groups,
        "total_count": sum(total is not None for total in columns["total"]),
        "full": [*full, sum(full)],
        "means": list(map(mean_of, columns.values())),
    }
    return render(request, "teacher/results/gradebook.html", context)
