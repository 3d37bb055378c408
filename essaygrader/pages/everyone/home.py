from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from essaygrader.accounts.models import User
from essaygrader.exams.models import Exam, Member
from essaygrader.marking.piles import Duties, marking_to_do
from essaygrader.marking.policy import Right, exams_where
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.next_steps import standings

EXAMS_PER_PAGE = 8


def home(request: Request) -> HttpResponse:
    user = request.user
    shelves = _shelves(user)
    shelf = request.GET.get("show", "")
    shelf = shelf if shelf in shelves else "current"
    page = Paginator(shelves[shelf], EXAMS_PER_PAGE).get_page(request.GET.get("page"))
    own, shown = {exam.pk for exam in shelves["current"]}, standings(list(page), user)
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
        "counts": {name: len(exams) for name, exams in shelves.items()},
        "page": page,
        "standings": shown,
        "has_tour": user.is_admin and not own.isdisjoint(request.session.get("demo", {}).get("exams", {}).values()),
        "offers_demo": user.is_admin and not shown and not Exam.objects.filter(is_demo=True).exists(),
    }
    return render(request, "everyone/home.html", context)


def _shelves(user: User) -> dict[str, list[Exam]]:
    shelves: dict[str, list[Exam]] = {"current": [], "archived": [], "others": []}
    is_member = Exists(Member.objects.filter(exam=OuterRef("pk"), user=user))
    for exam in exams_where(user, Right.TEACH).annotate(is_member=is_member):
        shelves["others" if not exam.is_member else "archived" if exam.is_archived else "current"].append(exam)
    return shelves
