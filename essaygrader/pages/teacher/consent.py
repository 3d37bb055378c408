"""Asking before a change that has consequences for people's marks."""

from collections import Counter
from collections.abc import Callable, Sequence

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from essaygrader.exams.models import Exam
from essaygrader.marking.consequences import WHATEVER_FOLLOWS, attempt
from essaygrader.pages.request import Request

ESSAYS_PER_PAGE = 300
NOT_REPEATED = ("csrfmiddlewaretoken", "ticket", "began_with", "consent", "consent_page")


def change_or_ask(
    request: Request,
    exam: Exam,
    change: Callable[[], object],
    question: str,
    *,
    back: str = "",
    notes: Sequence[str] = (),
    posted: QueryDict | None = None,
) -> HttpResponse | None:
    """Make the change, or give the page that asks first, which posts the same form again with `consent`.

    It always asks if there are `notes`. Without a URL to go `back` to, declining posts the form with `go_back`.
    """
    agreed = request.POST.get("consent", "")
    found = attempt(exam, request.user, change, agreed, always_ask=bool(notes))
    if found is None:
        return None
    context = {
        "exam": exam,
        "question": question,
        "notes": notes,
        "found": found,
        "page": Paginator(found.essays, ESSAYS_PER_PAGE).get_page(request.POST.get("consent_page")),
        "points_count": sum(each.changes_points for each in found.essays),
        "status_count": sum(each.changes_status for each in found.essays),
        "fates": Counter(fate for each in found.essays for _author, fate in each.fates).items(),
        "whatever_follows": agreed and WHATEVER_FOLLOWS,
        "back": back,
        "posted": [
            (name, value)
            for name, values in (posted or request.POST).lists()
            for value in values
            if name not in NOT_REPEATED
        ],
    }
    return render(request, "teacher/consent.html", context)
