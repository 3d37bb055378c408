"""Who marks an exam, how far they are, and how they come to join it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST, require_safe

from essaygrader.accounts.models import User
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam
from essaygrader.marking import allocation
from essaygrader.marking.models import Rater, RaterInvitation
from essaygrader.marking.outcomes import raters_wanted
from essaygrader.marking.piles import Tally, piles_of, progress_by_rater
from essaygrader.marking.policy import Right, exams_where
from essaygrader.marking.sightings import count_seen
from essaygrader.pages.links import keep_link, links_to_share
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.consent import change_or_ask
from essaygrader.pages.teacher.marking.forms import ColleagueForm, DutiesForm, ReassignForm


@require_safe
def raters(request: Request, exam_id: int) -> HttpResponse:
    return _page(request, teachers_exam(request, exam_id))


@require_POST
def invite(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = DutiesForm(request.POST)
    if not form.is_valid():
        return _page(request, exam, invite_form=form)
    with changing(exam.pk):
        token = RaterInvitation.issue(exam=exam, inviter=request.user, **form.flags)
    keep_link(request, "rater:join", token)
    return redirect("teacher:raters", exam.pk)


@require_POST
def cancel_invitations(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    exam.rater_invitations.filter(role="").delete()
    messages.success(request, gettext("The unused links no longer work."))
    return redirect("teacher:raters", exam.pk)


@require_POST
def mark_too(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    notes = []
    if count := count_seen(request.user, exam):
        text = gettext(
            "You have seen scores of some essays (%(count)d). Your marks for those will count, "
            "but not as independent: they are left out of the agreement figures."
        )
        notes.append(text % {"count": count})
    change = partial(allocation.add_rater, exam, request.user, request.user)
    return _ask(request, exam, change, gettext("Mark essays yourself?"), notes) or redirect("teacher:raters", exam.pk)


@require_POST
def add_colleague(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = ColleagueForm(_colleagues(request.user, exam), request.POST)
    if not form.is_valid():
        return _page(request, exam, colleague_form=form)
    allocation.add_rater(exam, form.cleaned_data["user"], request.user, **form.flags)
    return redirect("teacher:raters", exam.pk)


@require_POST
def change_duties(request: Request, exam_id: int, user_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    rater = get_object_or_404(exam.raters, user=user_id)
    form = DutiesForm(request.POST)
    if form.is_valid():
        change = partial(allocation.set_duties, exam, rater.user, request.user, **form.flags)
        if asking := _ask(request, exam, change, gettext("Change the duties of %(name)s?") % {"name": rater.user}):
            return asking
        messages.success(request, gettext("Saved the duties of %(name)s.") % {"name": rater.user})
    return redirect("teacher:raters", exam.pk)


@require_POST
def remove(request: Request, exam_id: int, user_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    rater = get_object_or_404(exam.raters, user=user_id)
    change = partial(allocation.remove_rater, exam, rater.user, request.user)
    note = gettext("Their confirmed marks stay, and the rest of their essays go to the other raters.")
    if asking := _ask(request, exam, change, gettext("Remove %(name)s?") % {"name": rater.user}, [note]):
        return asking
    messages.success(request, gettext("Removed %(name)s. The marks that they confirmed stay.") % {"name": rater.user})
    return redirect("teacher:raters", exam.pk)


@require_POST
def reassign(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = ReassignForm(exam, request.POST)
    if not form.is_valid():
        return _page(request, exam, reassign_form=form)
    done: list[allocation.Handover] = []
    question = gettext("Reassign the essays of %(name)s?") % {"name": form.cleaned_data["giver"]}
    if asking := _ask(
        request, exam, lambda: done.append(allocation.reassign(exam, request.user, **form.cleaned_data)), question
    ):
        return asking
    [(moved, passed_on, stayed)], names = done, form.cleaned_data
    if moved:
        text = ngettext("Reassigned %(count)d essay.", "Reassigned %(count)d essays.", moved)
        messages.success(request, text % {"count": moved})
    if passed_on:
        text = gettext("Essays that %(taker)s has already, and that went to other raters: %(count)d.")
        messages.success(request, text % {"count": passed_on, **names})
    if stayed:
        text = gettext("Essays that stay with %(giver)s, because every other rater has them already: %(count)d.")
        messages.warning(request, text % {"count": stayed, **names})
    if not (moved or passed_on or stayed):
        messages.warning(request, gettext("Nothing was moved: those essays are marked."))
    return redirect("teacher:raters", exam.pk)


def _ask(
    request: Request, exam: Exam, change: Callable[[], object], question: str, notes: Sequence[str] = ()
) -> HttpResponse | None:
    return change_or_ask(request, exam, change, question, back=reverse("teacher:raters", args=[exam.pk]), notes=notes)


def _colleagues(teacher: User, exam: Exam) -> QuerySet[User]:
    """People whom this teacher already works with. The demo's accounts are no one."""
    shared = Exam.objects.filter(
        Q(pk__in=exams_where(teacher, Right.TEACH), members=teacher, is_demo=False) | Q(pk=exam.pk)
    )
    rated = Rater.objects.filter(exam__in=shared).values("user")
    people = User.objects.filter(Q(pk__in=rated) | Q(exams__in=shared), is_active=True)
    return people.exclude(pk__in=exam.raters.values("user")).exclude(pk=teacher.pk).distinct().order_by("username")


def _page(request: Request, exam: Exam, **shown: Any) -> HttpResponse:
    present = {rater.user_id: rater for rater in exam.raters.select_related("user").order_by("pk")}
    by_rater, prompts = progress_by_rater(exam), list(exam.prompts.all())
    former = User.objects.filter(pk__in=by_rater.keys() - present.keys()).order_by("pk")
    rows = []
    for user in [*(rater.user for rater in present.values()), *former]:
        by_prompt = by_rater.get(user.pk, {})
        piles = [(prompt, by_prompt[prompt.pk]) for prompt in prompts if prompt.pk in by_prompt]
        total = sum(by_prompt.values(), Tally())
        rows.append({"user": user, "rater": present.get(user.pk), "piles": piles, "progress": total})
    marking = [rater.user for rater in present.values() if rater.marks_essays and rater.user.is_active]
    colleagues = _colleagues(request.user, exam)
    context = {
        "exam": exam,
        "rows": rows,
        "my_piles": piles_of(request.user, prompts),
        "duties": DutiesForm.DUTIES,
        "lacking": max(0, raters_wanted(exam) - len(marking)),
        "i_mark": request.user in marking,
        "unused_links": exam.rater_invitations.filter(role="", expires_at__gt=timezone.now()).count(),
        "links": links_to_share(request, exam.rater_invitations.filter(role="")),
        "invite_form": DutiesForm(),
        "colleague_form": ColleagueForm(colleagues) if colleagues.exists() else None,
        "reassign_form": ReassignForm(exam) if len(marking) > 1 and by_rater else None,
    }
    return render(request, "teacher/marking/raters.html", context | shown)
