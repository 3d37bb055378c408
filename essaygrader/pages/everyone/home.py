from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from essaygrader.exams.models import Exam, Member
from essaygrader.marking.piles import marking_to_do
from essaygrader.marking.policy import Right, exams_where
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.next_steps import standings

EXAMS_PER_PAGE = 8


def home(request: Request) -> HttpResponse:
    user = request.user
    reachable = exams_where(user, Right.TEACH)
    shelves = {
        "current": reachable.filter(members=user, is_archived=False),
        "archived": reachable.filter(members=user, is_archived=True),
        "others": reachable.exclude(members=user),
    }
    shelf = request.GET.get("show", "")
    shelf = shelf if shelf in shelves else "current"
    page = Paginator(shelves[shelf], EXAMS_PER_PAGE).get_page(request.GET.get("page"))
    # A teacher's finished marking would only repeat the exam's own line, once more every week.
    own = set(shelves["current"].values_list("pk", flat=True))
    duties = [
        each for each in marking_to_do(user) if each.exam.pk not in own or (each.left and not each.exam.locked_at)
    ]
    helping = Member.objects.filter(user=user, role__in=[Member.Role.ASSISTANT, Member.Role.OBSERVER])
    context = {
        "parts": helping.filter(exam__is_archived=False).select_related("exam").order_by("-exam_id"),
        "duties": sorted(duties, key=lambda each: bool(each.exam.locked_at)),
        "shelf": shelf,
        "counts": {name: exams.count() for name, exams in shelves.items()},
        "page": page,
        "standings": standings(list(page), user),
        "offers_demo": user.is_admin and not Exam.objects.filter(is_demo=True).exists(),
    }
    return render(request, "everyone/home.html", context)
