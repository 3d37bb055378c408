"""The essays without their scores, which is all that an assistant sees of them."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from essaygrader.exams.models import Essay, Exam
from essaygrader.exams.ordering import natural
from essaygrader.marking.policy import Right, may
from essaygrader.pages.lookups import papers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.results.listing import searcher

ESSAYS_PER_PAGE = 50


@require_safe
def texts(request: Request, exam_id: int) -> HttpResponse:
    exam = papers_exam(request, exam_id)
    search = request.GET.get("q", "").strip()
    matches, essays = searcher(search), Essay.objects.filter(prompt__exam=exam)
    rows = essays.values_list("prompt__number", "student__code", "student__name", "pk")
    found = sorted((number, natural(code), pk) for number, code, name, pk in rows if matches(code, name))
    page = Paginator([pk for *_order, pk in found], ESSAYS_PER_PAGE).get_page(request.GET.get("page"))
    shown = essays.select_related("prompt__exam", "student").in_bulk(list(page))
    context = {"exam": exam, "page": page, "essays": [shown[pk] for pk in page if pk in shown], "search": search}
    return render(request, "teacher/papers/texts.html", context | {"prompts": exam.prompts.all()})


def onward(request: Request, exam: Exam, view: str, pk: int) -> HttpResponse:
    """After work on papers, a teacher goes on to a page with scores, and an assistant to the texts."""
    return redirect(view, pk) if may(request.user, Right.TEACH, exam) else redirect("teacher:texts", exam.pk)
