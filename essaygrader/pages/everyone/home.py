from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from essaygrader.exams.models import Exam, Member
from essaygrader.marking.piles import Duties, marking_to_do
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
    own, shown = set(shelves["current"].values_list("pk", flat=True)), standings(list(page), user)
    offered = {each.next_step.url for each in shown}

    def is_news(duty: Duties) -> bool:
        """A teacher's marking that is finished, or is the exam's next step, would only repeat the exam's own line."""
        starts = {reverse("rater:start", args=[pile.prompt.pk]) for pile in duty.piles if pile.left}
        return duty.exam.pk not in own or bool(starts - offered and not duty.exam.locked_at)

    duties = filter(is_news, marking_to_do(user))
    helping = Member.objects.filter(user=user, role__in=[Member.Role.ASSISTANT, Member.Role.OBSERVER])
    context = {
        "parts": helping.filter(exam__is_archived=False).select_related("exam").order_by("-exam_id"),
        "duties": sorted(duties, key=lambda each: bool(each.exam.locked_at)),
        "shelf": shelf,
        "counts": {name: exams.count() for name, exams in shelves.items()},
        "page": page,
        "standings": shown,
        "has_tour": user.is_admin and not own.isdisjoint(request.session.get("demo", {}).get("exams", {}).values()),
        "offers_demo": user.is_admin and not Exam.objects.filter(is_demo=True).exists(),
    }
    return render(request, "everyone/home.html", context)
